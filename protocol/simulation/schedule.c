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

static bool is_meant(const appointment *entry, agenda_filter filter) {
    return (filter.ticket == 0 || filter.ticket == entry->ticket) &&
           (filter.player == 0 || filter.player == entry->who.player);
}

size_t agenda_count(const world *home, agenda_filter filter) {
    size_t count = 0;
    for (size_t i = 0; i < home->agenda.entries.count; i++) count += is_meant(&home->agenda.entries.items[i], filter);
    return count;
}

// Each player has the limit to itself, and the admins share one, so that no player can use up another's.
static bool has_place_for(const world *home, sender who, fault *why) {
    const agenda *self = &home->agenda;
    const uint64_t most = home->hub->limits.waiting_commands;
    if (self->entries.count < most || !home->listed) return true;
    size_t count = 0;
    for (size_t i = 0; i < self->entries.count; i++) count += self->entries.items[i].who.player == who.player;
    return count < most ||
           FAIL(why, LIMIT, "at_tick",
                "the limit of %" PRIu64 " commands is waiting in this world; let some run, or cancel them", most);
}

// ---- Adding

static bool insert(world *home, appointment added, proto_request *request, fault *why) {
    agenda *self = &home->agenda;
    if (!has_place_for(home, added.who, why)) return false;
    hub_unlock(home->hub);
    added.bytes = request->source.size + tree_bytes(request->json);
    hub_lock(home->hub);
    if (!LIST_RESERVE(&self->entries, 1)) return FAIL_FOR_MEMORY(why);
    if (!account_claim(added.account, &home->hub->memory, added.bytes, why)) return false;
    if (!chronicle_command(home, added.who, request->text, NULL, why)) {
        account_refund(added.account, &home->hub->memory, added.bytes);
        return false;
    }

    size_t place = self->entries.count;
    while (place > 0 && self->entries.items[place - 1].tick <= added.tick) place--;
    appointment *entry = &self->entries.items[place];
    memmove(entry + 1, entry, (self->entries.count++ - place) * sizeof *entry);
    added.command = request->json;
    added.text = request->text;
    *entry = added;
    request->json = NULL;
    request->text = NULL;
    if (added.ticket > self->last_ticket) self->last_ticket = added.ticket;
    return true;
}

bool agenda_add(world *home, uint64_t tick, sender who, budget *account, proto_request *request, fault *why) {
    return insert(home,
                  (appointment){.tick = tick, .ticket = home->agenda.last_ticket + 1, .who = who, .account = account},
                  request, why);
}

void agenda_write(json_out *out, const char *key, const world *home, agenda_filter filter) {
    json_begin_list(out, key);
    for (size_t i = home->agenda.entries.count; i-- > 0;) {
        const appointment *each = &home->agenda.entries.items[i];
        if (!is_meant(each, filter)) continue;
        json_begin_object(out, NULL);
        json_integer(out, "ticket", each->ticket);
        sender_write(out, each->who);
        record_write_command(out, "command", each->text);
        json_end_object(out);
    }
    json_end_list(out);
}

bool agenda_read(world *home, const cJSON *entry, fault *why) {
    appointment added = {.ticket = home->agenda.last_ticket + 1};
    if (!json_read_count(entry, "client", &added.who.client) ||
        !json_read_count(json_given(entry, "command"), "at_tick", &added.tick)) {
        return FAIL(why, BAD_VALUE, NULL, "a waiting command needs its client and its at_tick");
    }
    (void)json_read_count(entry, "player", &added.who.player);
    (void)json_read_count(entry, "ticket", &added.ticket);
    if (added.tick < world_tick(home)) added.tick = world_tick(home);
    json_out text = {0};
    json_tree(&text, NULL, json_given(entry, "command"));
    const proto_limits limits = limits_for_files();
    proto_request *request =
        text.failed ? NULL : proto_parse(&limits, &(proto_text){.bytes = text.bytes, .size = text.size});
    const bool ok = request && request->json ? insert(home, added, request, why) : FAIL_FOR_MEMORY(why);
    proto_request_destroy(request);
    free(text.bytes);
    return ok;
}

// ---- Ending

static const appointment *next_of(const agenda *self) {
    return self->entries.count > 0 ? &self->entries.items[self->entries.count - 1] : NULL;
}

uint64_t agenda_next_tick(const world *home) {
    const appointment *next = next_of(&home->agenda);
    return next ? next->tick : UINT64_MAX;
}

const appointment *agenda_due(const world *home) {
    return agenda_next_tick(home) <= world_tick(home) ? next_of(&home->agenda) : NULL;
}

// The command has failed if there is a reason.
static void end(world *home, const appointment *entry, const fault *why) {
    proto_hub *hub = home->hub;
    hub_unlock(hub);
    proto_message *failed = why && home->listed ? event_failed(home, request_id(entry->command), why) : NULL;
    cJSON_Delete(entry->command);
    free(entry->text);
    account_refund(entry->account, &hub->memory, entry->bytes);
    hub_lock(hub);
    proto_session *session = why && home->listed ? hub_find_session(hub, entry->who.client) : NULL;
    if (session) outbox_send(&session->outbox, failed);
    proto_message_release(failed);
}

void agenda_pop(world *home) {
    end(home, &home->agenda.entries.items[--home->agenda.entries.count], NULL);
}

void agenda_run_due(world *home) {
    for (const appointment *entry; (entry = agenda_due(home));) {
        fault why;
        resolution resolved = resolution_for_noting(chronicle_is_kept(home));
        const bool ran = command_run_due(home, entry, &resolved, &why);
        chronicle_note_due(home, entry->ticket, ran ? &resolved : NULL);
        resolution_free(&resolved);
        home->agenda.entries.count--;
        end(home, entry, ran ? NULL : &why);
    }
}

void agenda_cancel(world *home, agenda_filter filter, const char *reason) {
    agenda *self = &home->agenda;
    fault why;
    fault_set(&why, CONFLICT, "at_tick", "the command will not run, because %s", reason);
    for (size_t i = self->entries.count; i-- > 0;) {
        if (is_meant(&self->entries.items[i], filter)) end(home, &self->entries.items[i], &why);
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->entries.count; i++) {
        if (!is_meant(&self->entries.items[i], filter)) self->entries.items[kept++] = self->entries.items[i];
    }
    self->entries.count = kept;
}

void agenda_free(world *home) {
    while (home->agenda.entries.count > 0) agenda_pop(home);
    free(home->agenda.entries.items);
}
