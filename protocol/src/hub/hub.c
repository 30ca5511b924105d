#include "hub/hub.h"

#include "commands/scene_build.h"
#include "hub/session.h"
#include "hub/step_job.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TOKEN_MEMORY_SHARE = 8 };

static const char main_script[] = "{\"cmd\":\"configure\",\"bounds\":{\"min\":[-8,0],\"max\":[8,9]}}";

bool proto_world_name_valid(const char *name) {
    const size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    return size >= 1 && size <= WORLD_NAME_MAX && name[size] == '\0';
}

static bool has_name(const void *item, const void *name) {
    return strcmp(((const proto_world *)item)->name, name) == 0;
}

proto_world *proto_hub_find_world(const proto_hub *hub, const char *name) {
    return sim_map_find(&hub->worlds, sim_map_key_of(name), has_name, name);
}

proto_session *proto_hub_find_session(const proto_hub *hub, uint64_t client) {
    return sim_map_find(&hub->sessions, client, NULL, NULL);
}

orr_world *proto_hub_engine(proto_hub *hub, const char *name) {
    proto_world *found = proto_hub_find_world(hub, name);
    if (!found) return NULL;
    assert(!found->claim.held);
    proto_clock_catch_up(found);
    return found->state.engine;
}

const char *proto_hub_body_name(const proto_hub *hub, const char *name, orr_body_id body) {
    const proto_world *found = proto_hub_find_world(hub, name);
    return found ? sim_metadata_of(&found->state.metadata, BODY, body).name : NULL;
}

void proto_hub_pause(proto_hub *hub, const char *name) {
    proto_world *found = proto_hub_find_world(hub, name);
    if (!found) return;
    proto_world_set_paused(found, true);
    proto_world_settle_soon(found);
}

void proto_hub_reserve_client(proto_hub *hub, uint64_t client) {
    if (client > hub->last_client) hub->last_client = client;
}

bool proto_hub_has_room(const proto_hub *hub, sim_error *error) {
    return hub->worlds.count <= hub->limits.worlds ||
           FAIL(error, LIMIT, NULL, "there are %" PRIu64 " worlds besides main, the limit; destroy one first",
                hub->limits.worlds);
}

proto_world *proto_hub_reserve_world(proto_hub *hub, const char *name) {
    const size_t unscheduled = hub->worlds.count + 1 - hub->deadlines.count;
    const bool has_room = sim_map_reserve(&hub->worlds) && ARRAY_RESERVE(&hub->deadlines, unscheduled);
    proto_world *added = has_room ? proto_world_create(hub, name) : NULL;
    if (!added) return NULL;
    sim_map_insert(&hub->worlds, sim_map_key_of(added->name), added);
    proto_world_claim(added);
    return added;
}

bool proto_hub_register_world(proto_world *added, sim_error *error) {
    if (!proto_log_state(added, added, error)) return false;
    proto_world_update_summary(added);
    added->registered = true;
    added->used_ns = added->hub->now_ns;
    added->traced = false;
    return true;
}

void proto_hub_destroy_world(proto_world *world) {
    proto_hub *hub = world->hub;
    if (world->step) proto_step_interrupt(world, "the world was destroyed");
    sim_schedule_cancel(world, (sim_schedule_filter){0}, "the world was destroyed");
    proto_publisher_tell_destroyed(world);
    proto_clock_cancel(world);
    if (hub->timed == world) hub->timed = NULL;
    if (world->users > 0 || world->holders > 0) {
        size_t cursor = 0;
        for (proto_session *each; (each = sim_map_next(&hub->sessions, &cursor));) proto_session_forget(each, world);
    }
    sim_map_remove(&hub->worlds, sim_map_key_of(world->name), world);
    proto_queue_move_all(&world->claim.inbox, &hub->ready);
    proto_world_free(world);
    hub->claims--;
}

void proto_hub_set_host(proto_hub *hub, proto_host host) {
    hub->host = host;
}

// ---- Work

