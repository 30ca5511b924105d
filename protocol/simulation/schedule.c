#include "simulation/schedule.h"

#include "commands/commands.h"
#include "hub/hub.h"
#include "hub/session.h"
#include "replication/event_json.h"
#include "wal/log_record.h"
#include "json/request.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_OVERHEAD = 16 }; // What malloc adds to a small block.

static size_t text_bytes(const char *text) {
    return text ? strlen(text) + 2 * BLOCK_OVERHEAD : 0;
}

static size_t tree_bytes(const cJSON *value) {
    size_t bytes = sizeof *value + BLOCK_OVERHEAD + text_bytes(value->string) + text_bytes(value->valuestring);
    for (const cJSON *item = value->child; item; item = item->next) bytes += tree_bytes(item);
    return bytes;
}

static bool is_meant(const sim_scheduled *entry, sim_schedule_filter filter) {
    return (filter.ticket == 0 || filter.ticket == entry->ticket) &&
           (filter.player == 0 || filter.player == entry->actor.player);
}

size_t sim_schedule_count(const proto_world *world, sim_schedule_filter filter) {
    size_t count = 0;
    for (size_t i = 0; i < world->schedule.entries.count; i++)
        count += is_meant(&world->schedule.entries.items[i], filter);
    return count;
}

// Each player has the limit to itself, and the admins share one, so that no player can use up another's.
static bool has_place_for(const proto_world *world, sim_actor actor, sim_error *error) {
    const sim_schedule *self = &world->schedule;
    const uint64_t most = world->hub->limits.waiting_commands;
    if (self->entries.count < most || !world->registered) return true;
    size_t count = 0;
    for (size_t i = 0; i < self->entries.count; i++) count += self->entries.items[i].actor.player == actor.player;
    return count < most ||
           FAIL(error, LIMIT, "at_tick",
                "the limit of %" PRIu64 " commands is waiting in this world; let some run, or cancel them", most);
}

// ---- Adding

static bool insert(proto_world *world, sim_scheduled added, proto_request *request, sim_error *error) {
    sim_schedule *self = &world->schedule;
    if (!has_place_for(world, added.actor, error)) return false;
    hub_unlock(world->hub);
    added.bytes = request->source.size + tree_bytes(request->json);
    hub_lock(world->hub);
    if (!ARRAY_RESERVE(&self->entries, 1)) return FAIL_FOR_MEMORY(error);
    if (!sim_account_claim(added.account, &world->hub->memory, added.bytes, error)) return false;
    if (!proto_log_command(world, added.actor, request->text, NULL, error)) {
        sim_account_refund(added.account, &world->hub->memory, added.bytes);
        return false;
    }

    size_t place = self->entries.count;
    while (place > 0 && self->entries.items[place - 1].tick <= added.tick) place--;
    sim_scheduled *entry = &self->entries.items[place];
    memmove(entry + 1, entry, (self->entries.count++ - place) * sizeof *entry);
    added.command = request->json;
    added.text = request->text;
    *entry = added;
    request->json = NULL;
    request->text = NULL;
    if (added.ticket > self->last_ticket) self->last_ticket = added.ticket;
    return true;
}

bool sim_schedule_add(proto_world *world, uint64_t tick, sim_actor actor, sim_budget *account, proto_request *request,
                      sim_error *error) {
    return insert(
        world,
        (sim_scheduled){.tick = tick, .ticket = world->schedule.last_ticket + 1, .actor = actor, .account = account},
        request, error);
}

void sim_schedule_write(proto_json *out, const char *key, const proto_world *world, sim_schedule_filter filter) {
    proto_json_begin_list(out, key);
    for (size_t i = world->schedule.entries.count; i-- > 0;) {
        const sim_scheduled *each = &world->schedule.entries.items[i];
        if (!is_meant(each, filter)) continue;
        proto_json_begin_object(out, NULL);
        proto_json_integer(out, "ticket", each->ticket);
        proto_json_actor(out, each->actor);
        proto_record_write_command(out, "command", each->text);
        proto_json_end_object(out);
    }
    proto_json_end_list(out);
}

