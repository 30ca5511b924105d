#include "simulation/edits/handlers.h"

#include "auth/acl.h"
#include "hub/hub.h"

#include <inttypes.h>

enum { BODY_WEIGHT = 1024, LINK_WEIGHT = 256, POINT_WEIGHT = 64, ITEMS_PER_CLOCK_READING = 8, NS_PER_MS = 1000000 };

const field body_or_link_fields[] = {
    {MEMBER(body_or_link, body), FIELD_BODY, .doc = "The body's id or name."},
    {MEMBER(body_or_link, link), FIELD_LINK, .doc = "Or the link's."},
    {0},
};

bool check_body_or_link(call *self) {
    return needs_one_of(self->json, self->command->name, "body", "link", self->why);
}

uint32_t thing_weight(thing kind, uint32_t point_count) {
    return (kind == BODY ? BODY_WEIGHT : LINK_WEIGHT) + POINT_WEIGHT * point_count;
}

// Reading the clock is a system call, so a short batch never does, and a list inside one shares the batch's start.
bool call_has_time(call *self, size_t index) {
    const proto_host *host = &self->hub->host;
    if (!self->account || !host->cpu_time_ns || index % ITEMS_PER_CLOCK_READING != ITEMS_PER_CLOCK_READING - 1)
        return true;
    const uint64_t now_ns = host->cpu_time_ns(host->context);
    if (self->cpu_began_ns == 0) self->cpu_began_ns = now_ns;
    const uint64_t most = self->hub->limits.command_ms;
    return (now_ns - self->cpu_began_ns) / NS_PER_MS < most ||
           FAIL(self->why, LIMIT, NULL,
                "this token's commands may hold a world for %" PRIu64 " ms each (command_ms); split this one", most);
}

bool call_has_room(const call *self, thing kind, size_t count) {
    const budget *account = self->account;
    if (account && count > account->limit / thing_weight(kind, 0)) return account_refuse(account, self->why);
    const world *home = self->world;
    const orr_counts counts = orr_world_counts(home->state.engine);
    const uint64_t held[THING_KINDS] = {counts.bodies, counts.links, counts.grabs};
    const uint64_t most[THING_KINDS] = {home->capacity.bodies, home->capacity.links, home->hub->limits.links};
    return held[kind] + count <= most[kind] ||
           FAIL(self->why, LIMIT, NULL, "world \"%s\" has %" PRIu64 " %s and may hold %" PRIu64 "; remove some first",
                home->name, held[kind], thing_plurals[kind], most[kind]);
}

bool call_added(call *self, thing kind, uint64_t id, const traits *given, uint32_t point_count, const char *key) {
    // A grab may have found its body by a point, which no field names.
    if (kind == GRAB && !rights_to_thing(self->world, call_sender(self), kind, id, "at", self->why)) return false;
    traits owned = *given;
    if (kind == BODY) owned.player = self->player;
    owned.account = self->account;
    owned.weight = self->account ? thing_weight(kind, point_count) : 0;
    watch_note(self->world, kind, id, CHANGE_ADDED);
    json_integer(self->reply, key, id);
    return edit_set_traits(self->world, kind, id, &owned, self->why);
}

bool call_add_list(call *self, thing kind, const cJSON *list, const field *single_fields,
                   bool (*add_entry)(call *self, const cJSON *entry)) {
    const char *plural = thing_plurals[kind];
    const field *stray = fields_first_given(single_fields, self->json);
    if (stray)
        return FAIL(self->why, BAD_VALUE, stray->name, "with %s, %s goes inside each entry", plural, stray->name);
    if (!call_has_room(self, kind, (size_t)cJSON_GetArraySize(list))) return false;

    json_begin_list(self->reply, plural);
    size_t index = 0;
    for (const cJSON *entry = list->child; entry; entry = entry->next, index++) {
        resolution_enter_entry(self->resolved, index);
        if (call_has_time(self, index) && add_entry(self, entry)) continue;
        fault_place(self->why, plural, index);
        return false;
    }
    resolution_enter_entry(self->resolved, NOWHERE);
    json_end_list(self->reply);
    return true;
}

void call_write_exactness(const call *self) {
    if (self->world->inexact) json_text(self->reply, "inexact", self->world->inexact);
}

bool call_query(call *self, const orr_query *query, body_choice *found) {
    orr_world *engine = self->world->state.engine;
    for (uint32_t room = 64, count = 0;; room = count) {
        orr_body_id *ids = field_reader_allocate(&self->reader, room * sizeof *ids);
        if (!ids) return false;
        orr_status status;
        ORR_WITH_ROOM(status, engine, orr_world_query(engine, query, ids, room, &count));
        *found = (body_choice){.given = true, .ids = ids, .count = count};
        if (status != ORR_OK || count <= room) return engine_agreed(self->world, status, self->why);
    }
}
