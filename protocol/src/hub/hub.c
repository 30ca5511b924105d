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
    return strcmp(((const world *)item)->name, name) == 0;
}

world *hub_find_world(const proto_hub *hub, const char *name) {
    return table_find(&hub->worlds, table_key_of(name), has_name, name);
}

proto_session *hub_find_session(const proto_hub *hub, uint64_t client) {
    return table_find(&hub->sessions, client, NULL, NULL);
}

orr_world *proto_hub_engine(proto_hub *hub, const char *name) {
    world *found = hub_find_world(hub, name);
    if (!found) return NULL;
    assert(!found->claim.held);
    pace_catch_up(found);
    return found->state.engine;
}

const char *proto_hub_body_name(const proto_hub *hub, const char *name, orr_body_id body) {
    const world *found = hub_find_world(hub, name);
    return found ? labels_traits(&found->state.labels, BODY, body).name : NULL;
}

void proto_hub_pause(proto_hub *hub, const char *name) {
    world *found = hub_find_world(hub, name);
    if (!found) return;
    world_set_paused(found, true);
    world_settle_soon(found);
}

void hub_reserve_client(proto_hub *hub, uint64_t client) {
    if (client > hub->last_client) hub->last_client = client;
}

bool hub_has_room(const proto_hub *hub, fault *why) {
    return hub->worlds.count <= hub->limits.worlds ||
           FAIL(why, LIMIT, NULL, "there are %" PRIu64 " worlds besides main, the limit; destroy one first",
                hub->limits.worlds);
}

world *hub_reserve_world(proto_hub *hub, const char *name) {
    const size_t unscheduled = hub->worlds.count + 1 - hub->deadlines.count;
    const bool has_room = table_reserve(&hub->worlds) && LIST_RESERVE(&hub->deadlines, unscheduled);
    world *added = has_room ? world_create(hub, name) : NULL;
    if (!added) return NULL;
    table_insert(&hub->worlds, table_key_of(added->name), added);
    world_claim(added);
    return added;
}

bool hub_list_world(world *added, fault *why) {
    if (!chronicle_state(added, added, why)) return false;
    world_update_summary(added);
    added->listed = true;
    added->used_ns = added->hub->now_ns;
    added->traced = false;
    return true;
}

void hub_destroy_world(world *home) {
    proto_hub *hub = home->hub;
    if (home->step) step_interrupt(home, "the world was destroyed");
    agenda_cancel(home, (agenda_filter){0}, "the world was destroyed");
    watch_tell_destroyed(home);
    pace_cancel(home);
    if (hub->timed == home) hub->timed = NULL;
    if (home->users > 0 || home->holders > 0) {
        size_t cursor = 0;
        for (proto_session *each; (each = table_next(&hub->sessions, &cursor));) session_forget(each, home);
    }
    table_remove(&hub->worlds, table_key_of(home->name), home);
    waiting_move_all(&home->claim.inbox, &hub->ready);
    world_free(home);
    hub->claims--;
}

void proto_hub_set_host(proto_hub *hub, proto_host host) {
    hub->host = host;
}

// ---- Work

static bool settle_first(waiting_line *line) {
    if (!line->first) return false;
    world_settle_if_free(WAITER(line->first, world, claim.place));
    return true;
}

static bool settle_next(proto_hub *hub) {
    return settle_first(&hub->unsettled);
}

static bool recover_next(proto_hub *hub) {
    return recovery_is_due(&hub->recovery) && settle_first(&hub->recovery.stored);
}

static bool serve_next(proto_hub *hub) {
    if (!hub->ready.first) return false;
    session_take_turn(WAITER(hub->ready.first, proto_session, place));
    return true;
}

bool proto_hub_busy(const proto_hub *hub) {
    return hub->ready.first || hub->unsettled.first || recovery_is_due(&hub->recovery);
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

static bool build_main(world *home, const proto_hub_def *def, fault *why, uint64_t *line) {
    if (def->script) return scene_build_file(home, def->script, def->script_size, why, line);
    if (def->scene) return scene_build_named(home, def->scene, why);
    return scene_build_file(home, main_script, sizeof main_script - 1, why, line);
}

static bool add_main(proto_hub *hub, const proto_hub_def *def, fault *why, uint64_t *line) {
    if (!orr_kernel_name(def->kernel)) {
        return FAIL(why, BAD_VALUE, NULL, "the kernel \"%.64s\" is unknown or cannot run here; \"scalar\" always can",
                    def->kernel);
    }
    world *home = hub_reserve_world(hub, MAIN_WORLD);
    if (!home) return FAIL_FOR_MEMORY(why);
    const bool built =
        build_main(home, def, why, line) && (world_set_mark(home) ? hub_list_world(home, why) : FAIL_FOR_MEMORY(why));
    if (def->paused) world_set_paused(home, true);
    world_settle(home);
    return built;
}

proto_hub *proto_hub_create(const proto_hub_def *def, proto_failure *failure) {
    fault why;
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
    if (hub ? add_main(hub, def, &why, &failure->line) : FAIL_FOR_MEMORY(&why)) return hub;
    (void)snprintf(failure->message, sizeof failure->message, "%s", why.message);
    proto_hub_destroy(hub);
    return NULL;
}

void proto_hub_destroy(proto_hub *hub) {
    if (!hub) return;
    hub->host = (proto_host){0};
    recovery_end(hub);
    size_t cursor = 0;
    for (world *each; (each = table_next(&hub->worlds, &cursor));) world_free(each);
    table_free(&hub->worlds);
    table_free(&hub->sessions);
    accounts_free(&hub->accounts);
    free(hub->deadlines.items);
    free(hub->record.bytes);
    free(hub);
}