static bool settle_first(proto_queue *line) {
    if (!line->first) return false;
    proto_world_settle_if_free(QUEUED(line->first, proto_world, claim.place));
    return true;
}

static bool settle_next(proto_hub *hub) {
    return settle_first(&hub->unsettled);
}

static bool recover_next(proto_hub *hub) {
    return proto_recovery_is_due(&hub->recovery) && settle_first(&hub->recovery.stored);
}

static bool serve_next(proto_hub *hub) {
    if (!hub->ready.first) return false;
    proto_session_take_turn(QUEUED(hub->ready.first, proto_session, place));
    return true;
}

bool proto_hub_busy(const proto_hub *hub) {
    return hub->ready.first || hub->unsettled.first || proto_recovery_is_due(&hub->recovery);
}

bool proto_hub_is_quiet(const proto_hub *hub) {
    return hub->claims == 0 && !hub->running.first && !proto_hub_busy(hub);
}

bool proto_hub_work(proto_hub *hub) {
    static bool (*const kinds[])(proto_hub * hub) = {settle_next, recover_next, serve_next};
    for (size_t tried = 0; tried < COUNT_OF(kinds) && !kinds[hub->turn++ % COUNT_OF(kinds)](hub); tried++) continue;
    return proto_hub_busy(hub);
}

// ---- Its life

proto_hub_def proto_hub_def_default(void) {
    return (proto_hub_def){.limits = proto_limits_default(), .version = ""};
}

static bool build_main(proto_world *world, const proto_hub_def *def, sim_error *error, uint64_t *line) {
    if (def->script) return proto_scene_build_file(world, def->script, def->script_size, error, line);
    if (def->scene) return proto_scene_build_named(world, def->scene, error);
    return proto_scene_build_file(world, main_script, sizeof main_script - 1, error, line);
}

static bool add_main(proto_hub *hub, const proto_hub_def *def, sim_error *error, uint64_t *line) {
    if (!orr_kernel_name(def->kernel)) {
        return FAIL(error, BAD_VALUE, NULL, "the kernel \"%.64s\" is unknown or cannot run here; \"scalar\" always can",
                    def->kernel);
    }
    proto_world *world = proto_hub_reserve_world(hub, MAIN_WORLD);
    if (!world) return FAIL_FOR_MEMORY(error);
    const bool built = build_main(world, def, error, line) &&
                       (proto_world_set_mark(world) ? proto_hub_register_world(world, error) : FAIL_FOR_MEMORY(error));
    if (def->paused) proto_world_set_paused(world, true);
    proto_world_settle(world);
    return built;
}

proto_hub *proto_hub_create(const proto_hub_def *def, proto_failure *failure) {
    sim_error error;
    *failure = (proto_failure){0};
    proto_hub *hub = malloc(sizeof *hub);
    if (hub) {
        *hub = (proto_hub){
            .limits = def->limits,
            .version = def->version,
            .kernel = def->kernel,
            .tokens = def->tokens,
            .clockless = def->clockless,
            .pins_worlds = def->pins_worlds,
            .trace = def->trace,
            .trace_context = def->trace_context,
            .memory = {.limit = def->limits.memory_bytes},
        };
        if (def->limits.token_bytes == 0) hub->limits.token_bytes = def->limits.memory_bytes / TOKEN_MEMORY_SHARE;
    }
    if (hub ? add_main(hub, def, &error, &failure->line) : FAIL_FOR_MEMORY(&error)) return hub;
    (void)snprintf(failure->message, sizeof failure->message, "%s", error.message);
    proto_hub_destroy(hub);
    return NULL;
}

void proto_hub_destroy(proto_hub *hub) {
    if (!hub) return;
    hub->host = (proto_host){0};
    proto_recovery_end(hub);
    size_t cursor = 0;
    for (proto_world *each; (each = sim_map_next(&hub->worlds, &cursor));) proto_world_free(each);
    sim_map_free(&hub->worlds);
    sim_map_free(&hub->sessions);
    proto_accounts_free(&hub->accounts);
    free(hub->deadlines.items);
    free(hub->record.bytes);
    free(hub);
}
