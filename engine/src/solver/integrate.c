// What happens to each body by itself: semi-implicit Euler, with drag, attraction and travel to a goal.
#include <string.h>

#include "edit/edit.h"
#include "step/step.h"

/// The velocity that takes a kinematic body to its goal in the ticks that it has left, if no speed limit held.
static orr_vec2 vel_to_goal(const orr_world *world, uint32_t slot) {
    const orr_body_props *def = &world->props[slot];
    return vec_of(pos_scale(pos_sub(def->goal, world->pos[slot]), 1.0 / ((double)world->dt * def->goal_ticks)));
}

/// For a shape or a kinematic body. A dynamic one may be set turning at any time.
static void predict_general(orr_world *world, uint32_t slot) {
    orr_velocity *velocity = &world->velocity[slot];
    const bool dynamic = orr_is_dynamic(world, slot);
    if (!dynamic && world->props[slot].goal_ticks > 0)
        velocity->vel = vec_limit(vel_to_goal(world, slot), ORR_SPEED_MAX);
    orr_aabb aabb = aabb_around(orr_centre_of(world, slot), orr_outer_radius(world, slot));
    if (velocity->spin == 0.0f && world->solver_mass[slot].inv_inertia == 0.0f) {
        const orr_shape_proxy proxy = orr_proxy_of(world, slot);
        aabb = orr_proxy_aabb(&proxy);
    }
    const orr_vec2 vel = vec_add(velocity->vel, vec_scale(world->acceleration[slot].accel, world->dt));
    world->prediction[slot].move = vec_scale(vec_limit(vel, ORR_SPEED_MAX), world->dt);
    world->aabb[slot] = aabb_padded(aabb_swept(aabb_inflated(aabb, 0.01f), world->prediction[slot].move));
}

/// Runs a pass over the squads in which each part lists some slots in `scratch`, from where the part starts, and
/// tallies them. @return How many there are, once the lists are joined.
static uint32_t run_and_list(orr_world *world, orr_task *pass) {
    const uint32_t count = (world->awake_set.count + 7) / 8;
    const uint32_t parts = orr_parallel_for(world, pass, NULL, count, ORR_BODY_GRAIN / 8);
    uint32_t total = 0;
    for (uint32_t part = 0; part < parts; total += world->worker_counts[part++]) {
        if (part > 0)
            memmove(world->scratch + total, world->scratch + 8 * (size_t)orr_part_start(count, part, parts),
                    world->worker_counts[part] * sizeof(uint32_t));
    }
    return total;
}

#define FOR_PACKED_BODIES(slot) FOR_SOME_AWAKE(slot, 8 * (size_t)first, minu(8 * last, world->awake_set.count))

static void predict_some(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    uint32_t *slots = world->scratch + 8 * (size_t)first;
    uint32_t count = world->kernel->predict(&world->solver, first, last, slots);
    if (world->awake_set.has_shapes || world->awake_set.has_kinematics) {
        uint32_t escaped = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t slot = slots[escaped] = slots[i];
            if (world->flags[slot] & (ORR_BODY_KINEMATIC | BODY_NON_CIRCULAR)) predict_general(world, slot);
            escaped += !aabb_contains(world->fat_aabb[slot], world->aabb[slot]);
        }
        count = escaped;
    }
    world->worker_counts[part] = count;
}

uint32_t orr_predict_motion(orr_world *world) {
    return run_and_list(world, predict_some);
}

/// Gives each dynamic body `time` worth of attraction, or `free_time` worth if nothing else holds it. Half a kick at
/// each end of the tick makes a free orbit a leapfrog, which keeps a circle round.
static void attract(orr_world *world, float time, float free_time) {
    for (uint32_t i = 0; i < world->awake_set.attractors.count; i++) {
        const uint32_t source = world->awake_set.attractors.at[i];
        const orr_pos centre = orr_centre_at(world, source, 0.0f);
        const double strength = (double)world->props[source].attraction;
        const double core = (double)orr_attraction_core(world, source);
        FOR_AWAKE(slot) {
            if (slot == source || !orr_is_dynamic(world, slot)) continue;
            const bool free = !orr_is_constrained(world, slot);
            const orr_pos toward = pos_sub(centre, orr_centre_at(world, slot, 0.0f));
            const double distance = maxd(pos_length(toward), core);
            const double gain = strength * (double)(free ? free_time : time) / (distance * distance * distance);
            const orr_vec2 kick = vec_limit(vec_of(pos_scale(toward, gain)), 2.0f * ORR_SPEED_MAX);
            world->velocity[slot].vel = vec_add(world->velocity[slot].vel, kick);
        }
    }
}

