// Bodies sleep by island: all those that touch, nearly touch or are linked, once every one of them has been still.
#include "core/union_find.h"
#include "edit/edit.h"
#include "step/step.h"

#define SLEEP_SPEED 5e-3f      ///< m/s, for a body that something holds.
#define SLEEP_SPEED_FREE 5e-4f ///< m/s, for one that drifts.
#define ROUNDING 1e-6f ///< Of the speed that its weight adds, a body that is held up may keep this much by rounding.

void orr_update_sleep_timers(orr_world *world) {
    const float dt = world->dt;
    world->scalars.time_since_wake = minf(world->scalars.time_since_wake + dt, ORR_TIME_TO_SLEEP);
    if (!world->scalars.settings.sleep) return;
    FOR_AWAKE(slot) {
        const orr_motion *before = &world->motion[slot];
        const orr_velocity *after = &world->velocity[slot];
        const orr_acceleration *acceleration = &world->acceleration[slot];
        const float radius = orr_outer_radius(world, slot);
        const float limit = orr_is_constrained(world, slot) ? SLEEP_SPEED : SLEEP_SPEED_FREE;
        const float square = vec_dot(after->vel, after->vel) + after->spin * after->spin * radius * radius;
        const float square_before = vec_dot(before->vel, before->vel) + before->spin * before->spin * radius * radius;
        const orr_vec2 delta_pos = world->delta[slot].delta_pos;
        const bool slow = square < limit * limit && vec_dot(delta_pos, delta_pos) < limit * limit * dt * dt;
        const orr_vec2 change = vec_sub(after->vel, before->vel);
        const float rim_change = (after->spin - before->spin) * radius;
        const float yielding = vec_dot(change, acceleration->accel) + rim_change * acceleration->spin_accel * radius;
        const float noise = ROUNDING * dt;
        const bool is_real = vec_dot(change, change) + rim_change * rim_change >
                             noise * noise * vec_dot(acceleration->accel, acceleration->accel);
        orr_sleep_state *sleep = &world->sleep[slot];
        sleep->sleep_time =
            slow && orr_is_dynamic(world, slot) ? minf(sleep->sleep_time + dt, ORR_TIME_TO_SLEEP) : 0.0f;
        sleep->speedup_time = slow && is_real && (square > square_before || yielding > 0.0f)
                                  ? minf(sleep->speedup_time + dt, ORR_TIME_TO_SLEEP)
                                  : 0.0f;
    }
}

/// Jitter comes and goes, but a body that has gained speed in every tick for this long is being accelerated.
static bool is_ready(const orr_world *world, uint32_t slot) {
    return world->sleep[slot].sleep_time >= 0.9999f * ORR_TIME_TO_SLEEP &&
           world->sleep[slot].speedup_time < ORR_TIME_TO_SLEEP / 2;
}

/// Joins two awake bodies. Slot 0 heads the set of all that must stay awake.
static void join(orr_world *world, uint32_t a, uint32_t b) {
    const bool dynamic_a = orr_is_dynamic(world, a);
    const bool dynamic_b = orr_is_dynamic(world, b);
    if (dynamic_a && dynamic_b) {
        orr_unite(world->scratch, a, b);
    } else if (dynamic_a != dynamic_b && orr_is_awake(world, dynamic_a ? b : a)) {
        orr_unite(world->scratch, 0, dynamic_a ? a : b);
    }
}

static void find_islands(orr_world *world) {
    for (uint32_t i = 0; i < world->pack_count; i += i < world->colour_sets[ORR_SHAPE_SHAPE].first_pack ? 1 : 2) {
        const orr_pack *pack = &world->solver.packs[i];
        for (uint32_t lane = 0; lane < 8; lane++) join(world, orr_slot_in(pack->a[lane]), orr_slot_in(pack->b[lane]));
    }
    for (uint32_t i = 0; i < world->links.count; i++) {
        const orr_link *link = &world->links.at[i];
        if (orr_link_is_active(world, link)) join(world, link->a, link->b);
    }
}

/// Puts a body to sleep at the end of its island's ring. The ring's first body comes first, and holds its last.
static void put_to_sleep(orr_world *world, uint32_t slot, uint32_t first) {
    uint64_t *last = &world->wide_scratch[first];
    if (slot != first) world->sleep[*last].next = slot;
    *last = slot;
    world->sleep[slot] = (orr_sleep_state){.next = first};
    world->motion[slot].vel = (orr_vec2){0};
    world->motion[slot].spin = 0.0f;
    world->flags[slot] |= ORR_BODY_ASLEEP;
    world->scalars.awake--;
    world->scalars.asleep++;
    orr_note_body_changed(world, slot);
    orr_update_derived(world, slot);
}

void orr_sleep_islands(orr_world *world) {
    if (!world->scalars.settings.sleep || world->scalars.time_since_wake < 0.9999f * ORR_TIME_TO_SLEEP) return;
    uint32_t *parent = world->scratch;
    uint32_t ready = 0;
    parent[0] = 0;
    FOR_AWAKE(slot) {
        parent[slot] = is_ready(world, slot) ? slot : 0;
        ready += parent[slot] != 0;
    }
    if (ready == 0 || (world->awake_set.attractor_moves && ready < world->awake_set.count)) return;
    find_islands(world);
    FOR_AWAKE(slot) {
        const uint32_t first = orr_find_root(parent, slot);
        if (first != 0) put_to_sleep(world, slot, first);
    }
}
