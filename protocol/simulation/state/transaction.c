#include "simulation/state/transaction.h"

#include "hub/hub.h"
#include "hub/world.h"

#include <inttypes.h>
#include <stdlib.h>

enum { IDLE_ENTRIES_MAX = 16 };

bool sim_engine_agreed(const proto_world *world, orr_status status, sim_error *error) {
    if (status == ORR_OK) return true;
    if (status == ORR_NO_MEMORY) return FAIL_FOR_MEMORY(error);
    if (status != ORR_BAD_VALUE) {
        return FAIL(error, status == ORR_NOT_FOUND ? NOT_FOUND : CONFLICT, NULL, "%s", orr_status_text(status));
    }
    const orr_refusal refusal = orr_world_refusal(world->state.engine);
    return FAIL(error, BAD_VALUE, refusal.field, "%s %s", refusal.field, refusal.reason);
}

bool sim_edit_begin(proto_world *world, sim_error *error) {
    world->transaction.changed = world->transaction.gave_owner = world->owners.pruned = false;
    sim_edit_bind_account(world, NULL);
    world->transaction.change_count = world->publisher.changes.count;
    world->transaction.paused = world->paused;
    world->transaction.history = world->history.seconds;
    world->transaction.settings_changed = world->publisher.settings_changed;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_world_begin(world->state.engine));
    return sim_engine_agreed(world, status, error);
}

void sim_edit_bind_account(proto_world *world, sim_budget *account) {
    world->transaction.account = account;
    world->transaction.released = 0;
}

bool sim_edit_has_effect(const proto_world *world) {
    const sim_transaction *self = &world->transaction;
    return self->changed || self->paused != world->paused || self->history != world->history.seconds;
}

static void commit(proto_world *world) {
    orr_world_commit(world->state.engine);
    for (size_t i = 0; i < world->transaction.entries.count; i++) {
        sim_metadata_entry_release(&world->hub->memory, world->transaction.entries.items[i].before);
    }
    if (world->transaction.changed) world->publisher.revision++;
}

static void undo(proto_world *world) {
    orr_world_undo(world->state.engine);
    for (size_t i = world->transaction.entries.count; i-- > 0;) {
        const journal_entry *entry = &world->transaction.entries.items[i];
        sim_metadata_entry_release(&world->hub->memory,
                                   sim_metadata_detach(&world->state.metadata, entry->kind, entry->id));
        if (entry->before) sim_metadata_attach(&world->state.metadata, entry->before);
    }
    world->publisher.changes.count = world->transaction.change_count;
    world->publisher.settings_changed = world->transaction.settings_changed;
    world->paused = world->transaction.paused;
    world->history.seconds = world->transaction.history;
    world->owners.stale |= world->owners.pruned;
}

bool sim_edit_end(proto_world *world, bool keep) {
    hub_unlock(world->hub);
    if (keep) {
        commit(world);
    } else {
        undo(world);
    }
    world->transaction.entries.count = 0;
    if (world->transaction.entries.capacity > IDLE_ENTRIES_MAX) {
        free(world->transaction.entries.items);
        world->transaction = (sim_transaction){0};
    }
    hub_lock(world->hub);
    return keep;
}

static size_t charge_to(const sim_budget *account, const sim_metadata_entry *charged) {
    return charged && charged->metadata.account == account ? sim_metadata_entry_charge(charged) : 0;
}

static bool account_allows(sim_transaction *self, const sim_metadata_entry *before, const sim_metadata_entry *after,
                           sim_error *error) {
    const sim_budget *account = self->account;
    if (!account) return true;
    self->released += charge_to(account, before);
    const bool grows = charge_to(account, after) > charge_to(account, before);
    return !grows || account->used - self->released <= account->limit || sim_account_refuse(account, error);
}

