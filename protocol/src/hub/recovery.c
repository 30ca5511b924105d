#include "hub/recovery.h"

#include "hub/hub.h"

#include <string.h>

enum { RUNNING_MAX = 4 }; // Each holds a parsed checkpoint, which is several times the size of its world.

bool proto_hub_expect(proto_hub *hub, const char *name) {
    world *home = hub_find_world(hub, name);
    if (!home) {
        hub->memory.overdrafts++;
        home = hub_reserve_world(hub, name);
        hub->memory.overdrafts--;
        if (!home) return false;
        home->claim.held = false;
        hub->claims--;
    }
    pace_cancel(home);
    home->listed = false;
    home->stored = true;
    hub->recovery.left++;
    waiting_join(&hub->recovery.stored, &home->claim.place);
    return true;
}

bool recovery_is_due(const recovery *self) {
    return self->stored.first && self->running < RUNNING_MAX;
}

void recovery_end(proto_hub *hub) {
    table shared = hub->recovery.labels;
    hub->recovery.labels = (table){0};
    hub_unlock(hub);
    size_t cursor = 0;
    for (label *each; (each = table_next(&shared, &cursor));) label_release(&hub->memory, each);
    table_free(&shared);
    hub_lock(hub);
}

void recovery_run(world *home) {
    proto_hub *hub = home->hub;
    recovery *self = &hub->recovery;
    self->running++;
    hub->scribe.recover(hub->scribe.context, home->name);
    self->running--;

    home->listed = !home->stored || strcmp(home->name, MAIN_WORLD) == 0;
    home->stored = false;
    home->used_ns = hub->now_ns;
    home->chronicle.wants_flush = true;
    if (--self->left > 0) return;
    recovery_end(hub);
    waiting_move_all(&self->sessions, &hub->ready);
}

// The table is the hub's, so the lock is held, but is offered to others after each label.
static void share_labels(proto_hub *hub, labels *all) {
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        size_t cursor = 0;
        for (label *each; (each = table_next(&all->by_id[kind], &cursor));) {
            labels_intern(all, each, &hub->recovery.labels, &hub->memory);
            hub_unlock(hub);
            hub_lock(hub);
        }
    }
}

// All its clients have gone, and so the next world_settle removes their grabs and temporary bodies.
void recovery_install(world *home, world *replayed) {
    share_labels(home->hub, &replayed->state.labels);
    share_labels(home->hub, &replayed->mark->labels);
    world_take_over(home, replayed);
    home->epoch = replayed->epoch + 1;
    home->stored = false;
}
