/// The passes of a tick, in the order in which step.c runs them. docs/physics.md explains them.
///
/// Until orr_commit_motion, a tick writes only to working arrays. So a pass that returns false, because it lacks
/// room or has roused a sleeper, can abandon the tick, and the next attempt starts from the same state.
#ifndef ORRERY_STEP_H
#define ORRERY_STEP_H

#include "share.h"

enum { ORR_FEW_PACKS = 32, ORR_SLABS_MAX = 64 };

/// What a tick keeps on the stack, which is in the cache however many small worlds a thread steps in turn.
typedef struct orr_bench {
    _Alignas(64) orr_pack packs[ORR_FEW_PACKS];
    orr_makeup makeups[ORR_FEW_PACKS];
    orr_palette palettes[ORR_KINDS + ORR_SLABS_MAX];
} orr_bench;

bool orr_call_roll(orr_world *world);       // roster.c
bool orr_shelve_contacts(orr_world *world); // shelves.c
bool orr_lay_paths(orr_world *world);       // paths.c
bool orr_find_skins(orr_world *world);      // skins.c
/// Lists in `scratch` the bodies that will leave their boxes in the tree.
uint32_t orr_predict_motion(orr_world *world);                // motion.c
bool orr_list_neighbours(orr_world *world, uint32_t escaped); // neighbours.c
bool orr_find_contacts(orr_world *world);                     // contacts.c
bool orr_colour_contacts(orr_world *world);                   // colours.c
bool orr_pack_contacts(orr_world *world, orr_bench *bench);   // packs.c
void orr_brake_heaps(orr_world *world);                       // heaps.c
void orr_load_rods(orr_world *world);                         // rods.c
void orr_load_springs(orr_world *world);                      // springs.c
void orr_load_joints(orr_world *world);                       // joints.c

// In each substep.
void orr_measure_levered(orr_world *world);      // levered.c
void orr_note_approaches(orr_world *world);      // rebounds.c
void orr_integrate_velocities(orr_world *world); // motion.c
void orr_pull_springs(orr_world *world);         // springs.c
void orr_pull_grabs(orr_world *world);           // springs.c
void orr_solve_joints(orr_world *world);         // joints.c
void orr_pull_rods(orr_world *world);            // rods.c
void orr_keep_areas(orr_world *world);           // skins.c
/// Moves every body in a straight line. Lists in `scratch` those that are not where they were expected.
uint32_t orr_integrate_positions(orr_world *world); // motion.c
/// Looks back along those lines, from time -h to 0, and bends them where bodies have met.
bool orr_resolve_impacts(orr_world *world, uint32_t off_course); // impacts.c
void orr_release_jams(orr_world *world);                         // jams.c
void orr_drain_rods(orr_world *world);                           // rods.c
void orr_relax_joints(orr_world *world);                         // joints.c
void orr_rebound_hulls(orr_world *world);                        // rebounds.c

// When the substeps are done.
void orr_finish_orbits(orr_world *world); // motion.c

bool orr_review_overflow(orr_world *world); // overflow.c
bool orr_review_touches(orr_world *world);  // touches.c
bool orr_review_sensors(orr_world *world);  // sensors.c
bool orr_review_losses(orr_world *world);   // losses.c
void orr_commit_rods(orr_world *world);     // rods.c
void orr_commit_springs(orr_world *world);  // springs.c
void orr_commit_joints(orr_world *world);   // joints.c
void orr_time_rest(orr_world *world);       // sleep.c
void orr_commit_motion(orr_world *world);   // motion.c
void orr_sleep_islands(orr_world *world);   // sleep.c
void orr_commit_losses(orr_world *world);   // losses.c
void orr_dismiss_actors(orr_world *world);  // impacts.c

// In place of a tick that has overflowed.
void orr_hold_still(orr_world *world); // overflow.c

// What the passes share.

/// Takes every rod out of its path, with its tension and force.
void orr_lift_paths(orr_world *world);

/// Makes void the impulses that were remembered for a body before it was edited.
void orr_forget_edited(orr_world *world);

#define ORR_STILL_TIME 1.0f    ///< s.
#define ORR_BURDEN_RATIO 10.0f ///< A body that bears one this many times as heavy learns how far it sags.

/// A force as it is kept: in range, and never -0.
static inline float orr_amount(float force) {
    return clampf(force, -ORR_AMOUNT_MAX, ORR_AMOUNT_MAX) + 0.0f;
}

/// The most dynamic bodies, of its own size or larger, that one body keeps contacts with.
enum { ORR_CONTACTS_KEPT = 12 };

static inline orr_squad *orr_squads(const orr_world *world) {
    return (orr_squad *)world->squad_room;
}