void orr_finish_orbits(orr_world *world) {
    attract(world, 0.0f, world->solver.h / 2);
}

static float slowed(float speed, float by) {
    return speed > by ? (speed - by) / speed : 0.0f;
}

static void damp(orr_world *world, uint32_t slot, float air_decay) {
    const orr_body_props *def = &world->props[slot];
    const float h = world->solver.h;
    orr_velocity *velocity = &world->velocity[slot];
    const float keep = def->drag == ORR_UNSET ? air_decay : (float)orr_exp_neg((double)(def->drag * h));
    const float keep_spin = def->spin_drag == ORR_UNSET ? air_decay : (float)orr_exp_neg((double)(def->spin_drag * h));
    // Drag takes nothing of this substep's forces, or it would bear some of a resting weight.
    const orr_quad gained = world->acceleration[slot].all * (orr_quad){h, h, h, 0.0f};
    velocity->all = (velocity->all - gained) * (orr_quad){keep, keep, keep_spin, 1.0f} + gained;
    if (def->ground_friction == 0.0f) return;
    velocity->vel = vec_scale(velocity->vel, slowed(vec_length(velocity->vel), def->ground_friction * h));
    velocity->spin *= slowed(fabsf(velocity->spin) * orr_outer_radius(world, slot), def->ground_friction * h);
}

static void accelerate_some(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    world->worker_counts[part] = world->kernel->accelerate(&world->solver, first, last, NULL);
    if (!world->awake_set.has_drag) return;
    const float air_decay = (float)orr_exp_neg((double)(world->scalars.settings.air_drag * world->solver.h));
    FOR_PACKED_BODIES(slot) {
        if (world->flags[slot] & BODY_DAMPED) damp(world, slot, air_decay);
    }
}

void orr_integrate_velocities(orr_world *world) {
    run_and_list(world, accelerate_some);
    attract(world, world->solver.h, world->substep == 0 ? world->solver.h / 2 : world->solver.h);
}

static void move_some(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    if (world->awake_set.has_speed_limits || world->awake_set.may_have_deep_overlaps) {
        FOR_PACKED_BODIES(slot) {
            world->velocity[slot].vel = vec_limit(world->velocity[slot].vel, world->acceleration[slot].max_speed);
        }
    }
    world->worker_counts[part] = world->kernel->move(&world->solver, first, last, world->scratch + 8 * (size_t)first);
}

uint32_t orr_integrate_positions(orr_world *world) {
    return run_and_list(world, move_some);
}

/// Counts a tick of travel, and stops the body exactly at its goal after the last.
static void travel(orr_world *world, uint32_t slot) {
    orr_body_props *def = &world->props[slot];
    const bool held_back = pos_length(pos_sub(def->goal, world->pos[slot])) > 1e-3;
    if (def->goal_ticks == 0 || (def->goal_ticks == 1 && held_back) || --def->goal_ticks > 0) return;
    world->pos[slot] = def->goal;
    world->motion[slot].vel = (orr_vec2){0};
    def->goal = (orr_pos){0};
}

/// Sweeps keep a body out of the walls. This holds even when it is squeezed against one with no way out.
static void keep_inside(orr_world *world, uint32_t slot) {
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    const orr_pos inside = orr_inside_walls(&world->scalars.settings.bounds, &proxy);
    if (inside.x == world->pos[slot].x && inside.y == world->pos[slot].y) return;
    world->pos[slot] = inside;
    orr_update_derived(world, slot);
}

