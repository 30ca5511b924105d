#include "orphans.h"

#include "hub.h"
#include "session.h"

#include <stdlib.h>

typedef LIST_OF(uint64_t) id_list;

static bool is_orphan(const world *home, const label *each) {
    if (each->traits.owner == 0) return false;
    const proto_session *owner = hub_find_session(home->hub, each->traits.owner);
    return !owner || (each->kind == GRAB && owner->finished);
}

static bool find_orphans(const world *home, thing kind, id_list *ids) {
    size_t cursor = 0;
    for (const label *each; (each = table_next(&home->state.labels.by_id[kind], &cursor));) {
        if (is_orphan(home, each) && !LIST_APPEND(ids, each->id)) return false;
    }
    if (ids->count > 1) qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
    return true;
}

// `batch` gets the commands that would do the same.
static bool remove_kind(world *home, thing kind, json_out *batch, fault *why) {
    id_list ids = {0};
    bool ok = find_orphans(home, kind, &ids);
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

static bool remove_all(world *home, json_out *batch, fault *why) {
    json_begin_object(batch, NULL);
    json_text(batch, "cmd", "batch");
    json_begin_list(batch, "commands");
    const bool ok = remove_kind(home, GRAB, batch, why) && remove_kind(home, BODY, batch, why);
    json_append(batch, "]}", sizeof "]}");
    return ok && !batch->failed;
}

void orphans_remove(world *home) {
    fault why;
    pace_catch_up(home);
    if (!edit_begin(home, &why)) return;
    json_out batch = {0};
    const bool removed = remove_all(home, &batch, &why);
    if (removed && edit_has_effect(home)) {
        chronicle_note_command(home, batch.bytes);
        history_note_edit(home, (sender){0}, batch.bytes);
    }
    free(batch.bytes);
    home->has_orphans = !edit_end(home, removed);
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