/// Whether two bodies collide, by their types, filters and links.
bool orr_bodies_meet(const orr_world *world, uint32_t a, uint32_t b);

static inline bool orr_filters_agree(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_traits *one = &world->traits[a];
    const orr_traits *other = &world->traits[b];
    return (one->category & other->mask) != 0 && (other->category & one->mask) != 0;
}

/// The mean force in an active link over the tick in hand.
float orr_next_force(const orr_world *world, const orr_link *link);

/// Runs one of the kernel's passes over all the packs.
void orr_run_packs(orr_world *world, int pass);

/// Until a contact has a place, its `lane` is this plus ORR_RANK for each one before it of its colour. A round contact
/// in a slab has no kind.
static inline uint32_t orr_lane_for(uint32_t kind, uint32_t colour) {
    return (kind + 1) * ORR_COLOURS + colour;
}

enum { ORR_RANK = (ORR_KINDS + 1) * ORR_COLOURS };
#define ORR_TWIN UINT32_MAX ///< The same, for a hull's contact that goes with the one before it.

/// The last colour is for contacts that find no other, and they get a pack each.
enum { ORR_NO_COLOUR = ORR_COLOURS - 1 };

/// Whether a contact or a link has a hold on a body in this tick.
static inline bool orr_is_held(const orr_world *world, uint32_t slot) {
    return !quad_all(world->taken[slot].all == 0) || (world->flags[slot] & BODY_LINKED);
}

/// Counts a contact even when there is no room for it, so that the right room can be asked for. A round one has no
/// `point`.
static inline void orr_add_contact(orr_world *world, uint32_t a, uint32_t b, uint32_t feature, uint32_t kind,
                                   const orr_touch_point *point) {
    if ((world->flags[a] | world->flags[b]) & ORR_BODY_ASLEEP) world->roused = true;
    const uint32_t index = world->contacts.count++;
    if (index < world->contacts.room) {
        world->contacts.at[index].pair = orr_pair_key(a, b);
        world->contacts.at[index].feature = feature;
        world->contacts.at[index].lane = orr_lane_for(kind, 0);
    }
    if (!point) return;
    if (index < world->touch_points.room) world->touch_points.at[index] = *point;
    world->touch_points.count = index + 1;
}

/// These add the contacts of two bodies that are not both dynamic circles; of two shapes; and of a shape and the walls.
void orr_find_levered_contacts(orr_world *world, uint32_t a, uint32_t b);
void orr_find_hull_contacts(orr_world *world, uint32_t a, uint32_t b);
void orr_find_corner_contacts(orr_world *world, uint32_t slot);

/// Adds what the kernel found for one of eight pairs of crates.
void orr_add_crate_contacts(orr_world *world, uint32_t a, uint32_t b, const orr_crate_contacts *found, int lane);

/// Runs of keys that start `stride` apart.
typedef struct orr_runs {
    uint64_t *keys;
    uint32_t stride, count;
    const uint32_t *lengths;
} orr_runs;

/// Fills `neighbours` with the pairs of some runs, in order. The runs are spoilt.
void orr_order_pairs(orr_world *world, const orr_runs *runs);

/// Lists in `contacts` those of the pairs in `neighbours` that may touch in this tick, and the walls' contacts.
bool orr_test_neighbours(orr_world *world);

/// Whether some body has more contacts than it may keep. See crowds.c.
bool orr_is_crowded(orr_world *world);

/// Whether an earlier attempt at this very tick has thinned a crowd. It is too slow to do again each time room runs
/// out.
static inline bool orr_is_thinned(const orr_world *world) {
    return world->neighbours.thinned_in == world->generation + 1 && world->neighbours.thinned_dt == world->dt;
}

/// Replaces the neighbours, for this tick only, with the deepest of each body's contacts.
bool orr_thin_crowds(orr_world *world);

/// How far the circles inside two dynamic bodies overlap, as a share of the smaller radius.
static inline float orr_core_overlap(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_figure one = orr_figure_of(world, a);
    const orr_figure other = orr_figure_of(world, b);
    const orr_pos apart =
        pos_sub(orr_to_world(&one, one.outline->frame->core), orr_to_world(&other, other.outline->frame->core));
    const float radius_a = orr_inner_radius(world, a);
    const float radius_b = orr_inner_radius(world, b);
    return (radius_a + radius_b - (float)pos_length(apart)) / minf(radius_a, radius_b);
}

enum { ORR_WALL_COUNT = 4 }; ///< Wall w has the bit 1 << w in orr_bounds.open.

static inline bool orr_has_wall(const orr_bounds *bounds, uint32_t wall) {
    return bounds->enabled && !(bounds->open >> wall & 1);
}

