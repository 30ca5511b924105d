// A character's motor takes the place of friction. In each substep it brings the speed along the ground toward that of
// the drive, by at most the character's acceleration beyond what holds it on the slope.
#include "characters/characters.h"
#include "narrow_phase/narrow_phase.h"
#include "world/substep.h"

#define NEAR_SLOPE 0.01f ///< m. A character in the air does not push toward a steep slope that is this near.
#define UPRIGHT 1e-4f    ///< A surface whose normal rises by less than this is a wall, which no push can climb.

/// m/s2. A character presses on nothing harder than this, which sinks it in by about the slop. On what is not dynamic
/// it only leans.
#define PRESSING_MAX 140.0f
#define LEANING_MAX 10.0f

bool orr_next_felt_contact(const orr_step *step, const orr_constraint_graph *graph, uint32_t *cursor,
                           orr_felt_contact *felt) {
    while (*cursor < 2 * graph->unpartitioned.count) {
        const orr_contact *contact = &step->contacts.at[graph->unpartitioned.at[*cursor / 2]];
        const bool is_b = (*cursor)++ % 2;
        orr_walker *walker = orr_walker_of(step, is_b ? contact->b : contact->a);
        if (!walker) continue;
        orr_manifold_pack *pack = orr_manifold_pack_of(step, contact);
        const uint32_t lane = contact->lane % 8;
        const orr_vec2 normal = vec_scale((orr_vec2){pack->normal_x[lane], pack->normal_y[lane]}, is_b ? 1.0f : -1.0f);
        *felt = (orr_felt_contact){walker, is_b ? contact->a : contact->b, normal, pack, lane};
        return true;
    }
    return false;
}

/// Only what a character carries on its head keeps its friction.
static void prepare_contact(const orr_world *world, const orr_felt_contact *felt) {
    orr_walker *walker = felt->walker;
    orr_manifold_pack *pack = felt->pack;
    const uint32_t lane = felt->lane;
    const float rise = vec_dot(felt->normal, walker->up);
    const bool has_gravity = walker->gravity > 0.0f;
    const bool is_cargo = has_gravity && rise <= -walker->least_rise &&
                          !(world->state.flags[felt->other] & (BODY_NON_DYNAMIC | BODY_CHARACTER | BODY_LINKED));
    if (is_cargo) return;
    pack->friction[lane] = pack->tangent_impulse[lane] = 0.0f;
    if (has_gravity && rise >= walker->least_rise) return;
    const bool bears = pack->normal_impulse[lane] > 0.0f;
    const int side = vec_cross(walker->up, felt->normal) > 0.0f;
    walker->is_pushing |= bears;
    walker->has_wall[side] |= bears && rise > -walker->least_rise && !orr_is_dynamic(world, felt->other);
    walker->has_slope[side] |=
        rise > UPRIGHT && minf(pack->base_separation[0][lane], pack->base_separation[1][lane]) < NEAR_SLOPE;
}

/// Marks each awake body that rests on something with friction.
static void mark_gripping_bodies(const orr_step *step, const orr_constraint_graph *graph, uint32_t *grips) {
    const orr_world *world = step->world;
    FOR_AWAKE(slot) grips[slot] = false;
    for (uint32_t i = 0; i < graph->unpartitioned.count; i++) {
        const orr_contact *contact = &step->contacts.at[graph->unpartitioned.at[i]];
        if (contact->normal_impulse > 0.0f &&
            orr_mix_materials(world, contact->a, contact->b, contact->feature).friction > 0.0f)
            grips[contact->a] = grips[contact->b] = true;
    }
}

/// A character starts and stops many times harder than friction could bear, and would kick every crate and plank from
/// under its feet. So ground that something holds is spared that: it rests on something rough, is a character on the
/// ground, or is a light part of something linked. What the character pushes with always comes from its ground.
static void find_braced_ground(orr_step *step, const orr_constraint_graph *graph) {
    const orr_world *world = step->world;
    uint32_t *grips = NULL;
    FOR_WALKERS(walker) {
        const uint32_t ground = walker->ground;
        walker->is_braced = !orr_is_dynamic(world, ground) || !orr_is_awake(world, ground);
        if (walker->is_braced || walker->is_pushing) continue;
        if (!grips) mark_gripping_bodies(step, graph, grips = step->scratch->ints);
        const orr_walker *below = orr_walker_of(step, ground);
        const bool is_light_part =
            (world->state.flags[ground] & BODY_LINKED) &&
            world->derived.solver_mass[ground].mass < world->derived.solver_mass[walker->slot].mass;
        walker->is_braced = grips[ground] || is_light_part || (below && below->on_ground);
    }
}

