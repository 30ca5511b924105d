#include "replication/teleports.h"

#include <stdlib.h>

bool proto_teleports_note(proto_teleports *self, orr_body_id id) {
    uint64_t *latest = sim_map_find(&self->latest, id, NULL, NULL);
    if (!latest) {
        latest = sim_map_reserve(&self->latest) ? malloc(sizeof *latest) : NULL;
        if (!latest) return false;
        sim_map_insert(&self->latest, id, latest);
    }
    *latest = ++self->count;
    return true;
}

void proto_teleports_forget(proto_teleports *self, orr_body_id id) {
    uint64_t *latest = sim_map_find(&self->latest, id, NULL, NULL);
    if (!latest) return;
    sim_map_remove(&self->latest, id, latest);
    free(latest);
}

void proto_teleports_forget_all(proto_teleports *self) {
    sim_map_free_items(&self->latest);
}

bool proto_teleports_since(const proto_teleports *self, orr_body_id id, uint64_t seen) {
    const uint64_t *latest = sim_map_find(&self->latest, id, NULL, NULL);
    return latest && *latest > seen;
}
