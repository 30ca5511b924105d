#include "edit/edit.h"

void orr_wake_island(orr_world *world, uint32_t slot, float still) {
    if (!orr_is_asleep(world, slot)) return;
    if (world->journal.open) world->scratch[world->journal.islands_woken++] = slot;
    for (; orr_is_asleep(world, slot); slot = world->rest[slot].next) {
        world->flags[slot] &= ~(uint32_t)ORR_BODY_ASLEEP;
        world->rest[slot].still = still;
        world->tally.awake++;
        world->tally.asleep--;
        orr_note_body_changed(world, slot);
    }
}

typedef struct alarm {
    orr_world *world;
    orr_box box;
    float still;
} alarm;

static void wake_if_within(void *context, uint32_t slot) {
    const alarm *call = context;
    if (box_meets(call->box, call->world->box[slot])) orr_wake_island(call->world, slot, call->still);
}

void orr_wake_within(orr_world *world, orr_box box, float still) {
    orr_tree_visit(&world->tree, box, wake_if_within, &(alarm){world, box, still});
}

void orr_wake_around(orr_world *world, uint32_t slot) {
    const bool solid = !(world->flags[slot] & (BODY_SENSOR | BODY_PARTICLE));
    if (orr_is_dynamic(world, slot) || !solid || world->tally.asleep == 0) return;
    const orr_figure figure = orr_figure_of(world, slot);
    orr_ready_tree(world);
    orr_wake_within(world, box_grown(orr_figure_box(&figure), 0.02f), 0.0f);
}

void orr_disturb(orr_world *world, uint32_t slot) {
    orr_wake_island(world, slot, 0.0f);
    orr_wake_around(world, slot);
    if (!orr_is_dynamic(world, slot) && world->tally.asleep > 0) {
        FOR_LINKS_OF(link, slot) orr_wake_island(world, link->a == slot ? link->b : link->a, 0.0f);
    }
    orr_journal_body(world, slot);
    world->rest[slot].still = 0.0f;
    world->rest[slot].gaining = 0.0f;
}

void orr_wake_all(orr_world *world) {
    for (uint32_t slot = 1; slot < world->slot_count && world->tally.asleep > 0; slot++)
        orr_wake_island(world, slot, 0.0f);
    world->tally.calm = 0.0f;
}

orr_status orr_world_wake(orr_world *world) {
    ORR_TRY(orr_begin_change(world));
    orr_wake_all(world);
    return orr_end_change(world);
}
