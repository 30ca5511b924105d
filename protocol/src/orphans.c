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

static bool remove_kind(world *home, thing kind, fault *why) {
    id_list ids = {0};
    bool ok = find_orphans(home, kind, &ids);
    for (size_t i = 0; ok && i < ids.count; i++) ok = edit_remove(home, kind, ids.items[i], why);
    free(ids.items);
    return ok;
}

void orphans_remove(world *home) {
    fault why;
    pace_catch_up(home);
    if (!edit_begin(home, &why)) return;
    home->has_orphans = !edit_end(home, remove_kind(home, GRAB, &why) && remove_kind(home, BODY, &why));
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