/// A shape has turned about its centre of mass, which swings its origin round.
static void rotate_about_centre(orr_world *world, uint32_t slot) {
    const orr_pos before = orr_centre_offset(world, slot);
    orr_update_rotation(world, slot);
    const orr_pos pos = pos_add(world->pos[slot], pos_sub(before, orr_centre_offset(world, slot)));
    world->pos[slot] =
        (orr_pos){clampd(pos.x, -ORR_COORD_MAX, ORR_COORD_MAX), clampd(pos.y, -ORR_COORD_MAX, ORR_COORD_MAX)};
}

static void hold_to_limits(orr_world *world, uint32_t slot) {
    orr_motion *motion = &world->motion[slot];
    *motion = (orr_motion){vec_limit(motion->vel, world->acceleration[slot].max_speed),
                           clampf(motion->spin, -ORR_SPIN_MAX, ORR_SPIN_MAX), orr_wrap_angle((double)motion->angle)};
}

/// Whether a ball is no deeper in any wall than a load can press it, by a quick test that errs toward no.
static bool is_clear_of_walls(const orr_world *world, uint32_t slot, orr_aabb interior) {
    const float radius = world->solver_mass[slot].radius;
    return aabb_contains(interior, aabb_around(world->pos[slot], radius - orr_core_depth(radius)));
}

/// Lists the bodies that need more: those that are kinematic, or may be in a wall.
static void commit_some(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    typedef double two_doubles __attribute__((vector_size(16)));
    typedef float two_floats __attribute__((vector_size(8)));
    const orr_columns w = world->columns; // A copy, whose pointers the compiler can keep in registers.
    const orr_aabb interior = orr_interior_aabb(&world->scalars.settings.bounds);
    const orr_aabb safe = aabb_inflated(interior, -ORR_DRIFT_MAX);
    const orr_quad usual = {0.7f * ORR_SPEED_MAX, 0.7f * ORR_SPEED_MAX, ORR_SPIN_MAX, 3.14f};
    const uint32_t general = BODY_SPEED_LIMITED | BODY_DEPENETRATING | BODY_NON_CIRCULAR | ORR_BODY_KINEMATIC;
    uint32_t *const list = w.scratch + 8 * (size_t)first;
    uint32_t *special = list;
    FOR_PACKED_BODIES(slot) {
        orr_quad *motion = (orr_quad *)&w.motion[slot];
        // Adding and taking away a tiny number turns -0 and what would soon be denormal into 0.
        const orr_quad end = *motion =
            ((w.velocity[slot].all + 1e-12f) - 1e-12f) + *motion * (orr_quad){0.0f, 0.0f, 0.0f, 1.0f};
        *(two_doubles *)&w.pos[slot] += __builtin_convertvector(*(const two_floats *)&w.delta[slot], two_doubles);
        const uint32_t flags = w.flags[slot] & general;
        if (quad_all((quad_abs(end) < usual) & (safe <= w.aabb[slot])) && flags == 0) continue;

        if (!quad_all(quad_abs(end) < usual) || (flags & (BODY_SPEED_LIMITED | BODY_DEPENETRATING)))
            hold_to_limits(world, slot);
        if (flags & BODY_NON_CIRCULAR) rotate_about_centre(world, slot);
        const bool inside = aabb_contains(safe, w.aabb[slot]) ||
                            (!(flags & BODY_NON_CIRCULAR) && is_clear_of_walls(world, slot, interior));
        if ((flags & ORR_BODY_KINEMATIC) || !inside) *special++ = slot;
    }
    world->worker_counts[part] = (uint32_t)(special - list);
}

void orr_commit_motion(orr_world *world) {
    for (uint32_t i = 0, count = run_and_list(world, commit_some); i < count; i++) {
        const uint32_t slot = world->scratch[i];
        if (orr_is_dynamic(world, slot)) {
            keep_inside(world, slot);
            continue;
        }
        travel(world, slot);
        if (orr_is_awake(world, slot)) continue;
        world->scalars.awake--;
        orr_list_changed(world, slot);
        world->awake_set.stale = true;
        orr_update_derived(world, slot);
    }
}
