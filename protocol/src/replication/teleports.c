#include "replication/teleports.h"

#include <stdlib.h>

bool jumps_note(jumps *self, orr_body_id id) {
    uint64_t *latest = table_find(&self->latest, id, NULL, NULL);
    if (!latest) {
        latest = table_reserve(&self->latest) ? malloc(sizeof *latest) : NULL;
        if (!latest) return false;
        table_insert(&self->latest, id, latest);
    }
    *latest = ++self->count;
    return true;
}

void jumps_forget(jumps *self, orr_body_id id) {
    uint64_t *latest = table_find(&self->latest, id, NULL, NULL);
    if (!latest) return;
    table_remove(&self->latest, id, latest);
    free(latest);
}

void jumps_forget_all(jumps *self) {
    table_free_items(&self->latest);
}

bool jumps_since(const jumps *self, orr_body_id id, uint64_t seen) {
    const uint64_t *latest = table_find(&self->latest, id, NULL, NULL);
    return latest && *latest > seen;
}
