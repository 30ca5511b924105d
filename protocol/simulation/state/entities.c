// Keeps the metadata consistent with the engine's bodies, links and grabs, and tells the observers what has changed.
#include "simulation/state/state.h"

#include <assert.h>
#include <inttypes.h>

// ---- Metadata

static size_t charge_to(const sim_budget *account, const sim_metadata_entry *entry) {
    return entry && entry->metadata.account == account ? sim_metadata_entry_charge(entry) : 0;
}

// An account that is over its limit may still make any change that takes no more.
static bool account_allows(sim_transaction *transaction, const sim_metadata_entry *before,
                           const sim_metadata_entry *after, sim_error *error) {
    const sim_budget *account = transaction->origin.account;
    if (!account) return true;
    transaction->released += charge_to(account, before);
    const bool grows = charge_to(account, after) > charge_to(account, before);
    return !grows || account->used - transaction->released <= account->limit || sim_account_refuse(account, error);
}

bool sim_set_metadata(sim_world *world, sim_entity_kind kind, uint64_t id, const sim_metadata *given,
                      sim_error *error) {
    sim_transaction *transaction = &world->transaction;
    sim_metadata_table *table = &world->state.metadata;
    sim_budget *memory = world->config->memory;
    assert(transaction->open);
    const uint64_t namesake = given->name ? sim_metadata_find_name(table, kind, given->name) : 0;
    if (namesake != 0 && namesake != id) {
        return FAIL(error, EXISTS, "name", "%s %" PRIu64 " is already named \"%.64s\"; choose another name",
                    sim_entity_names[kind], namesake, given->name);
    }
    transaction->changed = transaction->changed_entities = true;
    const sim_metadata held = sim_metadata_of(table, kind, id);
    if (sim_metadata_is_equal(&held, given)) return true;

    if (!ARRAY_RESERVE(&transaction->undo, 1)) return FAIL_FOR_MEMORY(error);
    sim_metadata_entry *after = NULL;
    if (!sim_metadata_is_blank(given)) {
        after = sim_metadata_reserve(table, kind, memory) ? sim_metadata_entry_create(memory, kind, id, given) : NULL;
        if (!after) return FAIL_FOR_MEMORY(error);
    }
    sim_metadata_entry *before = sim_metadata_detach(table, kind, id);
    world->digest.valid = false;
    transaction->undo.items[transaction->undo.count++] = (sim_undo_entry){kind, id, before};
    if (after) sim_metadata_attach(table, after);
    if (after && given->owner != 0 && given->owner != held.owner) {
        sim_owners_note(&world->owners, table, after);
        transaction->gave_owner = true;
    }
    return account_allows(transaction, before, after, error);
}

// ---- Removals

static bool forget(sim_world *world, sim_entity_kind kind, uint64_t id, sim_error *error) {
    NOTIFY(entity_changed, world, kind, id, CHANGE_PROPERTIES);
    return sim_set_metadata(world, kind, id, &(sim_metadata){0}, error);
}

// Gives ENTITY_KINDS for an event that is not a removal.
static sim_entity_kind removed_by(const orr_event *event) {
    switch (event->kind) {
    case ORR_EVENT_BODY_REMOVED: return BODY;
    case ORR_EVENT_LINK_REMOVED: return LINK;
    case ORR_EVENT_GRAB_REMOVED: return GRAB;
    default: return ENTITY_KINDS;
    }
}

bool sim_engine_edited(sim_world *world, orr_status status, sim_error *error) {
    if (!sim_engine_agreed(world, status, error)) return false;
    world->transaction.changed = world->transaction.changed_entities = true;
    uint32_t count = 0;
    const orr_event *events = orr_world_events(world->state.engine, &count);
    for (uint32_t i = 0; i < count; i++) {
        const sim_entity_kind kind = removed_by(&events[i]);
        if (kind != ENTITY_KINDS && !forget(world, kind, events[i].id, error)) return false;
    }
    return true;
}

void sim_forget_removed(sim_world *world) {
    uint32_t count = 0;
    const orr_event *events = orr_world_events(world->state.engine, &count);
    for (uint32_t i = 0; i < count; i++) {
        const sim_entity_kind kind = removed_by(&events[i]);
        if (kind == ENTITY_KINDS) continue;
        NOTIFY(entity_changed, world, kind, events[i].id, CHANGE_PROPERTIES);
        sim_metadata_entry *lost = sim_metadata_detach(&world->state.metadata, kind, events[i].id);
        world->lost_a_name |= lost && lost->metadata.name;
        sim_metadata_entry_release(world->config->memory, lost);
    }
}

bool sim_release_grab(sim_world *world, orr_grab_id id, const orr_vec2 *vel, sim_error *error) {
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_grab_release(world->state.engine, id, vel));
    return sim_engine_edited(world, status, error) && forget(world, GRAB, id, error);
}

bool sim_remove_entity(sim_world *world, sim_entity_kind kind, uint64_t id, sim_error *error) {
    assert(kind != GRAB);
    orr_world *engine = world->state.engine;
    orr_status status;
    ORR_WITH_ROOM(status, engine, kind == BODY ? orr_body_remove(engine, id) : orr_link_remove(engine, id));
    return sim_engine_edited(world, status, error) && forget(world, kind, id, error);
}
