// These edits have the engine build ropes, cloths and blobs, and give their bodies metadata.
#include "simulation/edits/handlers.h"

#include <float.h>

/// The values of each of the three edits begin with what all its bodies get.
typedef struct soft_args {
    sim_metadata metadata;
    bool temporary;
} soft_args;

/// Makes the engine's call for one of the three.
typedef orr_status soft_builder(orr_world *engine, const void *args, orr_soft_ids *ids);

static bool add_soft_body(sim_world *world, const sim_edit_type *type, soft_builder *build, sim_values values,
                          sim_error *error) {
    const soft_args *soft = values.data;
    sim_metadata metadata = soft->metadata;
    uint64_t counts[ENTITY_KINDS] = {0};
    type->creates(values, counts);
    if (!sim_check_capacity(world, BODY, counts[BODY], error) || !sim_check_capacity(world, LINK, counts[LINK], error))
        return false;
    if (soft->temporary && !sim_derive_owner(world, true, &metadata, error)) return false;

    orr_soft_ids ids = {0};
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, build(world->state.engine, values.data, &ids));
    bool ok = sim_engine_edited(world, status, error);
    for (uint32_t i = 0; ok && i < ids.body_count; i++)
        ok = sim_note_added(world, BODY, ids.first_body + i, &metadata, 0, error);
    for (uint32_t i = 0; ok && i < ids.link_count; i++)
        ok = sim_note_added(world, LINK, ids.first_link + i, &(sim_metadata){0}, 0, error);
    return ok;
}

// ---- rope

typedef struct rope_args {
    soft_args soft;
    orr_rope_def def;
    sim_ref a, b;        ///< The bodies, which stand for those in `def`.
    orr_vec2 at_a, at_b; ///< The point at which it is tied to each, in that body's frame.
} rope_args;

static void prepare_rope(void *args) {
    ((rope_args *)args)->def = orr_rope_def_default();
}

// An end that is pinned or tied is no body.
static void count_rope(sim_values values, uint64_t counts[ENTITY_KINDS]) {
    const rope_args *rope = values.data;
    const bool holds_from = (rope->def.pin & ORR_PIN_FROM) || GIVEN(values, rope->a);
    const bool holds_to = (rope->def.pin & ORR_PIN_TO) || GIVEN(values, rope->b);
    counts[LINK] = (uint64_t)rope->def.segments;
    counts[BODY] = counts[LINK] + 1 - holds_from - holds_to;
}

static orr_status build_rope(orr_world *engine, const void *args, orr_soft_ids *ids) {
    const rope_args *rope = args;
    orr_rope_def def = rope->def;
    def.a = rope->a.id;
    def.b = rope->b.id;
    return orr_rope_add(engine, &def, ids);
}

// An edit that has run before ties the rope where it did then, though under other physics the body stands elsewhere.
static bool resolve_tie(sim_world *world, orr_link_id id, sim_values values, orr_vec2 *member, sim_error *error) {
    orr_link_def tie = sim_link_spec_of(world, id).def;
    const orr_vec2 at = sim_resolve_vec2(values, member, tie.at_b);
    if (at.x == tie.at_b.x && at.y == tie.at_b.y) return true;
    tie.at_b = at;
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_link_set(world->state.engine, id, &tie));
    return sim_engine_edited(world, status, error);
}

static bool apply_rope(sim_world *world, sim_values values, sim_error *error) {
    rope_args *rope = values.data;
    const orr_link_id first = sim_last_id(world, LINK) + 1;
    return add_soft_body(world, &sim_rope, build_rope, values, error) &&
           (rope->a.id == 0 || resolve_tie(world, first, values, &rope->at_a, error)) &&
           (rope->b.id == 0 || resolve_tie(world, sim_last_id(world, LINK), values, &rope->at_b, error));
}

// ---- cloth

typedef struct cloth_args {
    soft_args soft;
    orr_cloth_def def;
} cloth_args;

static void prepare_cloth(void *args) {
    ((cloth_args *)args)->def = orr_cloth_def_default();
}

