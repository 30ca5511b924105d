// These edits lay out ropes, cloths and blobs. Each is only bodies, called its nodes, and ordinary links.
#include "simulation/edits/handlers.h"

#include <float.h>
#include <math.h>

#define TURN 6.283185307179586

/// The three edits share these values, which are the pattern for each of their nodes and links.
typedef struct soft_args {
    sim_body_spec node;
    sim_link_spec link;
    float mass;
} soft_args;

/// A builder adds the nodes and links of one soft body.
typedef struct builder {
    sim_world *world;
    sim_body_spec node;
    sim_link_spec link;
    orr_body_id first; ///< The id of the first node. The rest follow it.
    sim_error *error;
} builder;

static void prepare_soft(soft_args *soft) {
    *soft = (soft_args){.node.def = orr_body_def_default(), .link.def = orr_link_def_default(), .mass = 1};
    soft->node.def.fixed_rotation = true; // A node that rolled would have no grip.
}

static builder builder_for(sim_world *world, const soft_args *soft, sim_error *error) {
    return (builder){world, soft->node, soft->link, orr_world_progress(world->state.engine).last_body + 1, error};
}

// Checks that the nodes and links fit, and shares out the mass. The values begin with a soft_args.
static bool begin_nodes(builder *self, const sim_edit_type *type, sim_values values) {
    uint64_t counts[ENTITY_KINDS] = {0};
    type->creates(values, counts);
    const int nodes = (int)counts[BODY];
    if (!sim_check_capacity(self->world, BODY, counts[BODY], self->error) ||
        !sim_check_capacity(self->world, LINK, counts[LINK], self->error)) {
        return false;
    }
    self->node.def.mass = ((const soft_args *)values.data)->mass / (float)nodes;
    return self->node.def.mass >= ORR_MASS_MIN ||
           FAIL(self->error, BAD_VALUE, "mass", "mass is shared by %d bodies, and each needs 1e-6 kg; give more",
                nodes);
}

static bool add_node(builder *self, orr_pos pos) {
    self->node.def.pos = pos;
    return sim_create_body(self->world, &self->node, self->error);
}

// Joins two nodes, which are counted from 0.
static bool join_nodes(builder *self, int a, int b) {
    self->link.def.a = self->first + (orr_body_id)a;
    self->link.def.b = self->first + (orr_body_id)b;
    return sim_create_link(self->world, &self->link, self->error);
}

