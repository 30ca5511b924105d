#include "agenda.h"

#include "command.h"
#include "events.h"
#include "hub.h"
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

bool agenda_add(world *home, uint64_t tick, uint64_t client, proto_request *request, fault *why) {
    agenda *self = &home->agenda;
    if (self->entries.count >= home->hub->limits.waiting_commands) {
        return FAIL(why, LIMIT, "at_tick", "the limit of %" PRIu64 " commands is waiting in this world; let some run",
                    home->hub->limits.waiting_commands);
    }
    const size_t bytes = request->size + tree_bytes(request->json);
    if (!LIST_RESERVE(&self->entries, 1) || !budget_claim(&home->hub->memory, bytes)) return FAIL_FOR_MEMORY(why);

    size_t place = self->entries.count;
    while (place > 0 && self->entries.items[place - 1].tick <= tick) place--;
    appointment *entry = &self->entries.items[place];
    memmove(entry + 1, entry, (self->entries.count++ - place) * sizeof *entry);
    *entry = (appointment){tick, client, request->json, bytes};
    request->json = NULL;
    return true;
}

uint64_t agenda_next_tick(const world *home) {
    const agenda *self = &home->agenda;
    return self->entries.count > 0 ? self->entries.items[self->entries.count - 1].tick : UINT64_MAX;
}

// Ends the next appointment, which has failed if there is a reason.
static void close_next(world *home, const fault *why) {
    const appointment *entry = &home->agenda.entries.items[--home->agenda.entries.count];
    proto_session *sender = hub_find_session(home->hub, entry->client);
    if (why && sender) {
        proto_message *failed = event_failed(home, request_id(entry->command), why);
        outbox_send(&sender->outbox, failed);
        proto_message_release(failed);
    }
    cJSON_Delete(entry->command);
    budget_refund(&home->hub->memory, entry->bytes);
}

void agenda_run_due(world *home) {
    while (home->agenda.entries.count > 0 && agenda_next_tick(home) <= world_tick(home)) {
        const appointment *entry = &home->agenda.entries.items[home->agenda.entries.count - 1];
        fault why;
        close_next(home, command_run_unanswered(home, entry->client, entry->command, &why) ? NULL : &why);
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
