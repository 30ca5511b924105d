#include "replication/baseline.h"

#include "simulation/fields/shapes.h"

#include <assert.h>
#include <stdlib.h>

enum { IDLE_PACKED_BYTES_MAX = 4096 };

static const char *const motion_names[SETTINGS + 1][5] = {[BODY] = {"pos", "vel", "angle", "spin"}};
static const char *const reading_names[SETTINGS + 1][5] = {
    [BODY] = {"grounded", "ground", "ground_normal"}, [LINK] = {"force", "travel", "travel_speed"}};

/// A record holds its values packed, each after a header. A value whose bytes are all 0 is left out.
typedef struct record {
    field_set shown;     ///< The fields that the entity has.
    field_set disputed;  ///< The subscribers may hold different values for these.
    field_set held_back; ///< These readings have changed, and those who take snapshots have not been told.
    uint32_t size;
    bool moves; ///< Whether it is a body that is not static.
    char packed[];
} record;

/// A header is the index of the value's name, in one byte, and then the value's size.
enum { HEADER_BYTES = 1 + sizeof(uint32_t) };

static bool visit_all(const sim_world *world, sim_entity_kind kind, uint64_t id, sim_field_visitor *visit,
                      void *context) {
    if (kind != SETTINGS) return sim_entity_visit(world, kind, id, visit, context);
    const sim_settings settings = sim_settings_of(world);
    return sim_fields_visit_shown(sim_creation_fields, &settings, NULL, 0, visit, context);
}

// ---- Names

static field_set set_of(unsigned index) {
    return (field_set)1 << index;
}

// Fields come in much the same order each time, so the search begins at `from`. It gives `name_count` for a new name.
static unsigned find_name(const baseline_table *table, const char *name, unsigned from) {
    for (unsigned i = from; i < table->name_count; i++) {
        if (table->names[i] == name) return i;
    }
    unsigned index = 0;
    while (index < table->name_count && strcmp(table->names[index], name) != 0) index++;
    return index;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0) names++;
    return *names != NULL;
}

static void add_name(baseline_table *table, sim_entity_kind kind, const char *name) {
    assert(table->name_count < FIELD_NAMES_MAX);
    if (is_among(name, motion_names[kind])) table->motion |= set_of(table->name_count);
    if (is_among(name, reading_names[kind])) table->readings |= set_of(table->name_count);
    table->names[table->name_count++] = name;
}

// ---- Packing. Two values have the same bytes only if they are the same.

static void pack_value(proto_json *out, const sim_field *field, const void *member);

static void pack_points(proto_json *out, sim_span points) {
    proto_json_append(out, (const char *)&points.count, sizeof points.count);
    proto_json_append(out, points.items, points.count * sizeof(orr_vec2));
}

static void pack_holes(proto_json *out, sim_span span) {
    const orr_hole *holes = span.items;
    proto_json_append(out, (const char *)&span.count, sizeof span.count);
    for (uint32_t i = 0; i < span.count; i++) pack_points(out, sim_span_at(&holes[i]));
}

static bool pack_inner_field(void *out, const sim_field *field, sim_values value) {
    const uint16_t tag = (uint16_t)field->offset;
    proto_json_append(out, (const char *)&tag, sizeof tag);
    pack_value(out, field, value.data);
    return true;
}

static void pack_shapes(proto_json *out, const sim_body_spec *body) {
    for (sim_shape_walk walk = {.body = body}; walk.index < body->def.shape_count;)
        sim_shape_visit_next(&walk, pack_inner_field, out);
}

