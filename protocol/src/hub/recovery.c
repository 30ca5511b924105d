#include "hub/recovery.h"

#include "hub/hub.h"

#include <string.h>

enum { RUNNING_MAX = 4 }; // Each holds a parsed checkpoint, which is several times the size of its world.

bool proto_hub_expect(proto_hub *hub, const char *name) {
    proto_world *world = proto_hub_find_world(hub, name);
    if (!world) {
        hub->runtime.memory.overdrafts++;
        world = proto_hub_reserve_world(hub, name);
        hub->runtime.memory.overdrafts--;
        if (!world) return false;
        world->claim.held = false;
        hub->claims--;
    }
    proto_clock_cancel(world);
    proto_world_set_registered(world, false);
    world->stored = true;
    hub->recovery.left++;
    proto_queue_join(&hub->recovery.stored, &world->claim.place);
    return true;
}

bool proto_recovery_is_due(const recovery_state *self) {
    return self->stored.first && self->running < RUNNING_MAX;
}

void proto_recovery_end(proto_hub *hub) {
    sim_map shared = hub->recovery.metadata;
    hub->recovery.metadata = (sim_map){0};
    hub_unlock(hub);
    size_t cursor = 0;
    for (sim_metadata_entry *each; (each = sim_map_next(&shared, &cursor));)
        sim_metadata_entry_release(&hub->runtime.memory, each);
    sim_map_free(&shared);
    hub_lock(hub);
}

void proto_recovery_run(proto_world *world) {
    proto_hub *hub = world->hub;
    recovery_state *self = &hub->recovery;
    self->running++;
    hub->runtime.sink.recover(hub->runtime.sink.context, world->sim.name);
    self->running--;

    proto_world_set_registered(world, !world->stored || strcmp(world->sim.name, MAIN_WORLD) == 0);
    world->stored = false;
    world->used_ns = hub->now_ns;
    world->log.wants_flush = true;
    if (--self->left > 0) return;
    proto_recovery_end(hub);
    proto_queue_move_all(&self->sessions, &hub->ready);
}

// The pool is the hub's, so the lock is held, but is offered to others after each entry.
static void share_metadata(proto_hub *hub, sim_metadata_table *all) {
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        size_t cursor = 0;
        for (sim_metadata_entry *each; (each = sim_map_next(&all->by_id[kind], &cursor));) {
            sim_metadata_intern(all, each, &hub->recovery.metadata, &hub->runtime.memory);
            hub_unlock(hub);
            hub_lock(hub);
        }
    }
}

// All its clients have gone, and so settling it removes their grabs and temporary bodies.
void proto_recovery_install(proto_world *world, proto_world *replayed) {
    share_metadata(world->hub, &replayed->sim.state.metadata);
    share_metadata(world->hub, &replayed->sim.mark->metadata);
    proto_world_take_over(world, replayed, false);
    world->sim.epoch = replayed->sim.epoch + 1;
    world->stored = false;
}
