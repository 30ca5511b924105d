// Times how long each awake body has been slow. islands.c then decides who sleeps.
#include "islands/islands.h"
#include "narrow_phase/narrow_phase.h"
#include "world/substep.h"

#define SLEEP_SPEED 5e-3f      ///< m/s, below which a body with a contact or a link is slow.
#define SLEEP_SPEED_FREE 5e-4f ///< m/s, the same for a body that has neither.
#define ROUNDING 1e-6f ///< A supported body may keep this fraction of the speed that its weight adds, by rounding.

/// s. Only a body that has been slow for this long is checked for being driven, which spares most ticks the search.
#define DROWSY_TIME (ORR_TIME_TO_SLEEP / 2)

/// Starts a body's timer again if it follows a drive that would move its centre or its rim at `speed`. Two bodies may
/// share that speed, so a quarter of it is enough.
static void keep_awake_if_moved(orr_world *world, const orr_step *step, uint32_t slot, float speed) {
    if (speed == 0.0f || !orr_is_dynamic(world, slot) || world->state.sleep[slot].sleep_time < DROWSY_TIME) return;
    const orr_velocity *velocity = &step->velocity[slot];
    const float own = vec_length(velocity->vel) + fabsf(velocity->spin) * orr_outer_radius(world, slot);
    if (own > minf(0.25f * fabsf(speed), SLEEP_SPEED_FREE)) world->state.sleep[slot].sleep_time = 0.0f;
}

static void keep_awake_by_motor(orr_world *world, const orr_step *step, const orr_link *link) {
    const orr_link_def *def = &link->def;
    float speed = 0.0f;
    float spin = 0.0f;
    if (def->kind == ORR_MOTOR) {
        speed = def->max_force > 0.0f ? vec_length(def->vel) : 0.0f;
        spin = def->max_torque > 0.0f ? def->spin : 0.0f;
    } else if (def->max_motor_force > 0.0f) {
        speed = def->kind == ORR_SLIDER ? def->motor_speed : 0.0f;
        spin = def->kind == ORR_HINGE || def->kind == ORR_WHEEL ? def->motor_speed : 0.0f;
    }
    const uint32_t ends[] = {link->a, link->b};
    for (int end = 0; end < 2; end++) {
        keep_awake_if_moved(world, step, ends[end], speed);
        if (spin != 0.0f) keep_awake_if_moved(world, step, ends[end], spin * orr_outer_radius(world, ends[end]));
    }
}

/// What a motor or a conveyor moves is not at rest, however slowly it goes. What they have stalled against is.
static void keep_driven_bodies_awake(orr_world *world, const orr_step *step) {
    for (const orr_link *link = world->state.links.at; link < world->state.links.at + world->state.links.count;
         link++) {
        if (link->def.kind > ORR_SPRING && orr_link_is_active(world, link)) keep_awake_by_motor(world, step, link);
    }
    const orr_contacts *contacts = &world->state.contacts;
    for (const orr_contact *contact = contacts->at; contact < contacts->at + contacts->count; contact++) {
        if (!((world->state.flags[contact->a] | world->state.flags[contact->b]) & BODY_ONE_WAY_OR_CONVEYOR)) continue;
        const float speed = orr_mix_materials(world, contact->a, contact->b, contact->feature).speed;
        keep_awake_if_moved(world, step, contact->a, speed);
        keep_awake_if_moved(world, step, contact->b, speed);
    }
}

void orr_update_sleep_timers(orr_world *world, const orr_step *step) {
    const float dt = step->dt;
    world->state.timing.time_since_wake = minf(world->state.timing.time_since_wake + dt, ORR_TIME_TO_SLEEP);
    if (!world->state.settings.sleep) return;
    bool any_drowsy = false;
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
        // Jitter to and fro could otherwise gain in one tick and yield in the next.
        const bool gains = square > square_before &&
                           vec_dot(after->vel, before->vel) + after->spin * before->spin * radius * radius >= 0.0f;
        orr_sleep_state *sleep = &world->state.sleep[slot];
        sleep->sleep_time =
            slow && orr_is_dynamic(world, slot) ? minf(sleep->sleep_time + dt, ORR_TIME_TO_SLEEP) : 0.0f;
        sleep->speedup_time =
            slow && is_real && (gains || yielding > 0.0f) ? minf(sleep->speedup_time + dt, ORR_TIME_TO_SLEEP) : 0.0f;
        any_drowsy |= sleep->sleep_time >= DROWSY_TIME;
    }
    if (any_drowsy) keep_driven_bodies_awake(world, step);
}