static void pack_value(proto_json *out, const sim_field *field, const void *member) {
    switch (field->type) {
    case FIELD_POINTS: pack_points(out, sim_span_at(member)); break;
    case FIELD_HOLES: pack_holes(out, sim_span_at(member)); break;
    case FIELD_SHAPES: pack_shapes(out, sim_body_of_shapes(member)); break;
    case FIELD_OBJECT: sim_fields_visit_shown(field->fields, member, NULL, 0, pack_inner_field, out); break;
    case FIELD_TEXT:
    case FIELD_JSON: proto_json_append(out, *(const char *const *)member, strlen(*(char *const *)member) + 1); break;
    case FIELD_BODY:
    case FIELD_LINK:
    case FIELD_GRAB: proto_json_append(out, (const char *)&((const sim_ref *)member)->id, sizeof(uint64_t)); break;
    case FIELD_MAYBE_VEC2:
        proto_json_append(out, (const char *)&((const sim_maybe_vec2 *)member)->value, sizeof(orr_vec2));
        break;
    default: proto_json_append(out, member, sim_field_size(field->type));
    }
}

typedef struct packer {
    proto_json *out;
    baseline_table *table;
    sim_entity_kind kind;
    unsigned index; ///< The index of the latest name.
    field_set shown;
} packer;

static bool pack_field(void *context, const sim_field *field, sim_values value) {
    packer *self = context;
    proto_json *out = self->out;
    self->index = find_name(self->table, field->name, self->index);
    if (self->index == self->table->name_count) add_name(self->table, self->kind, field->name);
    self->shown |= set_of(self->index);

    const size_t start = out->size;
    proto_json_append(out, (const char[HEADER_BYTES]){(char)self->index}, HEADER_BYTES);
    pack_value(out, field, value.data);
    if (out->failed) return false;
    const uint32_t size = (uint32_t)(out->size - start - HEADER_BYTES);
    memcpy(out->bytes + start + 1, &size, sizeof size);
    uint32_t zeros = 0;
    while (zeros < size && out->bytes[start + HEADER_BYTES + zeros] == 0) zeros++;
    if (zeros == size) out->size = start;
    return true;
}

// ---- Comparing

static size_t packed_size(const char *header) {
    uint32_t size;
    memcpy(&size, header + 1, sizeof size);
    return HEADER_BYTES + (size_t)size;
}

// Gives the fields whose values are not the same in a record and in `packed`.
static field_set differing_values(const record *held, const proto_json *packed) {
    const char *headers[FIELD_NAMES_MAX];
    field_set were = 0;
    for (const char *at = held->packed; at < held->packed + held->size; at += packed_size(at)) {
        headers[(uint8_t)*at] = at;
        were |= set_of((uint8_t)*at);
    }
    field_set differing = were;
    for (const char *at = packed->bytes; at < packed->bytes + packed->size; at += packed_size(at)) {
        const uint8_t index = (uint8_t)*at;
        const size_t size = packed_size(at);
        const bool is_same =
            (were & set_of(index)) && packed_size(headers[index]) == size && memcmp(headers[index], at, size) == 0;
        differing = is_same ? differing & ~set_of(index) : differing | set_of(index);
    }
    return differing;
}

// ---- Records

static size_t charge_for(const record *each) {
    return sizeof *each + each->size + 2 * sizeof(sim_map_slot);
}

static void free_record(const proto_baseline *self, record *each) {
    sim_budget_refund(self->world->config->memory, charge_for(each));
    free(each);
}

// Gives a record with space for what has been packed, in place of `held`, which may be NULL. It fails only for memory.
static record *resize_record(proto_baseline *self, sim_map *records, uint64_t id, record *held) {
    const size_t size = self->packed.size;
    if (held && held->size == size) return held;
    record *made = held || sim_map_reserve(records) ? malloc(sizeof *made + size) : NULL;
    if (!made) return NULL;
    *made = held ? *held : (record){0};
    made->size = (uint32_t)size;
    sim_budget_force(self->world->config->memory, charge_for(made));
    if (held) {
        sim_map_replace(records, id, held, made);
        free_record(self, held);
    } else {
        sim_map_insert(records, id, made);
    }
    return made;
}