static void count_cloth(sim_values values, uint64_t counts[ENTITY_KINDS]) {
    const orr_cloth_def *cloth = &((const cloth_args *)values.data)->def;
    counts[BODY] = (uint64_t)cloth->columns * (uint64_t)cloth->rows;
    counts[LINK] = 2 * counts[BODY] - (uint64_t)cloth->columns - (uint64_t)cloth->rows;
}

static orr_status build_cloth(orr_world *engine, const void *args, orr_soft_ids *ids) {
    return orr_cloth_add(engine, &((const cloth_args *)args)->def, ids);
}

static bool apply_cloth(sim_world *world, sim_values values, sim_error *error) {
    return add_soft_body(world, &sim_cloth, build_cloth, values, error);
}

// ---- blob

typedef struct blob_args {
    soft_args soft;
    orr_blob_def def;
} blob_args;

static void prepare_blob(void *args) {
    ((blob_args *)args)->def = orr_blob_def_default();
}

static void count_blob(sim_values values, uint64_t counts[ENTITY_KINDS]) {
    counts[BODY] = counts[LINK] = (uint64_t)((const blob_args *)values.data)->def.segments;
}

static orr_status build_blob(orr_world *engine, const void *args, orr_soft_ids *ids) {
    return orr_blob_add(engine, &((const blob_args *)args)->def, ids);
}

static bool apply_blob(sim_world *world, sim_values values, sim_error *error) {
    return add_soft_body(world, &sim_blob, build_blob, values, error);
}

// ---- The tables

#define DEF(type, member) .name = #member, .offset = offsetof(type, def.member)
#define SOFT_GROUPS(type)                                                                                              \
    {GROUP(soft_fields, offsetof(type, def.soft))}, {                                                                  \
        GROUP(metadata_fields, offsetof(type, soft))                                                                   \
    }

// clang-format off
static const sim_field soft_fields[] = {
    {MEMBER(orr_soft_def, mass), FIELD_FLOAT, .min = 1e-6, .max = ORR_MASS_MAX, .unit = "kg", .default_text = "1",
     .doc = "Of the whole, shared evenly. Each body needs at least 1e-6 kg."},
    {MEMBER(orr_soft_def, compliance), FIELD_FLOAT, .max = ORR_COMPLIANCE_MAX, .unit = "m/N",
     .default_text = "0; for a blob, enough to wobble", .doc = "How far each link gives under load."},
    {MEMBER(orr_soft_def, break_force), FIELD_FLOAT, FIELD_OPTIONAL, .min = ORR_POSITIVE_MIN, .max = ORR_BREAK_FORCE_MAX,
     .unit = "N", .default_text = "none", .doc = "It tears wherever a link bears more."},
    {MEMBER(orr_soft_def, vel), FIELD_VEC2, FIELD_LENGTH, .max = ORR_SPEED_MAX, .unit = "m/s", .default_text = "[0,0]",
     .doc = "This and the rest are given to each body, as by add."},
    {MEMBER(orr_soft_def, friction), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FRICTION_MAX, .default_text = "0.4", .doc = "Its grip."},
    {MEMBER(orr_soft_def, drag), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_DRAG_MAX, .unit = "1/s",
     .default_text = "the world's air_drag", .doc = "Calms it."},
    {MEMBER(orr_soft_def, category), FIELD_BITS, .default_text = "1", .doc = "What it is, for masks."},
    {MEMBER(orr_soft_def, mask), FIELD_BITS, .default_text = "all", .doc = "The categories that it meets."},
    {0},
};

static const sim_field metadata_fields[] = {
    {"data", offsetof(soft_args, metadata.data), FIELD_JSON, FIELD_OPTIONAL, .max = 1024, .default_text = "none",
     .doc = "Up to 1 KiB that is given back as it came."},
    {MEMBER(soft_args, temporary), FIELD_BOOL, FIELD_NOT_FOR_RULES, .default_text = "false",
     .doc = "It goes when this connection closes."},
    {0},
};

