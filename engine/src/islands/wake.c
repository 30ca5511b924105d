#include <assert.h>

#include "islands/islands.h"
#include "world/attachments.h"
#include "world/input_checks.h"

void orr_wake_island(orr_world *world, uint32_t slot, float sleep_time) {
    if (!orr_is_asleep(world, slot)) return;
    assert(world->state.counts.asleep > 0 &&
           (!world->journal.open || world->journal.woken_count < world->state.slot_count));
    if (world->journal.open) world->journal.woken[world->journal.woken_count++] = slot;
    for (; orr_is_asleep(world, slot); slot = world->state.sleep[slot].next) {
        world->state.flags[slot] &= ~(uint32_t)ORR_BODY_ASLEEP;
        world->state.sleep[slot].sleep_time = sleep_time;
        world->state.counts.awake++;
        world->state.counts.asleep--;
        orr_note_body_changed(world, slot);
    }
}

typedef struct wake_region {
    orr_world *world;
    orr_aabb aabb;
    float sleep_time;
} wake_region;

static void wake_if_within(void *context, uint32_t slot) {
    const wake_region *call = context;
    if (aabb_overlaps(call->aabb, call->world->derived.aabb[slot]))
        orr_wake_island(call->world, slot, call->sleep_time);
}

void orr_wake_within(orr_world *world, orr_aabb aabb, float sleep_time) {
    orr_bvh_query(&world->bvh, aabb, wake_if_within, &(wake_region){world, aabb, sleep_time});
}

void orr_wake_around(orr_world *world, uint32_t slot) {
    const bool solid = !(world->state.flags[slot] & (BODY_SENSOR | BODY_PARTICLE));
    if (orr_is_dynamic(world, slot) || !solid || world->state.counts.asleep == 0) return;
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    orr_rebuild_bvh_if_needed(world);
    orr_wake_within(world, aabb_inflated(orr_proxy_aabb(&proxy), 0.02f), 0.0f);
}

void orr_prepare_body_edit(orr_world *world, uint32_t slot) {
    orr_wake_island(world, slot, 0.0f);
    orr_wake_around(world, slot);
    if (!orr_is_dynamic(world, slot) && world->state.counts.asleep > 0) {
        FOR_LINKS_OF(link, slot) orr_wake_island(world, link->a == slot ? link->b : link->a, 0.0f);
    }
    orr_journal_body(world, slot);
    world->state.sleep[slot].sleep_time = 0.0f;
    world->state.sleep[slot].speedup_time = 0.0f;
}

void orr_wake_all(orr_world *world) {
    for (uint32_t slot = 1; slot < world->state.slot_count && world->state.counts.asleep > 0; slot++)
        orr_wake_island(world, slot, 0.0f);
    world->state.timing.time_since_wake = 0.0f;
}

orr_status orr_world_wake(orr_world *world) {
    ORR_TRY(orr_begin_change(world));
    orr_wake_all(world);
    return orr_end_change(world);
}

void orr_wake_contacts(orr_world *world, const orr_contacts *contacts) {
    for (uint32_t i = 0; i < contacts->count; i++) {
        orr_wake_island(world, contacts->at[i].a, ORR_TIME_TO_SLEEP);
        orr_wake_island(world, contacts->at[i].b, ORR_TIME_TO_SLEEP);
    }
}
