// Removes the grabs and temporary bodies whose clients have left.
#include "hub/hub.h"
#include "hub/session.h"
#include "hub/settle.h"

#include <stdlib.h>

/// These are the owners that have left, by the kind of entity that goes with them.
typedef struct departed {
    sim_pointer_array owners[ENTITY_KINDS];
} departed;

// A grab ends as soon as its client has no more to send, and a temporary body when the client has gone.
static bool find_departed(const proto_world *world, departed *found) {
    size_t cursor = 0;
    for (sim_owned *each; (each = sim_map_next(&world->sim.owners.by_client, &cursor));) {
        const proto_session *owner = proto_hub_find_session(world->hub, each->client);
        if ((!owner || owner->finished) && !ARRAY_APPEND(&found->owners[GRAB], each)) return false;
        if (!owner && !ARRAY_APPEND(&found->owners[BODY], each)) return false;
    }
    return true;
}

static bool list_orphans(proto_world *world, const sim_pointer_array *owners, sim_entity_kind kind, sim_id_array *ids) {
    for (size_t i = 0; i < owners->count; i++) {
        sim_owned *held = owners->items[i];
        sim_owners_prune(&world->sim.owners, &world->sim.state.metadata, held, kind);
        for (size_t j = 0; j < held->ids[kind].count; j++) {
            if (!ARRAY_APPEND(ids, held->ids[kind].items[j])) return false;
        }
    }
    if (ids->count > 1) qsort(ids->items, ids->count, sizeof *ids->items, sim_compare_ids);
    return true;
}

static bool remove_orphan(sim_world *sim, sim_entity_kind kind, uint64_t id, sim_error *error) {
    sim_edit_buffer buffer;
    const sim_edit edit = sim_edit_new(kind == GRAB ? &sim_release : &sim_remove, &buffer);
    sim_ref *ref =
        kind == GRAB ? &((sim_release_args *)edit.values.data)->grab : &((sim_subject *)edit.values.data)->body;
    GIVE(edit.values, *ref, ((sim_ref){.id = id}));
    return sim_apply(sim, &edit, error);
}

static bool remove_kind(proto_world *world, const departed *found, sim_entity_kind kind, sim_error *error) {
    sim_id_array ids = {0};
    bool ok = list_orphans(world, &found->owners[kind], kind, &ids);
    for (size_t i = 0; ok && i < ids.count; i++) ok = remove_orphan(&world->sim, kind, ids.items[i], error);
    free(ids.items);
    return ok;
}

static bool remove_all(proto_world *world, const departed *found) {
    sim_error error;
    hub_unlock(world->hub);
    const bool removed =
        sim_begin(&world->sim, &(sim_origin){0}, &error) &&
        sim_end(&world->sim, remove_kind(world, found, GRAB, &error) && remove_kind(world, found, BODY, &error),
                &error);
    hub_lock(world->hub);
    return removed;
}

void proto_orphans_remove(proto_world *world) {
    world->has_orphans = false; // A client that leaves while this runs sets it again.
    proto_clock_catch_up(world);
    hub_unlock(world->hub);
    const bool indexed = sim_owners_refresh(&world->sim.owners, &world->sim.state.metadata);
    hub_lock(world->hub);

    departed found = {0};
    const sim_pointer_array *gone = &found.owners[BODY];
    const bool removed = indexed && find_departed(world, &found) && remove_all(world, &found);
    for (size_t i = 0; removed && i < gone->count; i++) sim_owners_drop(&world->sim.owners, gone->items[i]);
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) free(found.owners[kind].items);
    world->has_orphans |= !removed;
}