static const sim_field rope_fields[] = {
    {DEF(rope_args, from), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Where it starts."},
    {DEF(rope_args, to), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Where it ends."},
    {MEMBER(rope_args, a), FIELD_BODY, .doc = "A body to tie it to, at the point from."},
    {MEMBER(rope_args, b), FIELD_BODY, .doc = "A body to tie it to, at the point to."},
    {DEF(rope_args, pin), FIELD_CHOICES, WORDS("from", "to"), .default_text = "neither",
     .doc = "The ends that are fixed where they are."},
    {DEF(rope_args, segments), FIELD_INT, .min = 2, .max = ORR_ROPE_SEGMENTS_MAX, .default_text = "20",
     .doc = "How many links."},
    {DEF(rope_args, length), FIELD_FLOAT, .min = 1e-3, .max = ORR_REACH_MAX, .unit = "m",
     .default_text = "the distance between its ends", .doc = "More leaves it slack."},
    {DEF(rope_args, radius), FIELD_FLOAT, .min = 1e-3, .max = ORR_RADIUS_MAX,
     .unit = "m", .default_text = "a third of the distance between beads", .doc = "Of each bead."},
    SOFT_GROUPS(rope_args),
    {0},
};

static const sim_field tie_fields[] = {
    {MEMBER(rope_args, at_a), FIELD_VEC2, .max = FLT_MAX},
    {MEMBER(rope_args, at_b), FIELD_VEC2, .max = FLT_MAX},
    {0},
};

static const sim_field cloth_fields[] = {
    {DEF(cloth_args, pos), FIELD_POS, .unit = "m", .default_text = "[0,0]",
     .doc = "Its centre. Each of its bodies must lie within 100 km of the origin."},
    {DEF(cloth_args, size), FIELD_VEC2, .max = ORR_SIZE_MAX, .unit = "m", .default_text = "[2,2]",
     .doc = "Its width and height."},
    {DEF(cloth_args, columns), FIELD_INT, .min = 2, .max = ORR_CLOTH_SIDE_MAX, .default_text = "10",
     .doc = "Knots across."},
    {DEF(cloth_args, rows), FIELD_INT, .min = 2, .max = ORR_CLOTH_SIDE_MAX, .default_text = "10",
     .doc = "Knots down."},
    {DEF(cloth_args, pin), FIELD_CHOICE, WORDS("top", "corners", "none"), .default_text = "top",
     .doc = "Which knots are static: the top row, its two ends, or none."},
    {DEF(cloth_args, radius), FIELD_FLOAT, .min = 1e-3, .max = ORR_RADIUS_MAX,
     .unit = "m", .default_text = "none: they are particles",
     .doc = "Makes the knots circles, so that they meet dynamic bodies."},
    SOFT_GROUPS(cloth_args),
    {0},
};

static const sim_field blob_fields[] = {
    {DEF(blob_args, pos), FIELD_POS, .unit = "m", .default_text = "[0,0]",
     .doc = "Its centre. Each of its bodies must lie within 100 km of the origin."},
    {DEF(blob_args, radius), FIELD_FLOAT, .min = 1e-2, .max = ORR_RADIUS_MAX, .unit = "m", .default_text = "1",
     .doc = "To the outside of its beads."},
    {DEF(blob_args, segments), FIELD_INT, .min = 6, .max = ORR_BLOB_SEGMENTS_MAX, .default_text = "24",
     .doc = "How many beads, and links."},
    SOFT_GROUPS(blob_args),
    {0},
};
// clang-format on

const sim_edit_type sim_rope = {"rope",
                                rope_fields,
                                sizeof(rope_args),
                                .derived = tie_fields,
                                .prepare = prepare_rope,
                                .creates = count_rope,
                                .apply = apply_rope};
const sim_edit_type sim_cloth = {
    "cloth", cloth_fields, sizeof(cloth_args), .prepare = prepare_cloth, .creates = count_cloth, .apply = apply_cloth};
const sim_edit_type sim_blob = {
    "blob", blob_fields, sizeof(blob_args), .prepare = prepare_blob, .creates = count_blob, .apply = apply_blob};