bool sim_schedule_read(proto_world *world, const cJSON *entry, sim_error *error) {
    sim_scheduled added = {.ticket = world->schedule.last_ticket + 1};
    if (!proto_json_read_count(entry, "client", &added.actor.client) ||
        !proto_json_read_count(proto_json_given(entry, "command"), "at_tick", &added.tick)) {
        return FAIL(error, BAD_VALUE, NULL, "a waiting command needs its client and its at_tick");
    }
    (void)proto_json_read_count(entry, "player", &added.actor.player);
    (void)proto_json_read_count(entry, "ticket", &added.ticket);
    if (added.tick < proto_world_tick(world)) added.tick = proto_world_tick(world);
    proto_json text = {0};
    proto_json_tree(&text, NULL, proto_json_given(entry, "command"));
    const proto_limits limits = proto_limits_for_files();
    proto_request *request =
        text.failed ? NULL : proto_parse(&limits, &(proto_text){.bytes = text.bytes, .size = text.size});
    const bool ok = request && request->json ? insert(world, added, request, error) : FAIL_FOR_MEMORY(error);
    proto_request_destroy(request);
    free(text.bytes);
    return ok;
}

// ---- Ending

static const sim_scheduled *next_of(const sim_schedule *self) {
    return self->entries.count > 0 ? &self->entries.items[self->entries.count - 1] : NULL;
}

uint64_t sim_schedule_next_tick(const proto_world *world) {
    const sim_scheduled *next = next_of(&world->schedule);
    return next ? next->tick : UINT64_MAX;
}

const sim_scheduled *sim_schedule_due(const proto_world *world) {
    return sim_schedule_next_tick(world) <= proto_world_tick(world) ? next_of(&world->schedule) : NULL;
}

// The command has failed if there is a reason.
static void end(proto_world *world, const sim_scheduled *entry, const sim_error *error) {
    proto_hub *hub = world->hub;
    hub_unlock(hub);
    proto_message *failed =
        error && world->registered ? proto_event_failed(world, proto_request_id(entry->command), error) : NULL;
    cJSON_Delete(entry->command);
    free(entry->text);
    sim_account_refund(entry->account, &hub->memory, entry->bytes);
    hub_lock(hub);
    proto_session *session = error && world->registered ? proto_hub_find_session(hub, entry->actor.client) : NULL;
    if (session) proto_outbox_send(&session->outbox, failed);
    proto_message_release(failed);
}

void sim_schedule_pop(proto_world *world) {
    end(world, &world->schedule.entries.items[--world->schedule.entries.count], NULL);
}

void sim_schedule_run_due(proto_world *world) {
    for (const sim_scheduled *entry; (entry = sim_schedule_due(world));) {
        sim_error error;
        resolution resolved = proto_notes_for_noting(proto_log_is_kept(world));
        const bool ran = proto_command_run_due(world, entry, &resolved, &error);
        proto_log_note_due(world, entry->ticket, ran ? &resolved : NULL);
        proto_notes_free(&resolved);
        world->schedule.entries.count--;
        end(world, entry, ran ? NULL : &error);
    }
}

void sim_schedule_cancel(proto_world *world, sim_schedule_filter filter, const char *reason) {
    sim_schedule *self = &world->schedule;
    sim_error error;
    sim_error_set(&error, CONFLICT, "at_tick", "the command will not run, because %s", reason);
    for (size_t i = self->entries.count; i-- > 0;) {
        if (is_meant(&self->entries.items[i], filter)) end(world, &self->entries.items[i], &error);
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->entries.count; i++) {
        if (!is_meant(&self->entries.items[i], filter)) self->entries.items[kept++] = self->entries.items[i];
    }
    self->entries.count = kept;
}

void sim_schedule_free(proto_world *world) {
    while (world->schedule.entries.count > 0) sim_schedule_pop(world);
    free(world->schedule.entries.items);
}