void orr_prepare_characters(orr_step *step, const orr_constraint_graph *graph) {
    orr_felt_contact felt;
    for (uint32_t cursor = 0; step->contacts.count > 0 && orr_next_felt_contact(step, graph, &cursor, &felt);)
        prepare_contact(step->world, &felt);
    find_braced_ground(step, graph);
}

/// Returns the share of a change in their relative speed that falls to the character, and not to its ground.
static float share_of(const orr_step *step, const orr_walker *walker, orr_vec2 along) {
    if (walker->is_braced) return 1.0f;
    const orr_solver_mass *ground = &step->world->derived.solver_mass[walker->ground];
    const float lever = vec_cross(orr_arm_to_foot(step, walker), along);
    const float mass = step->world->derived.solver_mass[walker->slot].mass;
    return 1.0f / (1.0f + mass * (ground->inv_mass + ground->inv_inertia * lever * lever));
}

void orr_measure_lag(orr_step *step) {
    FOR_WALKERS(walker) {
        const orr_vec2 along = orr_right_of(walker->normal);
        const float speed = vec_dot(vec_sub(step->velocity[walker->slot].vel, orr_ground_vel_of(step, walker)), along);
        walker->lag = (walker->target_speed - speed) * share_of(step, walker, along);
    }
}

/// Returns what gravity and the warm start have added to a character's velocity in this substep.
static orr_vec2 disturbance_of(const orr_step *step, const orr_walker *walker) {
    return vec_sub(step->velocity[walker->slot].vel, step->delta[walker->slot].presolve_vel);
}

/// Returns the most that the motor may add in a substep, toward the left for side 0 and toward the right for side 1.
static float most_change(const orr_step *step, const orr_walker *walker, float accel, int side) {
    if (walker->has_wall[side]) accel = minf(accel, LEANING_MAX);
    return (walker->is_pushing ? minf(accel, PRESSING_MAX) : accel) * step->solver.h;
}

/// Notes a push that has begun in this tick, from what the contacts take back.
static void feel_push(const orr_step *step, orr_walker *walker, float taken_back) {
    walker->is_pushing |= taken_back > 0.5f * PRESSING_MAX * step->solver.h;
}

static orr_vec2 drive_on_ground(orr_step *step, orr_walker *walker) {
    const orr_vec2 along = orr_right_of(walker->normal);
    const float holding = walker->gravity * step->solver.h * vec_dot(walker->up, along);
    const float disturbance = vec_dot(disturbance_of(step, walker), along);
    feel_push(step, walker, fabsf(disturbance + holding));
    const float accel = walker->character.accel;
    const float change = clampf(walker->lag - disturbance, holding - most_change(step, walker, accel, 0),
                                holding + most_change(step, walker, accel, 1));
    const float reaction =
        -(walker->is_braced ? holding : change) * step->world->derived.solver_mass[walker->slot].mass;
    if (orr_is_awake(step->world, walker->ground))
        orr_apply_impulse(step, walker->ground, vec_scale(along, reaction), orr_arm_to_foot(step, walker));
    return vec_scale(along, change);
}

/// While it drops it keeps its course, which on a sloping ledge could otherwise take it away from the ledge.
static orr_vec2 drive_in_air(const orr_step *step, orr_walker *walker) {
    const orr_vec2 right = orr_right_of(walker->up);
    const float disturbance = vec_dot(disturbance_of(step, walker), right);
    feel_push(step, walker, fabsf(disturbance));
    const float accel = walker->character.drop_time > 0.0f ? 0.0f : walker->character.air_accel;
    return vec_scale(right, clampf(walker->lag - disturbance,
                                   walker->has_slope[0] ? 0.0f : -most_change(step, walker, accel, 0),
                                   walker->has_slope[1] ? 0.0f : most_change(step, walker, accel, 1)));
}

static orr_vec2 drive_from_above(const orr_step *step, orr_walker *walker) {
    feel_push(step, walker, vec_length(disturbance_of(step, walker)));
    const orr_vec2 lag = vec_sub(walker->character.vel, step->velocity[walker->slot].vel);
    return vec_limit(lag, most_change(step, walker, walker->character.accel, 0));
}

void orr_drive_characters(orr_step *step) {
    FOR_WALKERS(walker) {
        const orr_vec2 change = walker->on_ground        ? drive_on_ground(step, walker)
                                : walker->gravity > 0.0f ? drive_in_air(step, walker)
                                                         : drive_from_above(step, walker);
        step->velocity[walker->slot].vel = vec_add(step->velocity[walker->slot].vel, change);
    }
}
