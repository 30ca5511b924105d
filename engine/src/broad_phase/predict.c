// Predicts the move of each awake body in this tick. The move sizes its AABB and its speculative contacts.
#include <assert.h>

#include "broad_phase/broad_phase.h"
#include "world/parallel_for.h"

/// Predicts a body that the kernel leaves out: a kinematic one, or a shape that cannot turn.
static void predict_general(orr_world *world, orr_step *step, uint32_t slot) {
    orr_velocity *velocity = &step->velocity[slot];
    if (!orr_is_dynamic(world, slot)) velocity->vel = orr_starting_vel(world, slot, step->dt);
    const orr_walker *walker = orr_walker_of(step, slot);
    if (walker) velocity->vel = vec_add(velocity->vel, walker->carry);
    orr_aabb aabb = aabb_around(orr_centre_of(world, slot), orr_outer_radius(world, slot));
    if (velocity->spin == 0.0f) {
        const orr_shape_proxy proxy = orr_proxy_of(world, slot);
        aabb = orr_proxy_aabb(&proxy);
    }
    orr_vec2 vel = vec_add(velocity->vel, vec_scale(world->derived.acceleration[slot].accel, step->dt));
    if (walker) vel = vec_add(vel, walker->gain);
    world->derived.prediction[slot].move = vec_scale(vec_limit(vel, ORR_SPEED_MAX), step->dt);
    world->derived.aabb[slot] =
        aabb_padded(aabb_swept(aabb_inflated(aabb, 0.01f), world->derived.prediction[slot].move));
}

static void predict_some(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    orr_world *world = context;
    uint32_t *slots = step->listed_slots + 8 * (size_t)first;
    uint32_t count = world->kernel->predict(&step->solver, first, last, slots);
    if (world->awake_set.has_shapes || world->awake_set.has_kinematics) {
        uint32_t escaped = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t slot = slots[escaped] = slots[i];
            if (world->derived.prediction[slot].range == ORR_NO_RANGE) predict_general(world, step, slot);
            escaped += !aabb_contains(world->derived.fat_aabb[slot], world->derived.aabb[slot]);
        }
        count = escaped;
    }
    step->worker_counts[part] = count;
}

orr_slot_list orr_predict_motion(orr_world *world, orr_step *step) {
    assert(!world->awake_set.stale && world->awake_set.count == world->state.counts.awake);
    return orr_parallel_list(step, predict_some, world);
}
