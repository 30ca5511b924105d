// Groups of changes that can be taken back. What is appended is undone by restoring a count; what is changed in place
// is copied here first.
#include "edit/edit.h"

orr_status orr_world_begin(orr_world *world) {
    ORR_TRY(orr_begin_change(world));
    orr_journal *journal = &world->journal;
    if (journal->open) return ORR_CONFLICT;
    journal->open = true;
    journal->scalars = world->scalars;
    journal->slot_count = world->slot_count;
    journal->link_count = world->links.count;
    journal->grab_count = world->grabs.count;
    journal->islands_woken = 0;
    return ORR_OK;
}

bool orr_journal_fits(orr_world *world, uint32_t entries) {
    orr_journal *journal = &world->journal;
    return !journal->open || ORR_FITS(world, journal->entries, (uint64_t)journal->entries.count + entries);
}

static void record(orr_world *world, const orr_undo *entry) {
    world->journal.entries.at[world->journal.entries.count++] = *entry;
}

void orr_journal_body(orr_world *world, uint32_t slot) {
    if (!world->journal.open) return;
    record(world, &(orr_undo){.kind = UNDO_BODY,
                              .index = slot,
                              .props = world->props[slot],
                              .geometry = world->geometry[slot],
                              .flags = world->flags[slot],
                              .pos = world->pos[slot],
                              .motion = world->motion[slot],
                              .sleep = world->sleep[slot]});
}

void orr_journal_link(orr_world *world, const orr_link *link) {
    if (!world->journal.open) return;
    record(world, &(orr_undo){.kind = UNDO_LINK, .index = (uint32_t)(link - world->links.at), .link = *link});
}

void orr_journal_grab(orr_world *world, const orr_grab *grab) {
    if (!world->journal.open) return;
    record(world, &(orr_undo){.kind = UNDO_GRAB, .index = (uint32_t)(grab - world->grabs.at), .grab = *grab});
}

void orr_retire_geometry(orr_world *world, const orr_geometry *geometry) {
    orr_journal *journal = &world->journal;
    if (journal->open) {
        journal->entries.at[journal->entries.count - 1].geometry_replaced = true;
    } else {
        orr_release_geometry(world, geometry);
    }
}

static orr_status close_journal(orr_world *world) {
    ORR_TRY(orr_begin_change(world));
    if (!world->journal.open) return ORR_CONFLICT;
    world->journal.open = false;
    return ORR_OK;
}

orr_status orr_world_commit(orr_world *world) {
    ORR_TRY(close_journal(world));
    while (world->journal.entries.count > 0) {
        const orr_undo *entry = &world->journal.entries.at[--world->journal.entries.count];
        if (entry->kind == UNDO_BODY && entry->geometry_replaced) orr_release_geometry(world, entry->geometry);
    }
    return ORR_OK;
}

static void undo_entry(orr_world *world, const orr_undo *entry) {
    const uint32_t index = entry->index;
    if (entry->kind == UNDO_LINK) {
        world->links.at[index].def = entry->link.def;
        world->links.at[index].gone = entry->link.gone;
    }
    if (entry->kind == UNDO_GRAB) {
        world->grabs.at[index].def = entry->grab.def;
        world->grabs.at[index].gone = entry->grab.gone;
    }
    if (entry->kind != UNDO_BODY) return;
    if (entry->geometry_replaced) orr_release_geometry(world, world->geometry[index]);
    world->props[index] = entry->props;
    world->geometry[index] = entry->geometry;
    world->flags[index] = entry->flags;
    world->pos[index] = entry->pos;
    world->motion[index] = entry->motion;
    world->sleep[index] = entry->sleep;
    orr_update_derived(world, index);
}

static void put_island_back(orr_world *world, uint32_t first) {
    uint32_t slot = first;
    do {
        world->flags[slot] |= ORR_BODY_ASLEEP;
        slot = world->sleep[slot].next;
    } while (slot != first);
}

orr_status orr_world_undo(orr_world *world) {
    ORR_TRY(close_journal(world));
    orr_journal *journal = &world->journal;
    const orr_settings undone = world->scalars.settings;
    world->scalars = journal->scalars;
    while (journal->entries.count > 0) undo_entry(world, &journal->entries.at[--journal->entries.count]);
    for (uint32_t i = 0; i < journal->islands_woken; i++) put_island_back(world, world->scratch[i]);
    orr_detach_links(world, journal->link_count);
    orr_detach_grabs(world, journal->grab_count);
    while (world->slot_count > journal->slot_count) {
        orr_bvh_pop(&world->bvh, --world->slot_count);
        orr_release_geometry(world, world->geometry[world->slot_count]);
    }
    world->links.count = journal->link_count;
    world->grabs.count = journal->grab_count;

    const orr_settings *settings = &world->scalars.settings;
    if (undone.air_drag != settings->air_drag || !vec_is_zero(vec_sub(undone.gravity, settings->gravity))) {
        for (uint32_t slot = 1; slot < world->slot_count; slot++) orr_update_derived(world, slot);
    }
    world->awake_set.stale = true; // What was undone is still listed as changed.
    return orr_end_change(world);
}
