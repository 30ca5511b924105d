#include "hub/orphans.h"

#include "hub/hub.h"
#include "hub/session.h"

#include <stdlib.h>

/// The holdings to empty, by the kind of thing.
typedef struct departed {
    sim_pointer_array holdings[ENTITY_KINDS];
} departed;

// A grab ends as soon as its client has no more to send, and a temporary body when the client has gone.
static bool find_departed(const proto_world *world, departed *found) {
    size_t cursor = 0;
    for (sim_owned *each; (each = sim_map_next(&world->owners.by_client, &cursor));) {
        const proto_session *owner = proto_hub_find_session(world->hub, each->client);
        if ((!owner || owner->finished) && !ARRAY_APPEND(&found->holdings[GRAB], each)) return false;
        if (!owner && !ARRAY_APPEND(&found->holdings[BODY], each)) return false;
    }
    return true;
}

static bool list_orphans(proto_world *world, const sim_pointer_array *holdings, sim_entity_kind kind,
                         sim_id_array *ids) {
    for (size_t i = 0; i < holdings->count; i++) {
        sim_owned *held = holdings->items[i];
        sim_owners_prune(&world->owners, &world->state.metadata, held, kind);
        for (size_t j = 0; j < held->ids[kind].count; j++) {
            if (!ARRAY_APPEND(ids, held->ids[kind].items[j])) return false;
        }
    }
    if (ids->count > 1) qsort(ids->items, ids->count, sizeof *ids->items, sim_compare_ids);
    return true;
}

// `batch` gets the commands that would do the same.
static bool remove_kind(proto_world *world, const departed *found, sim_entity_kind kind, proto_json *batch,
                        sim_error *error) {
    sim_id_array ids = {0};
    bool ok = list_orphans(world, &found->holdings[kind], kind, &ids);
    for (size_t i = 0; ok && i < ids.count; i++) {
        ok = sim_edit_remove(world, kind, ids.items[i], error);
        proto_json_begin_object(batch, NULL);
        proto_json_text(batch, "cmd", kind == GRAB ? "release" : "remove");
        proto_json_integer(batch, sim_entity_names[kind], ids.items[i]);
        proto_json_end_object(batch);
    }
    free(ids.items);
    return ok;
}

static bool remove_all(proto_world *world, const departed *found, proto_json *batch, sim_error *error) {
    proto_json_begin_object(batch, NULL);
    proto_json_text(batch, "cmd", "batch");
    proto_json_begin_list(batch, "commands");
    const bool ok = remove_kind(world, found, GRAB, batch, error) && remove_kind(world, found, BODY, batch, error);
    proto_json_append(batch, "]}", sizeof "]}");
    return ok && !batch->failed;
}

static bool remove_and_log(proto_world *world, const departed *found) {
    sim_error error;
    if (!sim_edit_begin(world, &error)) return false;
    proto_json batch = {0};
    hub_unlock(world->hub);
    const bool removed = remove_all(world, found, &batch, &error);
    hub_lock(world->hub);
    if (removed && sim_edit_has_effect(world)) {
        proto_log_note_command(world, batch.bytes);
        sim_history_note_edit(world, (sim_actor){0}, batch.bytes);
    }
    free(batch.bytes);
    return sim_edit_end(world, removed);
}

void proto_orphans_remove(proto_world *world) {
    world->has_orphans = false; // A client that leaves while this runs sets it again.
    proto_clock_catch_up(world);
    hub_unlock(world->hub);
    const bool indexed = sim_owners_refresh(&world->owners, &world->state.metadata);
    hub_lock(world->hub);

    departed found = {0};
    const sim_pointer_array *gone = &found.holdings[BODY];
    const bool removed = indexed && find_departed(world, &found) && remove_and_log(world, &found);
    for (size_t i = 0; removed && i < gone->count; i++) sim_owners_drop(&world->owners, gone->items[i]);
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) free(found.holdings[kind].items);
    world->has_orphans |= !removed;
}

bool proto_orphans_release_all_grabs(sim_state *state, sim_budget *memory) {
    for (orr_grab_id id = 0; (id = orr_grab_next(state->engine, id)) != 0;) {
        if (sim_metadata_of(&state->metadata, GRAB, id).owner == 0) continue;
        orr_status status;
        ORR_WITH_ROOM(status, state->engine, orr_grab_release(state->engine, id, NULL));
        if (status != ORR_OK) return false;
        sim_metadata_entry_release(memory, sim_metadata_detach(&state->metadata, GRAB, id));
    }
    return true;
}
