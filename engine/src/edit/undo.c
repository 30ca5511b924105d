// Groups of edits that can be taken back. world/undo_journal.c records them.
#include "world/attachments.h"
#include "world/body.h"
#include "world/character.h"
#include "world/geometry_store.h"
#include "world/input_checks.h"

orr_status orr_world_begin(orr_world *world) {
    ORR_TRY(orr_begin_change(world));
    orr_journal *journal = &world->journal;
    if (journal->open) return ORR_CONFLICT;
    journal->open = true;
    journal->settings = world->state.settings;
    journal->progress = world->state.progress;
    journal->timing = world->state.timing;
    journal->counts = world->state.counts;
    journal->slot_count = world->state.slot_count;
    journal->link_count = world->state.links.count;
    journal->grab_count = world->state.grabs.count;
    journal->woken_count = 0;
    return ORR_OK;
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
        orr_link *link = &world->state.links.at[index];
        link->def = entry->link.def;
        link->gone = entry->link.gone;
        link->turns = entry->link.turns;
        link->memory = entry->link.memory;
        link->place = link->joint_place = 0;
        orr_note_links_changed(world);
    }
    if (entry->kind == UNDO_GRAB) {
        world->state.grabs.at[index].def = entry->grab.def;
        world->state.grabs.at[index].gone = entry->grab.gone;
    }
    if (entry->kind == UNDO_CONTACT) world->state.contacts.at[index] = entry->contact;
    if (entry->kind == UNDO_SLEEPING_CONTACT) world->state.sleeping_contacts.at[index] = entry->contact;
    if (entry->kind != UNDO_BODY) return;
    if (entry->geometry_replaced) orr_release_geometry(world, world->state.geometry[index]);
    world->state.props[index] = entry->props;
    world->state.geometry[index] = entry->geometry;
    world->state.flags[index] = entry->flags;
    world->state.pos[index] = entry->pos;
    world->state.motion[index] = entry->motion;
    world->state.sleep[index] = entry->sleep;
    if (entry->flags & BODY_CHARACTER) {
        orr_put_character(world, &entry->character);
    } else {
        orr_erase_character(world, world->state.id[index]);
    }
    orr_update_derived(world, index);
}

static void put_island_back(orr_world *world, uint32_t first) {
    uint32_t slot = first;
    do {
        world->state.flags[slot] |= ORR_BODY_ASLEEP;
        slot = world->state.sleep[slot].next;
    } while (slot != first);
}

orr_status orr_world_undo(orr_world *world) {
    ORR_TRY(close_journal(world));
    orr_journal *journal = &world->journal;
    const orr_settings undone = world->state.settings;
    world->state.settings = journal->settings;
    world->state.progress = journal->progress;
    world->state.timing = journal->timing;
    world->state.counts = journal->counts;
    while (journal->entries.count > 0) undo_entry(world, &journal->entries.at[--journal->entries.count]);
    for (uint32_t i = 0; i < journal->woken_count; i++) put_island_back(world, journal->woken[i]);
    orr_detach_links(world, journal->link_count);
    orr_detach_grabs(world, journal->grab_count);
    while (world->state.slot_count > journal->slot_count) {
        orr_bvh_pop(&world->bvh, --world->state.slot_count);
        orr_erase_character(world, world->state.id[world->state.slot_count]);
        orr_release_geometry(world, world->state.geometry[world->state.slot_count]);
    }
    world->state.links.count = journal->link_count;
    world->state.grabs.count = journal->grab_count;

    const orr_settings *settings = &world->state.settings;
    if (undone.air_drag != settings->air_drag || !vec_is_zero(vec_sub(undone.gravity, settings->gravity))) {
        for (uint32_t slot = 1; slot < world->state.slot_count; slot++) orr_update_derived(world, slot);
    }
    world->awake_set.stale = true; // The bodies that were undone are still listed as changed.
    return orr_end_change(world);
}
