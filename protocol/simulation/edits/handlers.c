#include "simulation/edits/handlers.h"

#include "auth/acl.h"
#include "hub/hub.h"

#include <inttypes.h>

enum { BODY_WEIGHT = 1024, LINK_WEIGHT = 256, POINT_WEIGHT = 64, ITEMS_PER_CLOCK_READING = 8, NS_PER_MS = 1000000 };

const sim_field proto_body_or_link_fields[] = {
    {MEMBER(body_or_link, body), FIELD_BODY, .doc = "The body's id or name."},
    {MEMBER(body_or_link, link), FIELD_LINK, .doc = "Or the link's."},
    {0},
};

bool proto_check_body_or_link(proto_call *self) {
    return proto_needs_one_of(self->json, self->command->name, "body", "link", self->error);
}

uint32_t sim_entity_weight(sim_entity_kind kind, uint32_t point_count) {
    return (kind == BODY ? BODY_WEIGHT : LINK_WEIGHT) + POINT_WEIGHT * point_count;
}

// Reading the clock is a system call, so a short batch never does, and a list inside one shares the batch's start.
bool proto_call_has_time(proto_call *self, size_t index) {
    const proto_host *host = &self->hub->host;
    if (!self->account || !host->cpu_time_ns || index % ITEMS_PER_CLOCK_READING != ITEMS_PER_CLOCK_READING - 1)
        return true;
    const uint64_t now_ns = host->cpu_time_ns(host->context);
    if (self->cpu_began_ns == 0) self->cpu_began_ns = now_ns;
    const uint64_t most = self->hub->limits.command_ms;
    return (now_ns - self->cpu_began_ns) / NS_PER_MS < most ||
           FAIL(self->error, LIMIT, NULL,
                "this token's commands may hold a world for %" PRIu64 " ms each (command_ms); split this one", most);
}

bool proto_call_has_room(const proto_call *self, sim_entity_kind kind, size_t count) {
    const sim_budget *account = self->account;
    if (account && count > account->limit / sim_entity_weight(kind, 0)) return sim_account_refuse(account, self->error);
    const proto_world *world = self->world;
    const orr_counts counts = orr_world_counts(world->state.engine);
    const uint64_t held[ENTITY_KINDS] = {counts.bodies, counts.links, counts.grabs};
    const uint64_t most[ENTITY_KINDS] = {world->capacity.bodies, world->capacity.links, world->hub->limits.links};
    return held[kind] + count <= most[kind] ||
           FAIL(self->error, LIMIT, NULL, "world \"%s\" has %" PRIu64 " %s and may hold %" PRIu64 "; remove some first",
                world->name, held[kind], sim_entity_plurals[kind], most[kind]);
}

bool proto_call_added(proto_call *self, sim_entity_kind kind, uint64_t id, const sim_metadata *given,
                      uint32_t point_count, const char *key) {
    // A grab may have found its body by a point, which no field names.
    if (kind == GRAB && !proto_acl_check_thing(self->world, proto_call_actor(self), kind, id, "at", self->error))
        return false;
    sim_metadata owned = *given;
    if (kind == BODY) owned.player = self->player;
    owned.account = self->account;
    owned.weight = self->account ? sim_entity_weight(kind, point_count) : 0;
    proto_publisher_note(self->world, kind, id, CHANGE_ADDED);
    proto_json_integer(self->reply, key, id);
    return sim_edit_set_traits(self->world, kind, id, &owned, self->error);
}

bool proto_call_add_list(proto_call *self, sim_entity_kind kind, const cJSON *list, const sim_field *single_fields,
                         bool (*add_entry)(proto_call *self, const cJSON *entry)) {
    const char *plural = sim_entity_plurals[kind];
    const sim_field *stray = proto_fields_first_given(single_fields, self->json);
    if (stray)
        return FAIL(self->error, BAD_VALUE, stray->name, "with %s, %s goes inside each entry", plural, stray->name);
    if (!proto_call_has_room(self, kind, (size_t)cJSON_GetArraySize(list))) return false;

    proto_json_begin_list(self->reply, plural);
    size_t index = 0;
    for (const cJSON *entry = list->child; entry; entry = entry->next, index++) {
        proto_notes_enter_entry(self->resolved, index);
        if (proto_call_has_time(self, index) && add_entry(self, entry)) continue;
        sim_error_place(self->error, plural, index);
        return false;
    }
    proto_notes_enter_entry(self->resolved, NOWHERE);
    proto_json_end_list(self->reply);
    return true;
}

void proto_call_write_exactness(const proto_call *self) {
    if (self->world->inexact) proto_json_text(self->reply, "inexact", self->world->inexact);
}

bool proto_call_query(proto_call *self, const orr_query *query, sim_body_list *found) {
    orr_world *engine = self->world->state.engine;
    for (uint32_t capacity = 64, count = 0;; capacity = count) {
        orr_body_id *ids = proto_field_reader_allocate(&self->reader, capacity * sizeof *ids);
        if (!ids) return false;
        orr_status status;
        ORR_WITH_ROOM(status, engine, orr_world_query(engine, query, ids, capacity, &count));
        *found = (sim_body_list){.given = true, .ids = ids, .count = count};
        if (status != ORR_OK || count <= capacity) return sim_engine_agreed(self->world, status, self->error);
    }
}
