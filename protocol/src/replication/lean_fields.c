#include "replication/lean_fields.h"

#include "simulation/fields/shapes.h"

/// Most traits follow from an entity's `shape`, `type` or `kind`, which come before the fields that depend on them.
enum { ROUND = 1, DYNAMIC = 2, ALWAYS_SPRUNG = 4, CHARACTER = 8 };

static const struct {
    const char *word;
    unsigned trait;
} word_traits[] = {
    {"circle", ROUND}, {"capsule", ROUND}, {"dynamic", DYNAMIC}, {"spring", ALWAYS_SPRUNG}, {"wheel", ALWAYS_SPRUNG}};

/// A default is a number, a vector, a boolean as 0 or 1, or the index of a word. A list ends with one that has no name.
typedef struct field_default {
    const char *name;
    double x, y;
    unsigned with, without; ///< It holds only for entities that have the first trait and lack the second, if given.
} field_default;

// Clients put these back, so they are a part of the wire format, as docs/lean.md lists it. A row never changes.
// clang-format off
static const field_default shape_defaults[] = {
    {.name = "shape"}, {.name = "pos"}, {"angle", .without = CHARACTER}, {"radius", .x = 0.5, .with = ROUND},
    {"radius", .without = ROUND}, {"size", .x = 1, .y = 1}, {"length", .x = 1}, {.name = "loop"}, {0}};

static const field_default body_defaults[] = {
    {.name = "type"}, {.name = "vel"}, {.name = "spin"}, {"restitution", .with = DYNAMIC},
    {"friction", .x = 0.4f, .with = DYNAMIC}, {"rolling_resistance", .x = 0.05f, .with = DYNAMIC}, {.name = "torque"},
    {"gravity_scale", .x = 1}, {.name = "fixed_rotation"}, {.name = "ground_friction"}, {.name = "sensor"},
    {"category", .x = 1}, {"mask", .x = UINT32_MAX}, {.name = "surface_speed"}, {.name = "attraction"},
    {.name = "temporary"}, {.name = "locked"}, {.name = "asleep"}, {.name = "grounded"}, {0}};

static const field_default character_defaults[] = {
    {"max_slope", .x = 0.8f}, {"step", .x = 0.3f}, {"accel", .x = 60}, {"air_accel", .x = 20}, {0}};

static const field_default link_defaults[] = {
    {.name = "kind"}, {.name = "compliance"}, {"frequency", .x = 2, .with = ALWAYS_SPRUNG},
    {"damping", .x = 0.5, .with = ALWAYS_SPRUNG}, {.name = "motor_speed"}, {.name = "max_motor_force"},
    {.name = "travel"}, {.name = "travel_speed"}, {"ratio", .x = 1}, {.name = "vel"}, {.name = "spin"},
    {.name = "max_force"}, {.name = "max_torque"}, {.name = "collide"}, {.name = "force"}, {.name = "asleep"}, {0}};
// clang-format on

typedef struct default_filter {
    const field_default *lists[2]; ///< Either may be NULL.
    unsigned traits;
    sim_field_visitor *visit;
    void *context;
} default_filter;

// Returns false for a type that has no defaults.
static bool read_numbers(const sim_field *field, const void *member, orr_pos *out) {
    switch (field->type) {
    case FIELD_BOOL: out->x = *(const bool *)member; return true;
    case FIELD_FLOAT: out->x = *(const float *)member; return true;
    case FIELD_DOUBLE: out->x = *(const double *)member; return true;
    case FIELD_CHOICE:
    case FIELD_BITS: out->x = *(const uint32_t *)member; return true;
    case FIELD_VEC2: *out = (orr_pos){((const orr_vec2 *)member)->x, ((const orr_vec2 *)member)->y}; return true;
    case FIELD_POS: *out = *(const orr_pos *)member; return true;
    default: return false;
    }
}

static bool is_default(const default_filter *self, const sim_field *field, const void *member) {
    orr_pos value = {0};
    if (!read_numbers(field, member, &value)) return false;
    for (size_t i = 0; i < COUNT_OF(self->lists); i++) {
        for (const field_default *each = self->lists[i]; each && each->name; each++) {
            const bool fits = each->name[0] == field->name[0] && each->x == value.x && each->y == value.y;
            const bool holds = !(each->with & ~self->traits) && !(each->without & self->traits);
            if (fits && holds && strcmp(each->name, field->name) == 0) return true;
        }
    }
    return false;
}

static bool visit_unless_default(void *context, const sim_field *field, sim_values value) {
    default_filter *self = context;
    for (size_t i = 0; field->type == FIELD_CHOICE && i < COUNT_OF(word_traits); i++) {
        if (strcmp(field->words[*(const unsigned *)value.data], word_traits[i].word) == 0)
            self->traits |= word_traits[i].trait;
    }
    return is_default(self, field, value.data) || self->visit(self->context, field, value);
}

void proto_lean_entity_visit(const sim_world *world, sim_entity_kind kind, uint64_t id, sim_field_visitor *visit,
                             void *context) {
    static const field_default *const lists[ENTITY_KINDS][2] = {
        [BODY] = {shape_defaults, body_defaults}, [LINK] = {link_defaults}};
    default_filter filter = {{lists[kind][0], lists[kind][1]}, .visit = visit, .context = context};
    if (kind == BODY && sim_body_spec_of(world, id).def.character.enabled) filter.traits = CHARACTER;
    sim_entity_visit(world, kind, id, visit_unless_default, &filter);
}

static void write_shapes(proto_json *out, const char *key, const sim_body_spec *body) {
    proto_json_begin_list(out, key);
    for (sim_shape_walk walk = {.body = body}; walk.index < body->def.shape_count;) {
        default_filter filter = {{shape_defaults}, .visit = proto_field_write, .context = out};
        proto_json_begin_object(out, NULL);
        sim_shape_visit_next(&walk, visit_unless_default, &filter);
        proto_json_end_object(out);
    }
    proto_json_end_list(out);
}

static void write_character(proto_json *out, const sim_field *field, const void *member) {
    default_filter filter = {{character_defaults}, .visit = proto_field_write, .context = out};
    proto_json_begin_object(out, field->name);
    sim_fields_visit_shown(field->fields, member, NULL, 0, visit_unless_default, &filter);
    proto_json_end_object(out);
}

bool proto_lean_field_write(void *out, const sim_field *field, sim_values value) {
    if (field->type == FIELD_SHAPES) {
        write_shapes(out, field->name, sim_body_of_shapes(value.data));
    } else if (field->type == FIELD_OBJECT && strcmp(field->name, "character") == 0) {
        write_character(out, field, value.data);
    } else {
        proto_field_write(out, field, value);
    }
    return true;
}
