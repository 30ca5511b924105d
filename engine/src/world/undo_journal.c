// Copies what an edit is about to change in place. What an edit appends is undone by restoring a count.
#include <assert.h>

#include "world/character.h"
#include "world/geometry_store.h"
#include "world/world.h"

bool orr_journal_fits(orr_world *world, uint32_t entries) {
    orr_journal *journal = &world->journal;
    return !journal->open || ORR_FITS(&world->memory, journal->entries, (uint64_t)journal->entries.count + entries);
}

static void record(orr_world *world, const orr_undo *entry) {
    assert(world->journal.entries.count < world->journal.entries.capacity);
    world->journal.entries.at[world->journal.entries.count++] = *entry;
}

void orr_journal_body(orr_world *world, uint32_t slot) {
    if (!world->journal.open) return;
    const orr_character *character = orr_character_of(world, slot);
    record(world, &(orr_undo){.kind = UNDO_BODY,
                              .index = slot,
                              .props = world->state.props[slot],
                              .geometry = world->state.geometry[slot],
                              .flags = world->state.flags[slot],
                              .pos = world->state.pos[slot],
                              .motion = world->state.motion[slot],
                              .sleep = world->state.sleep[slot],
                              .character = character ? *character : (orr_character){0}});
}

void orr_journal_link(orr_world *world, const orr_link *link) {
    if (!world->journal.open) return;
    record(world, &(orr_undo){.kind = UNDO_LINK, .index = (uint32_t)(link - world->state.links.at), .link = *link});
}

void orr_journal_grab(orr_world *world, const orr_grab *grab) {
    if (!world->journal.open) return;
    record(world, &(orr_undo){.kind = UNDO_GRAB, .index = (uint32_t)(grab - world->state.grabs.at), .grab = *grab});
}

void orr_journal_contact(orr_world *world, bool sleeping, uint32_t index) {
    if (!world->journal.open) return;
    const orr_contacts *list = sleeping ? &world->state.sleeping_contacts : &world->state.contacts;
    record(world, &(orr_undo){.kind = sleeping ? UNDO_SLEEPING_CONTACT : UNDO_CONTACT,
                              .index = index,
                              .contact = list->at[index]});
}

void orr_retire_geometry(orr_world *world, const orr_geometry *geometry) {
    orr_journal *journal = &world->journal;
    if (journal->open) {
        assert(journal->entries.count > 0 && journal->entries.at[journal->entries.count - 1].kind == UNDO_BODY);
        journal->entries.at[journal->entries.count - 1].geometry_replaced = true;
    } else {
        orr_release_geometry(world, geometry);
    }
}