bool sim_edit_set_traits(proto_world *world, sim_entity_kind kind, uint64_t id, const sim_metadata *given,
                         sim_error *error) {
    sim_metadata_table *all = &world->state.metadata;
    const uint64_t namesake = given->name ? sim_metadata_find_name(all, kind, given->name) : 0;
    if (namesake != 0 && namesake != id) {
        return FAIL(error, EXISTS, "name", "%s %" PRIu64 " is already named \"%.64s\"; choose another name",
                    sim_entity_names[kind], namesake, given->name);
    }
    world->transaction.changed = true;
    const sim_metadata held = sim_metadata_of(all, kind, id);
    if (sim_metadata_is_equal(&held, given)) return true;
    if (!ARRAY_RESERVE(&world->transaction.entries, 1)) return FAIL_FOR_MEMORY(error);
    sim_metadata_entry *after = NULL;
    if (!sim_metadata_is_blank(given)) {
        after = sim_metadata_reserve(all, kind, &world->hub->memory)
                    ? sim_metadata_entry_create(&world->hub->memory, kind, id, given)
                    : NULL;
        if (!after) return FAIL_FOR_MEMORY(error);
    }
    sim_metadata_entry *before = sim_metadata_detach(all, kind, id);
    if (after) sim_metadata_attach(all, after);
    if (after && after->metadata.owner != 0 && (!before || before->metadata.owner != after->metadata.owner)) {
        sim_owners_note(&world->owners, all, after);
        world->transaction.gave_owner = true;
    }
    if (before || after)
        world->transaction.entries.items[world->transaction.entries.count++] = (journal_entry){kind, id, before};
    return account_allows(&world->transaction, before, after, error);
}

static bool forget(proto_world *world, sim_entity_kind kind, uint64_t id, sim_error *error) {
    proto_publisher_note(world, kind, id, CHANGE_PROPERTIES);
    return sim_edit_set_traits(world, kind, id, &(sim_metadata){0}, error);
}

// THING_KINDS for an event that tells of no removal.
static sim_entity_kind removed_by(const orr_event *event) {
    switch (event->kind) {
    case ORR_EVENT_BODY_REMOVED: return BODY;
    case ORR_EVENT_LINK_REMOVED: return LINK;
    case ORR_EVENT_GRAB_REMOVED: return GRAB;
    default: return ENTITY_KINDS;
    }
}

bool sim_edit_took(proto_world *world, orr_status status, sim_error *error) {
    if (!sim_engine_agreed(world, status, error)) return false;
    world->transaction.changed = true;
    uint32_t count = 0;
    const orr_event *events = orr_world_events(world->state.engine, &count);
    for (uint32_t i = 0; i < count; i++) {
        const sim_entity_kind kind = removed_by(&events[i]);
        if (kind != ENTITY_KINDS && !forget(world, kind, events[i].id, error)) return false;
    }
    return true;
}

void sim_edit_note_removals(proto_world *world) {
    uint32_t count = 0;
    const orr_event *events = orr_world_events(world->state.engine, &count);
    if (count == 0) return;
    hub_unlock(world->hub);
    for (uint32_t i = 0; i < count; i++) {
        const sim_entity_kind kind = removed_by(&events[i]);
        if (kind == ENTITY_KINDS) continue;
        proto_publisher_note(world, kind, events[i].id, CHANGE_PROPERTIES);
        sim_metadata_entry *lost = sim_metadata_detach(&world->state.metadata, kind, events[i].id);
        world->lost_a_name |= lost && lost->metadata.name;
        sim_metadata_entry_release(&world->hub->memory, lost);
    }
    hub_lock(world->hub);
}

bool sim_edit_release(proto_world *world, orr_grab_id id, const orr_vec2 *vel, sim_error *error) {
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_grab_release(world->state.engine, id, vel));
    return sim_edit_took(world, status, error) && forget(world, GRAB, id, error);
}

bool sim_edit_remove(proto_world *world, sim_entity_kind kind, uint64_t id, sim_error *error) {
    if (kind == GRAB) return sim_edit_release(world, id, NULL, error);
    orr_world *engine = world->state.engine;
    orr_status status;
    ORR_WITH_ROOM(status, engine, kind == BODY ? orr_body_remove(engine, id) : orr_link_remove(engine, id));
    return sim_edit_took(world, status, error) && forget(world, kind, id, error);
}
