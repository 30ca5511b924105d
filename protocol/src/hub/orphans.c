#include "hub/orphans.h"

#include "hub/hub.h"
#include "hub/session.h"

#include <stdlib.h>

/// The holdings to empty, by the kind of thing.
typedef struct departed {
    pointer_list holdings[THING_KINDS];
} departed;

// A grab ends as soon as its client has no more to send, and a temporary body when the client has gone.
static bool find_departed(const world *home, departed *found) {
    size_t cursor = 0;
    for (holding *each; (each = table_next(&home->owners.by_client, &cursor));) {
        const proto_session *owner = hub_find_session(home->hub, each->client);
        if ((!owner || owner->finished) && !LIST_APPEND(&found->holdings[GRAB], each)) return false;
        if (!owner && !LIST_APPEND(&found->holdings[BODY], each)) return false;
    }
    return true;
}

static bool list_orphans(world *home, const pointer_list *holdings, thing kind, id_list *ids) {
    for (size_t i = 0; i < holdings->count; i++) {
        holding *held = holdings->items[i];
        owners_prune(&home->owners, &home->state.labels, held, kind);
        for (size_t j = 0; j < held->ids[kind].count; j++) {
            if (!LIST_APPEND(ids, held->ids[kind].items[j])) return false;
        }
    }
    if (ids->count > 1) qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
    return true;
}

// `batch` gets the commands that would do the same.
static bool remove_kind(world *home, const departed *found, thing kind, json_out *batch, fault *why) {
    id_list ids = {0};
    bool ok = list_orphans(home, &found->holdings[kind], kind, &ids);
    for (size_t i = 0; ok && i < ids.count; i++) {
        ok = edit_remove(home, kind, ids.items[i], why);
        json_begin_object(batch, NULL);
        json_text(batch, "cmd", kind == GRAB ? "release" : "remove");
        json_integer(batch, thing_names[kind], ids.items[i]);
        json_end_object(batch);
    }
    free(ids.items);
    return ok;
}

static bool remove_all(world *home, const departed *found, json_out *batch, fault *why) {
    json_begin_object(batch, NULL);
    json_text(batch, "cmd", "batch");
    json_begin_list(batch, "commands");
    const bool ok = remove_kind(home, found, GRAB, batch, why) && remove_kind(home, found, BODY, batch, why);
    json_append(batch, "]}", sizeof "]}");
    return ok && !batch->failed;
}

static bool remove_and_log(world *home, const departed *found) {
    fault why;
    if (!edit_begin(home, &why)) return false;
    json_out batch = {0};
    hub_unlock(home->hub);
    const bool removed = remove_all(home, found, &batch, &why);
    hub_lock(home->hub);
    if (removed && edit_has_effect(home)) {
        chronicle_note_command(home, batch.bytes);
        history_note_edit(home, (sender){0}, batch.bytes);
    }
    free(batch.bytes);
    return edit_end(home, removed);
}

void orphans_remove(world *home) {
    home->has_orphans = false; // A client that leaves while this runs sets it again.
    pace_catch_up(home);
    hub_unlock(home->hub);
    const bool indexed = owners_refresh(&home->owners, &home->state.labels);
    hub_lock(home->hub);

    departed found = {0};
    const pointer_list *gone = &found.holdings[BODY];
    const bool removed = indexed && find_departed(home, &found) && remove_and_log(home, &found);
    for (size_t i = 0; removed && i < gone->count; i++) owners_drop(&home->owners, gone->items[i]);
    for (thing kind = 0; kind < THING_KINDS; kind++) free(found.holdings[kind].items);
    home->has_orphans |= !removed;
}

bool orphans_release_all_grabs(world_state *state, budget *memory) {
    for (orr_grab_id id = 0; (id = orr_grab_next(state->engine, id)) != 0;) {
        if (labels_traits(&state->labels, GRAB, id).owner == 0) continue;
        orr_status status;
        ORR_WITH_ROOM(status, state->engine, orr_grab_release(state->engine, id, NULL));
        if (status != ORR_OK) return false;
        label_release(memory, labels_detach(&state->labels, GRAB, id));
    }
    return true;
}
