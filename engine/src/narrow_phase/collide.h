/// What the passes that find contacts share.
#ifndef ORRERY_NARROW_PHASE_COLLIDE_H
#define ORRERY_NARROW_PHASE_COLLIDE_H

#include "solver/packs.h"

/// The most dynamic bodies, of its own size or larger, that one body keeps contacts with.
enum { ORR_CONTACT_CAP = 12 };

/// Counts a contact even when there is no room for it, so that the right room can be asked for. A round one has no
/// `point`.
static inline void orr_add_contact(orr_world *world, uint32_t a, uint32_t b, uint32_t feature, uint32_t kind,
                                   const orr_contact_point *point) {
    if ((world->flags[a] | world->flags[b]) & ORR_BODY_ASLEEP) world->hit_sleeper = true;
    const uint32_t index = world->contacts.count++;
    if (index < world->contacts.capacity) {
        world->contacts.at[index].pair = orr_pair_key(a, b);
        world->contacts.at[index].feature = feature;
        world->contacts.at[index].lane = orr_colouring_for(kind);
    }
    if (!point) return;
    if (index < world->contact_points.capacity) world->contact_points.at[index] = *point;
    world->contact_points.count = index + 1;
}

void orr_collide_walls(orr_world *world);

/// Adds the contacts of any two bodies that collide. `buried` is the kernel's verdict on them as circles.
void orr_collide_bodies(orr_world *world, uint32_t a, uint32_t b, bool deep);

/// These add the contacts of two bodies that are not both dynamic circles; of two shapes; and of a shape and the walls.
void orr_collide_with_shape(orr_world *world, uint32_t a, uint32_t b);
void orr_collide_shapes(orr_world *world, uint32_t a, uint32_t b);
void orr_collide_shape_and_walls(orr_world *world, uint32_t slot);

/// Adds what the kernel found for one of eight pairs of crates.
void orr_add_box_contacts(orr_world *world, uint32_t a, uint32_t b, const orr_box_manifolds *found, int lane);

/// Runs of keys that start `stride` apart.
typedef struct orr_runs {
    uint64_t *keys;
    uint32_t stride, count;
    const uint32_t *lengths;
} orr_runs;

/// Fills `neighbours` with the pairs of some runs, in order. The runs are spoilt.
void orr_sort_pair_runs(orr_world *world, const orr_runs *runs);

/// Lists in `contacts` those of the pairs in `neighbours` that may touch in this tick, and the walls' contacts.
bool orr_collide_pairs(orr_world *world);

/// Whether some body has more contacts than it may keep. See crowds.c.
bool orr_exceeds_contact_cap(orr_world *world);

/// Whether an earlier attempt at this very tick has thinned a crowd. It is too slow to do again each time room runs
/// out.
static inline bool orr_is_capped(const orr_world *world) {
    return world->pair_cache.capped_in == world->generation + 1 && world->pair_cache.capped_dt == world->dt;
}

/// Replaces the neighbours, for this tick only, with the deepest of each body's contacts.
bool orr_cap_contacts(orr_world *world);

/// How far the circles inside two dynamic bodies overlap, as a share of the smaller radius.
static inline float orr_core_overlap(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_shape_proxy one = orr_proxy_of(world, a);
    const orr_shape_proxy other = orr_proxy_of(world, b);
    const orr_pos apart = pos_sub(orr_to_world(&one, one.geometry->mass_data->core),
                                  orr_to_world(&other, other.geometry->mass_data->core));
    const float radius_a = orr_inner_radius(world, a);
    const float radius_b = orr_inner_radius(world, b);
    return (radius_a + radius_b - (float)pos_length(apart)) / minf(radius_a, radius_b);
}

#endif
