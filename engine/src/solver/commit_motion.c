// Writes a finished tick's velocities and moves to the bodies' state.
#include "geometry/walls.h"
#include "solver/solver.h"
#include "world/parallel_for.h"

/// Counts a tick of travel, and stops the body exactly at its goal after the last.
static void travel(orr_world *world, uint32_t slot) {
    orr_body_props *def = &world->state.props[slot];
    const bool held_back = pos_length(pos_sub(def->goal, world->state.pos[slot])) > 1e-3;
    if (def->goal_ticks == 0 || (def->goal_ticks == 1 && held_back) || --def->goal_ticks > 0) return;
    world->state.pos[slot] = def->goal;
    world->state.motion[slot].vel = (orr_vec2){0};
    def->goal = (orr_pos){0};
}

/// CCD keeps a body out of the walls. This clamp holds even when the body is squeezed against one with no way out.
static void keep_inside(orr_world *world, uint32_t slot) {
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    const orr_pos inside = orr_inside_walls(&world->state.settings.bounds, &proxy);
    const bool at_the_edge = maxd(fabs(inside.x), fabs(inside.y)) == ORR_COORD_MAX;
    if (inside.x == world->state.pos[slot].x && inside.y == world->state.pos[slot].y && !at_the_edge) return;
    world->state.pos[slot] = inside;
    orr_update_derived(world, slot);
}

/// A shape has turned about its centre of mass, which swings its origin round.
/// @return False if that would take the origin out of range, and the body has been moved back.
static bool rotate_about_centre(orr_world *world, uint32_t slot) {
    const orr_pos before = orr_centre_offset(world, slot);
    orr_update_rotation(world, slot);
    const orr_pos pos = pos_add(world->state.pos[slot], pos_sub(before, orr_centre_offset(world, slot)));
    world->state.pos[slot] =
        (orr_pos){clampd(pos.x, -ORR_COORD_MAX, ORR_COORD_MAX), clampd(pos.y, -ORR_COORD_MAX, ORR_COORD_MAX)};
    return fabs(pos.x) <= ORR_COORD_MAX && fabs(pos.y) <= ORR_COORD_MAX;
}

static void hold_to_limits(orr_world *world, uint32_t slot) {
    orr_motion *motion = &world->state.motion[slot];
    *motion = (orr_motion){vec_limit(motion->vel, world->derived.acceleration[slot].max_speed),
                           clampf(motion->spin, -ORR_SPIN_MAX, ORR_SPIN_MAX), orr_wrap_angle((double)motion->angle)};
}

/// Returns whether a circle is no deeper in any wall than a load can press it, by a quick test that errs toward no.
static bool is_clear_of_walls(const orr_world *world, uint32_t slot, orr_aabb interior) {
    const float radius = world->derived.solver_mass[slot].radius;
    return aabb_contains(interior, aabb_around(world->state.pos[slot], radius - orr_core_depth(radius)));
}

/// Commits some bodies, and lists those that need more work on one thread: they are kinematic, or may be in a wall.
static void commit_some(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    orr_world *world = context;
    typedef double two_doubles __attribute__((vector_size(16)));
    typedef float two_floats __attribute__((vector_size(8)));
    // The compiler can keep these copies in registers.
    orr_pos *const pos = world->state.pos;
    orr_motion *const motions = world->state.motion;
    const uint32_t *const all_flags = world->state.flags;
    const orr_aabb *const aabb = world->derived.aabb;
    const orr_velocity *const velocity = step->velocity;
    const orr_delta *const delta = step->delta;
    const orr_aabb interior = orr_interior_aabb(&world->state.settings.bounds);
    const orr_aabb safe = aabb_inflated(interior, -ORR_DRIFT_MAX);
    const orr_quad usual = {0.7f * ORR_SPEED_MAX, 0.7f * ORR_SPEED_MAX, ORR_SPIN_MAX, 3.14f};
    const uint32_t general = BODY_SPEED_LIMITED | BODY_DEPENETRATING | BODY_NON_CIRCULAR | ORR_BODY_KINEMATIC;
    uint32_t *const list = step->listed_slots + 8 * (size_t)first;
    uint32_t *special = list;
    FOR_PACKED_BODIES(slot) {
        orr_quad *motion = (orr_quad *)&motions[slot];
        // Adding and taking away a tiny number turns -0 and what would soon be denormal into 0.
        const orr_quad end = *motion =
            ((velocity[slot].all + 1e-12f) - 1e-12f) + *motion * (orr_quad){0.0f, 0.0f, 0.0f, 1.0f};
        *(two_doubles *)&pos[slot] += __builtin_convertvector(*(const two_floats *)&delta[slot], two_doubles);
        const uint32_t flags = all_flags[slot] & general;
        if (quad_all((quad_abs(end) < usual) & (safe <= aabb[slot])) && flags == 0) continue;

        if (!quad_all(quad_abs(end) < usual) || (flags & (BODY_SPEED_LIMITED | BODY_DEPENETRATING)))
            hold_to_limits(world, slot);
        const bool was_clamped = (flags & BODY_NON_CIRCULAR) && !rotate_about_centre(world, slot);
        const bool inside = aabb_contains(safe, aabb[slot]) ||
                            (!(flags & BODY_NON_CIRCULAR) && is_clear_of_walls(world, slot, interior));
        if ((flags & ORR_BODY_KINEMATIC) || !inside || was_clamped) *special++ = slot;
    }
    step->worker_counts[part] = (uint32_t)(special - list);
}

void orr_commit_motion(orr_world *world, orr_step *step) {
    const orr_slot_list listed = orr_parallel_list(step, commit_some, world);
    for (uint32_t i = 0; i < listed.count; i++) {
        const uint32_t slot = listed.at[i];
        if (orr_is_dynamic(world, slot)) {
            keep_inside(world, slot);
            continue;
        }
        travel(world, slot);
        if (orr_is_awake(world, slot)) continue;
        world->state.counts.awake--;
        orr_list_changed(world, slot);
        world->awake_set.stale = true;
        orr_update_derived(world, slot);
    }
}