// Brings an entity's record up to date, and marks the fields that have changed as disputed. It fails only for memory.
static record *refresh(proto_baseline *self, sim_entity_kind kind, uint64_t id, record *held) {
    packer packing = {.out = &self->packed, .table = &self->tables[kind], .kind = kind};
    self->packed.size = 0;
    record *fresh = NULL;
    if (visit_all(self->world, kind, id, pack_field, &packing)) {
        if (held) held->disputed |= (held->shown ^ packing.shown) | differing_values(held, &self->packed);
        fresh = resize_record(self, &packing.table->records, id, held);
    }
    if (fresh) {
        memcpy(fresh->packed, self->packed.bytes, fresh->size);
        fresh->shown = packing.shown;
        fresh->moves = kind == BODY && sim_body_spec_of(self->world, id).def.type != ORR_STATIC;
    }
    if (self->packed.capacity > IDLE_PACKED_BYTES_MAX) {
        free(self->packed.bytes);
        self->packed = (proto_json){0};
    }
    self->failed |= !fresh;
    return fresh;
}

void proto_baseline_note_whole(proto_baseline *self, sim_entity_kind kind, uint64_t id) {
    refresh(self, kind, id, sim_map_find(&self->tables[kind].records, id, NULL, NULL));
}

// Snapshots have overwritten the motion of a body that moved, so all of it is sent once they cease to show the body.
// Readings alone are not worth a message to those who take snapshots, and wait for another field to change.
static void choose_fields(difference *out, const baseline_table *table, record *fresh, bool moved) {
    const field_set changed = fresh->disputed;
    const field_set overwritten = moved ? table->motion : 0;
    const field_set news = fresh->held_back | (fresh->moves ? changed & ~overwritten : changed | overwritten);
    const bool is_worth_telling = (news & ~table->readings) != 0;
    out->fields[SIGHT_NO_SNAPSHOTS] = changed;
    out->fields[SIGHT_SHOWN] = is_worth_telling ? news : 0;
    out->fields[SIGHT_HIDDEN] = news | overwritten;
    fresh->held_back = is_worth_telling ? 0 : news;
    fresh->disputed = 0;
}

difference proto_baseline_advance(proto_baseline *self, sim_entity_kind kind, uint64_t id) {
    baseline_table *table = &self->tables[kind];
    record *held = sim_map_find(&table->records, id, NULL, NULL);
    difference result = {id, kind, .how = held ? DIFFERENCE_EDITED : DIFFERENCE_ADDED};
    if (kind == SETTINGS || sim_has(self->world, kind, id)) {
        const bool moved = held && held->moves;
        record *fresh = refresh(self, kind, id, held);
        if (fresh) choose_fields(&result, table, fresh, moved);
        return result;
    }
    if (held) {
        sim_map_remove(&table->records, id, held);
        free_record(self, held);
    }
    result.how = DIFFERENCE_REMOVED;
    return result;
}

void proto_baseline_free(proto_baseline *self) {
    for (size_t kind = 0; kind < COUNT_OF(self->tables); kind++) {
        sim_map *records = &self->tables[kind].records;
        size_t cursor = 0;
        for (record *each; (each = sim_map_next(records, &cursor));) free_record(self, each);
        sim_map_free(records);
    }
    free(self->packed.bytes);
}

// ---- Visiting some of the fields

typedef struct sieve {
    const baseline_table *table;
    unsigned index; ///< The index of the latest name.
    field_set left;
    sim_field_visitor *visit;
    void *context;
} sieve;

static bool visit_if_left(void *context, const sim_field *field, sim_values value) {
    sieve *self = context;
    self->index = find_name(self->table, field->name, self->index);
    if (self->left & set_of(self->index)) self->visit(self->context, field, value);
    self->left &= ~set_of(self->index);
    return self->left != 0;
}

void proto_baseline_visit(const proto_baseline *self, sim_entity_kind kind, uint64_t id, field_set fields,
                          sim_field_visitor *visit, void *context) {
    sieve sifting = {&self->tables[kind], .left = fields, .visit = visit, .context = context};
    visit_all(self->world, kind, id, visit_if_left, &sifting);
    for (unsigned i = 0; sifting.left != 0 && i < sifting.table->name_count; i++) {
        const sim_field cleared = {.name = sifting.table->names[i], .type = FIELD_BOOL};
        if (sifting.left & set_of(i)) visit(context, &cleared, (sim_values){.data = &(bool){false}});
    }
}