// The C library's hypot differs between machines.
static double distance(orr_pos from, orr_pos to) {
    return sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

// ---- rope

typedef struct rope_args {
    soft_args soft;
    orr_pos ends[2];
    sim_ref holders[2];
    orr_vec2 ties[2]; ///< Each end's point on the body that holds it, in local coordinates.
    uint8_t pinned;   ///< It has a bit for each end.
    int segments;
    float length;
} rope_args;

static void prepare_rope(void *args) {
    rope_args *rope = args;
    prepare_soft(&rope->soft);
    rope->soft.link.def.kind = ORR_ROPE;
    rope->segments = 20;
}

static bool is_pinned(sim_values values, int end) {
    return ((const rope_args *)values.data)->pinned & 1U << end;
}

static bool is_tied(sim_values values, int end) {
    const rope_args *rope = values.data;
    return GIVEN(values, rope->holders[end]);
}

// A free end is a node. Any other is a point on a body, or in the world.
static bool is_held(sim_values values, int end) {
    return is_pinned(values, end) || is_tied(values, end);
}

static bool check_rope(sim_values values, sim_error *error) {
    const rope_args *rope = values.data;
    if ((is_pinned(values, 0) && is_tied(values, 0)) || (is_pinned(values, 1) && is_tied(values, 1))) {
        return FAIL(error, BAD_VALUE, "pin", "an end that is tied to a body cannot be pinned too");
    }
    return distance(rope->ends[0], rope->ends[1]) >= 1e-3 ||
           FAIL(error, BAD_VALUE, "to", "to must be at least 1 mm away from the point in \"from\"");
}

static int nodes_of_rope(sim_values values) {
    return ((const rope_args *)values.data)->segments + 1 - is_held(values, 0) - is_held(values, 1);
}

static void count_rope(sim_values values, uint64_t counts[ENTITY_KINDS]) {
    counts[BODY] = (uint64_t)nodes_of_rope(values);
    counts[LINK] = (uint64_t)((const rope_args *)values.data)->segments;
}

static bool find_tie(const builder *self, sim_values values, int end) {
    rope_args *rope = values.data;
    if (!is_tied(values, end)) return true;
    orr_vec2 local = {0};
    const orr_status status =
        orr_body_to_local(self->world->state.engine, rope->holders[end].id, rope->ends[end], &local);
    sim_resolve_vec2(values, &rope->ties[end], local);
    return sim_engine_agreed(self->world, status, self->error);
}

static bool tie_end(const builder *self, const rope_args *rope, int end, int node) {
    sim_link_spec tie = self->link;
    tie.def.a = self->first + (orr_body_id)node;
    tie.def.b = rope->holders[end].id;
    tie.def.anchor = rope->ends[end];
    tie.def.at_b = rope->ties[end];
    return sim_create_link(self->world, &tie, self->error);
}

static bool apply_rope(sim_world *world, sim_values values, sim_error *error) {
    const rope_args *rope = values.data;
    builder self = builder_for(world, &rope->soft, error);
    const orr_pos from = rope->ends[0];
    const orr_pos to = rope->ends[1];
    const int nodes = nodes_of_rope(values);
    const bool held[2] = {is_held(values, 0), is_held(values, 1)};
    const double spacing = distance(from, to) / rope->segments;
    self.link.def.length = GIVEN(values, rope->length) ? rope->length / (float)rope->segments : (float)spacing;
    if (!GIVEN(values, rope->soft.node.def.radius)) self.node.def.radius = fmaxf(ORR_RADIUS_MIN, (float)spacing / 3);

    if (!begin_nodes(&self, &sim_rope, values) || !find_tie(&self, values, 0) || !find_tie(&self, values, 1))
        return false;
    for (int i = 0; i < nodes; i++) {
        const double along = (double)(i + held[0]) / rope->segments;
        if (!add_node(&self, (orr_pos){from.x + along * (to.x - from.x), from.y + along * (to.y - from.y)}))
            return false;
    }
    if (held[0] && !tie_end(&self, rope, 0, 0)) return false;
    for (int i = 1; i < nodes; i++) {
        if (!join_nodes(&self, i - 1, i)) return false;
    }
    return !held[1] || tie_end(&self, rope, 1, nodes - 1);
}

// ---- cloth

typedef enum cloth_pins { PIN_TOP, PIN_CORNERS, PIN_NONE } cloth_pins;

typedef struct cloth_args {
    soft_args soft;
    orr_pos pos;
    orr_vec2 size;
    int columns, rows;
    cloth_pins pin;
} cloth_args;

static void prepare_cloth(void *args) {
    cloth_args *cloth = args;
    prepare_soft(&cloth->soft);
    cloth->size = (orr_vec2){2, 2};
    cloth->columns = cloth->rows = 10;
}

static bool check_cloth(sim_values values, sim_error *error) {
    const orr_vec2 size = ((const cloth_args *)values.data)->size;
    return (size.x >= 1e-3f && size.y >= 1e-3f) ||
           FAIL(error, BAD_VALUE, "size", "size must be at least 1 mm each way");
}

static void count_cloth(sim_values values, uint64_t counts[ENTITY_KINDS]) {
    const cloth_args *cloth = values.data;
    counts[BODY] = (uint64_t)cloth->columns * (uint64_t)cloth->rows;
    counts[LINK] = 2 * counts[BODY] - (uint64_t)cloth->columns - (uint64_t)cloth->rows;
}

static bool add_cloth_node(builder *self, const cloth_args *cloth, int column, int row) {
    const bool at_side = column == 0 || column == cloth->columns - 1;
    const bool pinned = row == 0 && (cloth->pin == PIN_TOP || (cloth->pin == PIN_CORNERS && at_side));
    const double right = (double)column / (cloth->columns - 1) - 0.5;
    const double up = 0.5 - (double)row / (cloth->rows - 1);
    const orr_pos pos = {cloth->pos.x + right * (double)cloth->size.x, cloth->pos.y + up * (double)cloth->size.y};
    self->node.def.type = pinned ? ORR_STATIC : ORR_DYNAMIC;
    return add_node(self, pos);
}

static bool apply_cloth(sim_world *world, sim_values values, sim_error *error) {
    const cloth_args *cloth = values.data;
    builder self = builder_for(world, &cloth->soft, error);
    const int columns = cloth->columns;
    const int nodes = columns * cloth->rows;
    if (!GIVEN(values, cloth->soft.node.def.radius)) self.node.def.shape = ORR_PARTICLE;

    if (!begin_nodes(&self, &sim_cloth, values)) return false;
    for (int i = 0; i < nodes; i++) {
        if (!add_cloth_node(&self, cloth, i % columns, i / columns)) return false;
    }
    for (int i = 0; i < nodes; i++) {
        if (i % columns > 0 && !join_nodes(&self, i - 1, i)) return false;
        if (i >= columns && !join_nodes(&self, i - columns, i)) return false;
    }
    return true;
}

// ---- blob

#define BLOB_NODE_RADIUS 0.6 // This is a share of their spacing, so that nodes overlap and nothing slips between.
#define BLOB_GIVE 0.01       // This lets the ring stretch by about a tenth under a pull of the blob's own weight.

typedef struct blob_args {
    soft_args soft;
    orr_pos pos;
    float radius;
    int segments;
} blob_args;

static void prepare_blob(void *args) {
    blob_args *blob = args;
    prepare_soft(&blob->soft);
    blob->radius = 1;
    blob->segments = 24;
}

static void count_blob(sim_values values, uint64_t counts[ENTITY_KINDS]) {
    counts[BODY] = counts[LINK] = (uint64_t)((const blob_args *)values.data)->segments;
}

// Sums the series of exp(i angle) for up to half a turn, since the C library's cos and sin differ between machines.
static orr_pos direction_of(double angle) {
    orr_pos sum = {0, 0};
    orr_pos term = {1, 0};
    for (int n = 1; n <= 30; n++) {
        sum = (orr_pos){sum.x + term.x, sum.y + term.y};
        term = (orr_pos){-term.y * angle / n, term.x * angle / n};
    }
    return sum;
}

static bool apply_blob(sim_world *world, sim_values values, sim_error *error) {
    const blob_args *blob = values.data;
    builder self = builder_for(world, &blob->soft, error);
    const int count = blob->segments;
    const double step = TURN / count;
    const double chord = 2 * direction_of(step / 2).y;
    const double ring = (double)blob->radius / (1 + BLOB_NODE_RADIUS * chord); // The nodes' centres lie at this radius.
    const double spacing = ring * chord;
    self.node.def.radius = (float)(BLOB_NODE_RADIUS * spacing);
    self.link.def.area = (float)(ring * ring * direction_of(step).y / 2);
    if (!GIVEN(values, blob->soft.link.def.compliance)) {
        self.link.def.compliance = (float)fmin(BLOB_GIVE * spacing / (double)blob->soft.mass, ORR_COMPLIANCE_MAX);
    }
    if (self.node.def.radius < ORR_RADIUS_MIN) {
        return FAIL(error, BAD_VALUE, "segments", "%d segments need beads under 1 mm; give fewer, or a larger radius",
                    count);
    }

    if (!begin_nodes(&self, &sim_blob, values)) return false;
    for (int i = 0; i < count; i++) {
        const orr_pos out = direction_of(step * (2 * i > count ? i - count : i));
        if (!add_node(&self, (orr_pos){blob->pos.x + ring * out.x, blob->pos.y + ring * out.y})) return false;
    }
    for (int i = 0; i < count; i++) {
        if (!join_nodes(&self, i, (i + 1) % count)) return false;
    }
    return true;
}

// ---- The tables

#define NODE(member) .name = #member, .offset = offsetof(soft_args, node.def.member)
#define LINK_DEF(member) .name = #member, .offset = offsetof(soft_args, link.def.member)

// clang-format off
static const sim_field soft_fields[] = {
    {MEMBER(soft_args, mass), FIELD_FLOAT, .min = 1e-6, .max = ORR_MASS_MAX, .unit = "kg", .default_text = "1",
     .doc = "Of the whole, shared evenly. Each body needs at least 1e-6 kg."},
    {LINK_DEF(compliance), FIELD_FLOAT, .max = ORR_COMPLIANCE_MAX, .unit = "m/N",
     .default_text = "0; for a blob, enough to wobble", .doc = "How far each link gives under load."},
    {LINK_DEF(break_force), FIELD_FLOAT, FIELD_OPTIONAL, .min = ORR_POSITIVE_MIN, .max = ORR_BREAK_FORCE_MAX,
     .unit = "N", .default_text = "none", .doc = "It tears wherever a link bears more."},
    {NODE(vel), FIELD_VEC2, FIELD_LENGTH, .max = ORR_SPEED_MAX, .unit = "m/s", .default_text = "[0,0]",
     .doc = "This and the rest are given to each body, as by add."},
    {NODE(friction), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FRICTION_MAX, .default_text = "0.4", .doc = "Its grip."},
    {NODE(drag), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_DRAG_MAX, .unit = "1/s",
     .default_text = "the world's air_drag", .doc = "Calms it."},
    {NODE(category), FIELD_BITS, .default_text = "1", .doc = "What it is, for masks."},
    {NODE(mask), FIELD_BITS, .default_text = "all", .doc = "The categories that it meets."},
    {"data", offsetof(soft_args, node.metadata.data), FIELD_JSON, FIELD_OPTIONAL, .max = 1024, .default_text = "none",
     .doc = "Up to 1 KiB that is given back as it came."},
    {"temporary", offsetof(soft_args, node.temporary), FIELD_BOOL, .default_text = "false",
     .doc = "It goes when this connection closes."},
    {0},
};

static const sim_field rope_fields[] = {
    {"from", offsetof(rope_args, ends[0]), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Where it starts."},
    {"to", offsetof(rope_args, ends[1]), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Where it ends."},
    {"a", offsetof(rope_args, holders[0]), FIELD_BODY, .doc = "A body to tie it to, at the point from."},
    {"b", offsetof(rope_args, holders[1]), FIELD_BODY, .doc = "A body to tie it to, at the point to."},
    {"pin", offsetof(rope_args, pinned), FIELD_CHOICES, WORDS("from", "to"), .default_text = "neither",
     .doc = "The ends that are fixed where they are."},
    {MEMBER(rope_args, segments), FIELD_INT, .min = 2, .max = 1e5, .default_text = "20", .doc = "How many links."},
    {MEMBER(rope_args, length), FIELD_FLOAT, .min = 1e-3, .max = ORR_REACH_MAX, .unit = "m",
     .default_text = "the distance between its ends", .doc = "More leaves it slack."},
    {"radius", offsetof(rope_args, soft.node.def.radius), FIELD_FLOAT, .min = 1e-3, .max = ORR_RADIUS_MAX,
     .unit = "m", .default_text = "a third of the distance between beads", .doc = "Of each bead."},
    {GROUP(soft_fields, offsetof(rope_args, soft))},
    {0},
};

static const sim_field tie_fields[] = {
    {"at_a", offsetof(rope_args, ties[0]), FIELD_VEC2, .max = FLT_MAX},
    {"at_b", offsetof(rope_args, ties[1]), FIELD_VEC2, .max = FLT_MAX},
    {0},
};

static const sim_field cloth_fields[] = {
    {MEMBER(cloth_args, pos), FIELD_POS, .unit = "m", .default_text = "[0,0]",
     .doc = "Its centre. Each of its bodies must lie within 100 km of the origin."},
    {MEMBER(cloth_args, size), FIELD_VEC2, .max = ORR_SIZE_MAX, .unit = "m", .default_text = "[2,2]",
     .doc = "Its width and height."},
    {MEMBER(cloth_args, columns), FIELD_INT, .min = 2, .max = 1000, .default_text = "10", .doc = "Knots across."},
    {MEMBER(cloth_args, rows), FIELD_INT, .min = 2, .max = 1000, .default_text = "10", .doc = "Knots down."},
    {MEMBER(cloth_args, pin), FIELD_CHOICE, WORDS("top", "corners", "none"), .default_text = "top",
     .doc = "Which knots are static: the top row, its two ends, or none."},
    {"radius", offsetof(cloth_args, soft.node.def.radius), FIELD_FLOAT, .min = 1e-3, .max = ORR_RADIUS_MAX,
     .unit = "m", .default_text = "none: they are particles",
     .doc = "Makes the knots circles, so that they meet dynamic bodies."},
    {GROUP(soft_fields, offsetof(cloth_args, soft))},
    {0},
};

static const sim_field blob_fields[] = {
    {MEMBER(blob_args, pos), FIELD_POS, .unit = "m", .default_text = "[0,0]",
     .doc = "Its centre. Each of its bodies must lie within 100 km of the origin."},
    {MEMBER(blob_args, radius), FIELD_FLOAT, .min = 1e-2, .max = ORR_RADIUS_MAX, .unit = "m", .default_text = "1",
     .doc = "To the outside of its beads."},
    {MEMBER(blob_args, segments), FIELD_INT, .min = 6, .max = 1000, .default_text = "24",
     .doc = "How many beads, and links."},
    {GROUP(soft_fields, offsetof(blob_args, soft))},
    {0},
};
// clang-format on

const sim_edit_type sim_rope = {"rope",
                                rope_fields,
                                sizeof(rope_args),
                                .derived = tie_fields,
                                .prepare = prepare_rope,
                                .check = check_rope,
                                .creates = count_rope,
                                .apply = apply_rope};
const sim_edit_type sim_cloth = {"cloth",
                                 cloth_fields,
                                 sizeof(cloth_args),
                                 .prepare = prepare_cloth,
                                 .check = check_cloth,
                                 .creates = count_cloth,
                                 .apply = apply_cloth};
const sim_edit_type sim_blob = {
    "blob", blob_fields, sizeof(blob_args), .prepare = prepare_blob, .creates = count_blob, .apply = apply_blob};
