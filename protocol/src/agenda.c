#include "agenda.h"

#include "command.h"
#include "events.h"
#include "hub.h"
#include "number.h"
#include "record.h"
#include "request.h"
#include "session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static size_t tree_bytes(const cJSON *value) {
    size_t bytes = sizeof *value;
    for (const cJSON *item = value->child; item; item = item->next) bytes += tree_bytes(item);
    return bytes;
}

bool agenda_add(world *home, uint64_t tick, sender who, proto_request *request, fault *why) {
    agenda *self = &home->agenda;
    if (self->entries.count >= home->hub->limits.waiting_commands) {
        return FAIL(why, LIMIT, "at_tick", "the limit of %" PRIu64 " commands is waiting in this world; let some run",
                    home->hub->limits.waiting_commands);
    }
    hub_unlock(home->hub);
    const size_t bytes = request->source.size + tree_bytes(request->json);
    hub_lock(home->hub);
    if (!LIST_RESERVE(&self->entries, 1) || !budget_claim(&home->hub->memory, bytes)) return FAIL_FOR_MEMORY(why);
    if (!chronicle_command(home, who, request->text, why)) {
        budget_refund(&home->hub->memory, bytes);
        return false;
    }

    size_t place = self->entries.count;
    while (place > 0 && self->entries.items[place - 1].tick <= tick) place--;
    appointment *entry = &self->entries.items[place];
    memmove(entry + 1, entry, (self->entries.count++ - place) * sizeof *entry);
    *entry = (appointment){tick, who, request->json, request->text, bytes};
    request->json = NULL;
    request->text = NULL;
    return true;
}

void agenda_write(json_out *out, const world *home) {
    json_begin_list(out, NULL);
    for (size_t i = home->agenda.entries.count; i-- > 0;) {
        const appointment *each = &home->agenda.entries.items[i];
        json_begin_object(out, NULL);
        sender_write(out, each->who);
        record_write_command(out, "command", each->text);
        json_end_object(out);
    }
    json_end_list(out);
}

static bool read_count(const cJSON *object, const char *name, uint64_t *count) {
    const double value = cJSON_IsObject(object) ? cJSON_GetNumberValue(json_given(object, name)) : -1;
    if (!(value >= 0 && value <= NUMBER_INTEGER_MAX)) return false;
    *count = (uint64_t)value;
    return true;
}

bool agenda_read(world *home, const cJSON *entry, fault *why) {
    sender who = {0};
    uint64_t tick;
    if (!read_count(entry, "client", &who.client) || !read_count(json_given(entry, "command"), "at_tick", &tick)) {
        return FAIL(why, BAD_VALUE, NULL, "a waiting command needs its client and its at_tick");
    }
    (void)read_count(entry, "player", &who.player);
    json_out text = {0};
    json_tree(&text, NULL, json_given(entry, "command"));
    const proto_limits limits = limits_for_files();
    proto_request *request =
        text.failed ? NULL : proto_parse(&limits, &(proto_text){.bytes = text.bytes, .size = text.size});
    const bool ok = request && request->json
                        ? agenda_add(home, tick > world_tick(home) ? tick : world_tick(home), who, request, why)
                        : FAIL_FOR_MEMORY(why);
    proto_request_destroy(request);
    free(text.bytes);
    return ok;
}

uint64_t agenda_next_tick(const world *home) {
    const agenda *self = &home->agenda;
    return self->entries.count > 0 ? self->entries.items[self->entries.count - 1].tick : UINT64_MAX;
}

// Ends the next appointment, which has failed if there is a reason.
static void close_next(world *home, const fault *why) {
    const appointment *entry = &home->agenda.entries.items[--home->agenda.entries.count];
    proto_session *session = home->listed ? hub_find_session(home->hub, entry->who.client) : NULL;
    if (why && session) {
        proto_message *failed = event_failed(home, request_id(entry->command), why);
        outbox_send(&session->outbox, failed);
        proto_message_release(failed);
    }
    hub_unlock(home->hub);
    cJSON_Delete(entry->command);
    free(entry->text);
    hub_lock(home->hub);
    budget_refund(&home->hub->memory, entry->bytes);
}

void agenda_run_due(world *home) {
    if (agenda_next_tick(home) <= world_tick(home)) chronicle_note_due(home);
    while (home->agenda.entries.count > 0 && agenda_next_tick(home) <= world_tick(home)) {
        const appointment *entry = &home->agenda.entries.items[home->agenda.entries.count - 1];
        fault why;
        close_next(home, command_run_due(home, entry, &why) ? NULL : &why);
    }
}

void agenda_cancel(world *home, const char *reason) {
    fault why;
    fault_set(&why, CONFLICT, "at_tick", "the command will not run, because %s", reason);
    while (home->agenda.entries.count > 0) close_next(home, &why);
}

void agenda_free(world *home) {
    while (home->agenda.entries.count > 0) close_next(home, NULL);
    free(home->agenda.entries.items);
}
