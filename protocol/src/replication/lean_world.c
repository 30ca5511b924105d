// Writes a lean `world` event, in parts.
#include "replication/event_json.h"
#include "replication/lean_events.h"
#include "replication/lean_fields.h"

#include <stdlib.h>

enum {
    PART_BYTES_MAX = 32 << 10,
    FRAME_BYTES_MAX = 128,     ///< This is enough for the lists' names and brackets, `more` and the newline.
    FRAGMENT_BYTES_MAX = 4096, ///< Escaping can double it.
};

/// A part has a list for each kind of entity, and then these, which it leaves out if they are empty.
enum { CENTRES = ENTITY_KINDS, FRAGMENTS, PLAYERS, LISTS };

typedef struct cutter {
    proto_baseline *baseline;
    sim_pointer_array *parts;
    proto_json head;           ///< Each part begins with this.
    proto_json lists[LISTS];   ///< The entries of the part that is being filled.
    size_t filled, filled_max; ///< The bytes that those have, and may have.
    proto_json entry;          ///< The entry that is being written.
    uint64_t id;               ///< The entity that it is of.
    bool failed;
} cutter;

static const char *name_of_list(size_t list) {
    static const char *const others[] = {"centers_of_mass", "fragments", "players"};
    return list < ENTITY_KINDS ? sim_entity_plurals[list] : others[list - ENTITY_KINDS];
}

static void end_part(cutter *self, bool more) {
    proto_json out = {0};
    proto_json_reserve(&out, self->head.size + self->filled + FRAME_BYTES_MAX);
    proto_json_append(&out, self->head.bytes, self->head.size);
    for (size_t list = 0; list < LISTS; list++) {
        proto_json *entries = &self->lists[list];
        if (list >= ENTITY_KINDS && entries->size == 0) continue;
        proto_json_begin_list(&out, name_of_list(list));
        if (entries->size > 0) proto_json_append(&out, entries->bytes, entries->size);
        proto_json_end_list(&out);
        entries->size = 0;
    }
    self->filled = 0;
    proto_json_bool(&out, "more", more);
    proto_message *part = proto_message_end(&out, MESSAGE_PLAIN);
    if (part && ARRAY_APPEND(self->parts, part)) return;
    proto_message_release(part);
    self->failed = true;
}

// Moves the entry that has been written, if any, to a list.
static void add_entry(cutter *self, size_t list) {
    proto_json *entries = &self->lists[list];
    const size_t size = self->entry.size;
    self->failed |= self->entry.failed;
    if (size == 0 || self->failed) return;
    if (self->filled + size >= self->filled_max) end_part(self, true);
    if (entries->size > 0) proto_json_append(entries, ",", 1);
    proto_json_append(entries, self->entry.bytes, size);
    self->filled += size + 1;
    self->entry.size = 0;
    self->failed |= entries->failed;
}

// ---- A body that is too large for a part. Only its lists can make it so.

static bool is_list(const sim_field *field) {
    return field->type == FIELD_POINTS || field->type == FIELD_HOLES || field->type == FIELD_SHAPES;
}

static bool write_unless_list(void *out, const sim_field *field, sim_values value) {
    return is_list(field) || proto_field_write(out, field, value);
}

static bool add_fragments_if_list(void *context, const sim_field *field, sim_values value) {
    if (!is_list(field)) return true;
    cutter *self = context;
    proto_json text = {0};
    proto_lean_field_write(&text, &(sim_field){.type = field->type}, value);
    self->failed |= text.failed;
    for (size_t start = 0, end; start < text.size && !self->failed; start = end) {
        end = text.size - start < FRAGMENT_BYTES_MAX ? text.size : start + FRAGMENT_BYTES_MAX;
        while (end < text.size && (text.bytes[end] & 0xC0) == 0x80) end--; // A character of UTF-8 stays whole.
        char fragment[FRAGMENT_BYTES_MAX + 1] = "";
        memcpy(fragment, text.bytes + start, end - start);
        proto_json_begin_object(&self->entry, NULL);
        proto_json_integer(&self->entry, "body", self->id);
        proto_json_text(&self->entry, "field", field->name);
        proto_json_text(&self->entry, "text", fragment);
        proto_json_end_object(&self->entry);
        add_entry(self, FRAGMENTS);
    }
    free(text.bytes);
    return true;
}

// ---- The entities

static void write_entry(cutter *self, sim_entity_kind kind, sim_field_visitor *write) {
    self->entry.size = 0;
    proto_json_begin_object(&self->entry, NULL);
    proto_lean_entity_visit(self->baseline->world, kind, self->id, write, &self->entry);
    proto_json_end_object(&self->entry);
}

static void add_entity(cutter *self, sim_entity_kind kind, uint64_t id) {
    const sim_world *world = self->baseline->world;
    self->id = id;
    proto_baseline_note_whole(self->baseline, kind, id);
    write_entry(self, kind, proto_lean_field_write);
    const bool is_too_large = self->entry.size >= self->filled_max;
    if (is_too_large) write_entry(self, kind, write_unless_list);
    add_entry(self, kind);
    if (is_too_large) sim_entity_visit(world, kind, id, add_fragments_if_list, self);
    if (kind == BODY) proto_event_write_centre(&self->entry, world, id, &(bool){true});
    add_entry(self, CENTRES);
    self->failed |= self->baseline->failed;
}

static void add_entities(cutter *self) {
    orr_world *engine = self->baseline->world->state.engine;
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    for (uint32_t i = 0; i < view.count && !self->failed; i++) {
        if (!(view.flags[i] & ORR_BODY_GONE)) add_entity(self, BODY, view.id[i]);
    }
    orr_view_release(engine, &view);
    for (orr_link_id id = 0; !self->failed && (id = orr_link_next(engine, id)) != 0;) add_entity(self, LINK, id);
    for (orr_grab_id id = 0; !self->failed && (id = orr_grab_next(engine, id)) != 0;) add_entity(self, GRAB, id);
}

static void add_players(cutter *self) {
    const sim_players *players = &self->baseline->world->state.players;
    for (size_t i = 0; i < players->list.count; i++) {
        proto_json_text(&self->entry, NULL, players->list.items[i].name);
        add_entry(self, PLAYERS);
    }
}

bool proto_lean_event_world(proto_baseline *baseline, sim_pointer_array *parts) {
    cutter self = {baseline, parts, .head = proto_event_begin_world(baseline->world)};
    proto_baseline_note_whole(baseline, SETTINGS, 0);
    self.filled_max = PART_BYTES_MAX - FRAME_BYTES_MAX - self.head.size;
    self.failed = self.head.failed || baseline->failed;
    add_players(&self);
    add_entities(&self);
    if (!self.failed) end_part(&self, false);
    for (size_t list = 0; list < LISTS; list++) free(self.lists[list].bytes);
    free(self.entry.bytes);
    free(self.head.bytes);
    return !self.failed;
}
