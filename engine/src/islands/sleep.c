// Times how long each awake body has been slow. islands.c then decides who sleeps.
#include "islands/islands.h"
#include "world/substep.h"

#define SLEEP_SPEED 5e-3f      ///< m/s, below which a body with a contact or a link is slow.
#define SLEEP_SPEED_FREE 5e-4f ///< m/s, the same for a body that has neither.
#define ROUNDING 1e-6f ///< A supported body may keep this fraction of the speed that its weight adds, by rounding.

void orr_update_sleep_timers(orr_world *world, const orr_step *step) {
    const float dt = step->dt;
    world->state.timing.time_since_wake = minf(world->state.timing.time_since_wake + dt, ORR_TIME_TO_SLEEP);
    if (!world->state.settings.sleep) return;
    FOR_AWAKE(slot) {
        const orr_motion *before = &world->state.motion[slot];
        const orr_velocity *after = &step->velocity[slot];
        const orr_acceleration *acceleration = &world->derived.acceleration[slot];
        const float radius = orr_outer_radius(world, slot);
        const float limit = orr_is_constrained(step, slot) ? SLEEP_SPEED : SLEEP_SPEED_FREE;
        const float square = vec_dot(after->vel, after->vel) + after->spin * after->spin * radius * radius;
        const float square_before = vec_dot(before->vel, before->vel) + before->spin * before->spin * radius * radius;
        const orr_vec2 delta_pos = step->delta[slot].delta_pos;
        const bool slow = square < limit * limit && vec_dot(delta_pos, delta_pos) < limit * limit * dt * dt;
        const orr_vec2 change = vec_sub(after->vel, before->vel);
        const float rim_change = (after->spin - before->spin) * radius;
        const float yielding = vec_dot(change, acceleration->accel) + rim_change * acceleration->spin_accel * radius;
        const float noise = ROUNDING * dt;
        const bool is_real = vec_dot(change, change) + rim_change * rim_change >
                             noise * noise * vec_dot(acceleration->accel, acceleration->accel);
        orr_sleep_state *sleep = &world->state.sleep[slot];
        sleep->sleep_time =
            slow && orr_is_dynamic(world, slot) ? minf(sleep->sleep_time + dt, ORR_TIME_TO_SLEEP) : 0.0f;
        sleep->speedup_time = slow && is_real && (square > square_before || yielding > 0.0f)
                                  ? minf(sleep->speedup_time + dt, ORR_TIME_TO_SLEEP)
                                  : 0.0f;
    }
}