static inline orr_pos orr_wall_normal(uint32_t wall) {
    const double inward = wall & 1 ? -1.0 : 1.0;
    return wall < 2 ? (orr_pos){inward, 0.0} : (orr_pos){0.0, inward};
}

static inline double orr_height_over_wall(const orr_bounds *bounds, uint32_t wall, orr_pos point) {
    if (wall < 2) return wall == 0 ? point.x - bounds->min.x : bounds->max.x - point.x;
    return wall == 2 ? point.y - bounds->min.y : bounds->max.y - point.y;
}

/// A box that touches no wall.
static inline orr_box orr_room_within_walls(const orr_bounds *bounds) {
    const double sides[] = {bounds->min.x, -bounds->max.x, bounds->min.y, -bounds->max.y};
    orr_box room;
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
        room[wall / 2 + 2 * (wall & 1)] =
            orr_has_wall(bounds, wall) ? (float)(sides[wall] + 1e-6 * fabs(sides[wall])) : -1e30f;
    }
    return room;
}

/// A body of this radius that moves farther in a substep is fast.
static inline float orr_fast_move(float radius) {
    return minf(ORR_FAST_SHARE * radius, ORR_FAST_MAX);
}

/// The depth at which a body of this radius is stopped hard.
static inline float orr_core_depth(float radius) {
    return minf(ORR_CORE_SHARE * radius, ORR_CORE_MAX);
}

/// Within this distance an attractor's pull falls off toward its centre.
static inline float orr_attraction_core(const orr_world *world, uint32_t slot) {
    return maxf(orr_inner_radius(world, slot), 0.01f);
}

/// Where a body is at `time` from where it has been moved to, if its velocity holds and its turning is left out.
static inline orr_pos orr_pos_at(const orr_world *world, uint32_t slot, float time) {
    const orr_vec2 moved = vec_add(world->shift[slot].moved, vec_scale(world->velocity[slot].vel, time));
    return pos_add(world->pos[slot], pos_of(moved));
}

static inline double orr_angle_at(const orr_world *world, uint32_t slot, float time) {
    const orr_velocity *velocity = &world->velocity[slot];
    return (double)world->motion[slot].angle + (double)(velocity->turned + velocity->spin * time);
}

static inline orr_pos orr_centre_at(const orr_world *world, uint32_t slot, float time) {
    return pos_add(orr_pos_at(world, slot, time), orr_arm_of(world, slot));
}

static inline orr_figure orr_figure_at(const orr_world *world, uint32_t slot, float time) {
    orr_figure figure = orr_figure_of(world, slot);
    figure.pos = orr_pos_at(world, slot, time);
    const orr_velocity *velocity = &world->velocity[slot];
    if (!(world->flags[slot] & BODY_SHAPED) || velocity->turned + velocity->spin * time == 0.0f) return figure;
    figure.turn = orr_turn_by(orr_angle_at(world, slot, time));
    figure.pos =
        pos_add(figure.pos, pos_sub(orr_arm_of(world, slot), pos_turn(figure.outline->frame->centre, figure.turn)));
    return figure;
}

static inline void orr_give_impulse(orr_world *world, uint32_t slot, orr_vec2 impulse, orr_vec2 arm) {
    const orr_bulk *bulk = &world->bulk[slot];
    if (bulk->inv_mass == 0.0f) return;
    world->velocity[slot].all += (orr_quad){impulse.x * bulk->inv_mass, impulse.y * bulk->inv_mass,
                                            vec_cross(arm, impulse) * bulk->inv_inertia, 0.0f};
}

static inline orr_pack *orr_pack_of(const orr_world *world, const orr_contact *contact) {
    return &world->solver.packs[contact->lane / 8];
}

static inline orr_makeup *orr_makeup_of(const orr_world *world, const orr_contact *contact) {
    return orr_makeup_at(&world->solver, contact->lane / 8);
}

/// Whether a link is solved with others in a path: a rod or rope between two centres of mass.
static inline bool orr_is_path_link(const orr_world *world, const orr_link *link) {
    const orr_pos centre_a = orr_frame_of(world, link->a)->centre;
    const orr_pos centre_b = orr_frame_of(world, link->b)->centre;
    return link->def.kind <= ORR_ROPE && vec_is_zero(link->def.at_a) && vec_is_zero(link->def.at_b) &&
           pos_dot(centre_a, centre_a) + pos_dot(centre_b, centre_b) == 0.0;
}

static inline bool orr_link_is_active(const orr_world *world, const orr_link *link) {
    const uint32_t idle = BODY_FIXED | ORR_BODY_ASLEEP;
    return !link->gone && !((world->flags[link->a] & idle) && (world->flags[link->b] & idle));
}

#endif
