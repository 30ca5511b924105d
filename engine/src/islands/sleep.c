// Bodies sleep by island: all those that touch, nearly touch or are linked, once every one of them has been still.
#include "core/union_find.h"
#include "edit/edit.h"
#include "step/step.h"

#define STILL_SPEED 5e-3f      ///< m/s, for a body that something holds.
#define STILL_FREE_SPEED 5e-4f ///< m/s, for one that drifts.
#define ROUNDING 1e-6f ///< Of the speed that its weight adds, a body that is held up may keep this much by rounding.

void orr_time_rest(orr_world *world) {
    const float dt = world->dt;
    world->tally.calm = minf(world->tally.calm + dt, ORR_STILL_TIME);
    if (!world->tally.settings.sleep) return;
    FOR_MOVERS(slot) {
        const orr_motion *before = &world->motion[slot];
        const orr_velocity *after = &world->velocity[slot];
        const orr_drive *drive = &world->drive[slot];
        const float radius = orr_outer_radius(world, slot);
        const float limit = orr_is_held(world, slot) ? STILL_SPEED : STILL_FREE_SPEED;
        const float square = vec_dot(after->vel, after->vel) + after->spin * after->spin * radius * radius;
        const float square_before = vec_dot(before->vel, before->vel) + before->spin * before->spin * radius * radius;
        const orr_vec2 moved = world->shift[slot].moved;
        const bool slow = square < limit * limit && vec_dot(moved, moved) < limit * limit * dt * dt;
        const orr_vec2 change = vec_sub(after->vel, before->vel);
        const float rim_change = (after->spin - before->spin) * radius;
        const float yielding = vec_dot(change, drive->accel) + rim_change * drive->spin_accel * radius;
        const float noise = ROUNDING * dt;
        const bool is_real =
            vec_dot(change, change) + rim_change * rim_change > noise * noise * vec_dot(drive->accel, drive->accel);
        orr_rest *rest = &world->rest[slot];
        rest->still = slow && orr_is_dynamic(world, slot) ? minf(rest->still + dt, ORR_STILL_TIME) : 0.0f;
        rest->gaining = slow && is_real && (square > square_before || yielding > 0.0f)
                            ? minf(rest->gaining + dt, ORR_STILL_TIME)
                            : 0.0f;
    }
}

/// Jitter comes and goes, but a body that has gained speed in every tick for this long is being accelerated.
static bool is_ready(const orr_world *world, uint32_t slot) {
    return world->rest[slot].still >= 0.9999f * ORR_STILL_TIME && world->rest[slot].gaining < ORR_STILL_TIME / 2;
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
    for (uint32_t i = 0; i < world->pack_count; i += i < world->palettes[ORR_HULL].first_pack ? 1 : 2) {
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
    if (slot != first) world->rest[*last].next = slot;
    *last = slot;
    world->rest[slot] = (orr_rest){.next = first};
    world->motion[slot].vel = (orr_vec2){0};
    world->motion[slot].spin = 0.0f;
    world->flags[slot] |= ORR_BODY_ASLEEP;
    world->tally.awake--;
    world->tally.asleep++;
    orr_note_body_changed(world, slot);
    orr_refresh_body(world, slot);
}

void orr_sleep_islands(orr_world *world) {
    if (!world->tally.settings.sleep || world->tally.calm < 0.9999f * ORR_STILL_TIME) return;
    uint32_t *parent = world->scratch;
    uint32_t ready = 0;
    parent[0] = 0;
    FOR_MOVERS(slot) {
        parent[slot] = is_ready(world, slot) ? slot : 0;
        ready += parent[slot] != 0;
    }
    if (ready == 0 || (world->roster.attractor_moves && ready < world->roster.mover_count)) return;
    find_islands(world);
    FOR_MOVERS(slot) {
        const uint32_t first = orr_find_root(parent, slot);
        if (first != 0) put_to_sleep(world, slot, first);
    }
}
