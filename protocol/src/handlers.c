#include "handlers.h"

#include "hub.h"
#include "rights.h"

#include <inttypes.h>

const field body_or_link_fields[] = {
    {MEMBER(body_or_link, body), FIELD_BODY, .doc = "The body's id or name."},
    {MEMBER(body_or_link, link), FIELD_LINK, .doc = "Or the link's."},
    {0},
};

bool check_body_or_link(call *self) {
    return needs_one_of(self->json, self->command->name, "body", "link", self->why);
}

bool call_has_room(const call *self, thing kind, size_t count) {
    const world *home = self->world;
    const orr_counts counts = orr_world_counts(home->state.engine);
    const uint64_t held[THING_KINDS] = {counts.bodies, counts.links, counts.grabs};
    const uint64_t most[THING_KINDS] = {home->capacity.bodies, home->capacity.links, home->hub->limits.links};
    return held[kind] + count <= most[kind] ||
           FAIL(self->why, LIMIT, NULL, "world \"%s\" has %" PRIu64 " %s and may hold %" PRIu64 "; remove some first",
                home->name, held[kind], thing_plurals[kind], most[kind]);
}

bool call_added(call *self, thing kind, uint64_t id, const traits *given, const char *key) {
    // A grab may have found its body by a point, which no field names.
    if (kind == GRAB && !rights_to_thing(self->world, call_sender(self), kind, id, "at", self->why)) return false;
    traits owned = *given;
    if (kind == BODY) owned.player = self->player;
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
        if (add_entry(self, entry)) continue;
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
