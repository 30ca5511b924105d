// Ropes, cloths and blobs. Each is only bodies and links, laid out by one command and ordinary from then on.
#include "simulation/edits/bodies.h"
#include "simulation/edits/links.h"

#include <float.h>
#include <math.h>

#define TURN 6.283185307179586

/// What the three commands share: the model for each of their bodies and links.
typedef struct soft_args {
    sim_body_spec node;
    sim_link_spec link;
    float mass;
    orr_body_id first; ///< The id of the first bead. The rest follow it.
} soft_args;

static void prepare_soft(soft_args *soft) {
    *soft = (soft_args){.node.def = orr_body_def_default(), .link.def = orr_link_def_default(), .mass = 1};
    soft->node.def.fixed_rotation = true; // A bead that rolled would have no grip.
}

// Checks that the beads and threads fit, shares out the mass, and opens the reply's list of bodies.
static bool begin_beads(proto_call *self, soft_args *soft) {
    uint64_t counts[ENTITY_KINDS] = {0};
    self->command->creates(self, counts);
    const int nodes = (int)counts[BODY];
    if (!proto_call_has_room(self, BODY, counts[BODY]) || !proto_call_has_room(self, LINK, counts[LINK])) return false;
    soft->node.def.mass = soft->mass / (float)nodes;
    if (soft->node.def.mass < ORR_MASS_MIN) {
        return FAIL(self->error, BAD_VALUE, "mass", "mass is shared by %d bodies, and each needs 1e-6 kg; give more",
                    nodes);
    }
    soft->first = orr_world_progress(self->world->state.engine).last_body + 1;
    proto_json_begin_list(self->reply, "bodies");
    return true;
}

static void begin_threads(proto_call *self) {
    proto_json_end_list(self->reply);
    proto_json_begin_list(self->reply, "links");
}

static bool end_threads(proto_call *self) {
    proto_json_end_list(self->reply);
    return true;
}

static bool add_bead(proto_call *self, soft_args *soft, orr_pos pos) {
    soft->node.def.pos = pos;
    return proto_call_create_body(self, &soft->node, NULL);
}

// Joins two beads, counted from 0.
static bool add_thread(proto_call *self, soft_args *soft, int a, int b) {
    soft->link.def.a = soft->first + (orr_body_id)a;
    soft->link.def.b = soft->first + (orr_body_id)b;
    return proto_call_create_link(self, &soft->link, NULL);
}

// Not hypot, which differs between machines.
static double distance(orr_pos from, orr_pos to) {
    return sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

// ---- rope

typedef struct rope_args {
    soft_args soft;
    orr_pos ends[2];
    orr_body_id holders[2];
    orr_vec2 ties[2]; ///< Where each end is on its holder, in that body's own frame.
    uint8_t pinned;   ///< A bit for each end.
    int segments;
    float length;
} rope_args;

static void prepare_rope(void *args) {
    rope_args *rope = args;
    prepare_soft(&rope->soft);
    rope->soft.link.def.kind = ORR_ROPE;
    rope->segments = 20;
}

static bool is_pinned(const rope_args *rope, int end) {
    return rope->pinned & 1U << end;
}

static bool check_rope(proto_call *self) {
    const rope_args *rope = self->args;
    if ((is_pinned(rope, 0) && proto_call_has(self, "a")) || (is_pinned(rope, 1) && proto_call_has(self, "b"))) {
        return FAIL(self->error, BAD_VALUE, "pin", "an end that is tied to a body cannot be pinned too");
    }
    return distance(rope->ends[0], rope->ends[1]) >= 1e-3 ||
           FAIL(self->error, BAD_VALUE, "to", "to must be at least 1 mm away from the point in \"from\"");
}

// A free end is a bead. Any other is a point on a body, or in the world.
static bool is_held(const proto_call *self, int end) {
    return is_pinned(self->args, end) || proto_call_has(self, end == 0 ? "a" : "b");
}

static int beads_of_rope(const proto_call *self) {
    return ((const rope_args *)self->args)->segments + 1 - is_held(self, 0) - is_held(self, 1);
}

static void count_rope(const proto_call *self, uint64_t counts[ENTITY_KINDS]) {
    counts[BODY] = (uint64_t)beads_of_rope(self);
    counts[LINK] = (uint64_t)((const rope_args *)self->args)->segments;
}

static const sim_field tie_fields[] = {
    {"at_a", offsetof(rope_args, ties[0]), FIELD_VEC2, .max = FLT_MAX},
    {"at_b", offsetof(rope_args, ties[1]), FIELD_VEC2, .max = FLT_MAX},
    {0},
};

static bool find_ties(proto_call *self, rope_args *rope) {
    if (rope->holders[0] == 0 && rope->holders[1] == 0) return true;
    const orr_world *engine = self->world->state.engine;
    for (int end = 0; end < 2; end++) {
        if (rope->holders[end] == 0) continue;
        const orr_status status = orr_body_to_local(engine, rope->holders[end], rope->ends[end], &rope->ties[end]);
        if (!sim_engine_agreed(self->world, status, self->error)) return false;
    }
    proto_notes_note(self->resolved, tie_fields, rope);
    return proto_notes_recall(&self->reader, tie_fields, rope, sizeof *rope);
}

static bool tie_end(proto_call *self, const rope_args *rope, int end, int node) {
    sim_link_spec tie = rope->soft.link;
    tie.def.a = rope->soft.first + (orr_body_id)node;
    tie.def.b = rope->holders[end];
    tie.def.anchor = rope->ends[end];
    tie.def.at_b = rope->ties[end];
    return proto_call_create_link(self, &tie, NULL);
}

static bool run_rope(proto_call *self) {
    rope_args *rope = self->args;
    soft_args *soft = &rope->soft;
    const orr_pos from = rope->ends[0];
    const orr_pos to = rope->ends[1];
    const int nodes = beads_of_rope(self);
    const bool held[2] = {is_held(self, 0), is_held(self, 1)};
    const double spacing = distance(from, to) / rope->segments;
    soft->link.def.length = proto_call_has(self, "length") ? rope->length / (float)rope->segments : (float)spacing;
    if (!proto_call_has(self, "radius")) soft->node.def.radius = fmaxf(ORR_RADIUS_MIN, (float)spacing / 3);

    if (!begin_beads(self, soft) || !find_ties(self, rope)) return false;
    for (int i = 0; i < nodes; i++) {
        const double along = (double)(i + held[0]) / rope->segments;
        const orr_pos pos = {from.x + along * (to.x - from.x), from.y + along * (to.y - from.y)};
        if (!add_bead(self, soft, pos)) return false;
    }
    begin_threads(self);
    if (held[0] && !tie_end(self, rope, 0, 0)) return false;
    for (int i = 1; i < nodes; i++) {
        if (!add_thread(self, soft, i - 1, i)) return false;
    }
    return (!held[1] || tie_end(self, rope, 1, nodes - 1)) && end_threads(self);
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

static bool check_cloth(proto_call *self) {
    const orr_vec2 size = ((const cloth_args *)self->args)->size;
    return (size.x >= 1e-3f && size.y >= 1e-3f) ||
           FAIL(self->error, BAD_VALUE, "size", "size must be at least 1 mm each way");
}

static void count_cloth(const proto_call *self, uint64_t counts[ENTITY_KINDS]) {
    const cloth_args *cloth = self->args;
    counts[BODY] = (uint64_t)cloth->columns * (uint64_t)cloth->rows;
    counts[LINK] = 2 * counts[BODY] - (uint64_t)cloth->columns - (uint64_t)cloth->rows;
}

static bool add_knot(proto_call *self, cloth_args *cloth, int column, int row) {
    const bool at_side = column == 0 || column == cloth->columns - 1;
    const bool pinned = row == 0 && (cloth->pin == PIN_TOP || (cloth->pin == PIN_CORNERS && at_side));
    const double right = (double)column / (cloth->columns - 1) - 0.5;
    const double up = 0.5 - (double)row / (cloth->rows - 1);
    const orr_pos pos = {cloth->pos.x + right * (double)cloth->size.x, cloth->pos.y + up * (double)cloth->size.y};
    cloth->soft.node.def.type = pinned ? ORR_STATIC : ORR_DYNAMIC;
    return add_bead(self, &cloth->soft, pos);
}

static bool run_cloth(proto_call *self) {
    cloth_args *cloth = self->args;
    soft_args *soft = &cloth->soft;
    const int columns = cloth->columns;
    const int knots = columns * cloth->rows;
    if (!proto_call_has(self, "radius")) soft->node.def.shape = ORR_PARTICLE;

    if (!begin_beads(self, soft)) return false;
    for (int i = 0; i < knots; i++) {
        if (!add_knot(self, cloth, i % columns, i / columns)) return false;
    }
    begin_threads(self);
    for (int i = 0; i < knots; i++) {
        if (i % columns > 0 && !add_thread(self, soft, i - 1, i)) return false;
        if (i >= columns && !add_thread(self, soft, i - columns, i)) return false;
    }
    return end_threads(self);
}

// ---- blob

#define BLOB_BEAD_RADIUS 0.6 // Of the distance between neighbours, so that they overlap and nothing slips between.
#define BLOB_GIVE 0.01       // Makes the skin stretch by about a tenth under a pull of the blob's own weight.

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

static void count_blob(const proto_call *self, uint64_t counts[ENTITY_KINDS]) {
    counts[BODY] = counts[LINK] = (uint64_t)((const blob_args *)self->args)->segments;
}

// The cosine and sine of up to half a turn, as the series of exp(i angle): the C library's differ between machines.
static orr_pos direction_of(double angle) {
    orr_pos sum = {0, 0};
    orr_pos term = {1, 0};
    for (int n = 1; n <= 30; n++) {
        sum = (orr_pos){sum.x + term.x, sum.y + term.y};
        term = (orr_pos){-term.y * angle / n, term.x * angle / n};
    }
    return sum;
}

static bool run_blob(proto_call *self) {
    blob_args *blob = self->args;
    soft_args *soft = &blob->soft;
    const int count = blob->segments;
    const double step = TURN / count;
    const double chord = 2 * direction_of(step / 2).y;
    const double ring = (double)blob->radius / (1 + BLOB_BEAD_RADIUS * chord); // Through the beads' centres.
    const double spacing = ring * chord;
    soft->node.def.radius = (float)(BLOB_BEAD_RADIUS * spacing);
    soft->link.def.area = (float)(ring * ring * direction_of(step).y / 2);
    if (!proto_call_has(self, "compliance"))
        soft->link.def.compliance = (float)fmin(BLOB_GIVE * spacing / (double)soft->mass, ORR_COMPLIANCE_MAX);
    if (soft->node.def.radius < ORR_RADIUS_MIN) {
        return FAIL(self->error, BAD_VALUE, "segments",
                    "%d segments need beads under 1 mm; give fewer, or a larger radius", count);
    }

    if (!begin_beads(self, soft)) return false;
    for (int i = 0; i < count; i++) {
        const orr_pos out = direction_of(step * (2 * i > count ? i - count : i));
        if (!add_bead(self, soft, (orr_pos){blob->pos.x + ring * out.x, blob->pos.y + ring * out.y})) return false;
    }
    begin_threads(self);
    for (int i = 0; i < count; i++) {
        if (!add_thread(self, soft, i, (i + 1) % count)) return false;
    }
    return end_threads(self);
}

// ---- The table

#define BEAD(member) .name = #member, .offset = offsetof(soft_args, node.def.member)
#define THREAD(member) .name = #member, .offset = offsetof(soft_args, link.def.member)
#define REPLIES_WITH_IDS .reply = "bodies, links: their ids", .reply_type = "bodies: number[]; links: number[]"

// clang-format off
static const sim_field soft_fields[] = {
    {MEMBER(soft_args, mass), FIELD_FLOAT, .min = 1e-6, .max = ORR_MASS_MAX, .unit = "kg", .default_text = "1",
     .doc = "Of the whole, shared evenly. Each body needs at least 1e-6 kg."},
    {THREAD(compliance), FIELD_FLOAT, .max = ORR_COMPLIANCE_MAX, .unit = "m/N",
     .default_text = "0; for a blob, enough to wobble", .doc = "How far each link gives under load."},
    {THREAD(break_force), FIELD_FLOAT, FIELD_OPTIONAL, .min = ORR_POSITIVE_MIN, .max = ORR_BREAK_FORCE_MAX,
     .unit = "N", .default_text = "none", .doc = "It tears wherever a link bears more."},
    {BEAD(vel), FIELD_VEC2, FIELD_LENGTH, .max = ORR_SPEED_MAX, .unit = "m/s", .default_text = "[0,0]",
     .doc = "This and the rest are given to each body, as by add."},
    {BEAD(friction), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FRICTION_MAX, .default_text = "0.4", .doc = "Its grip."},
    {BEAD(drag), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_DRAG_MAX, .unit = "1/s", .default_text = "the world's air_drag",
     .doc = "Calms it."},
    {BEAD(category), FIELD_BITS, .default_text = "1", .doc = "What it is, for masks."},
    {BEAD(mask), FIELD_BITS, .default_text = "all", .doc = "The categories that it meets."},
    {"data", offsetof(soft_args, node.metadata.data), FIELD_JSON, FIELD_OPTIONAL, .max = 1024, .default_text = "none",
     .doc = "Up to 1 KiB that is given back as it came."},
    {"temporary", offsetof(soft_args, node.temporary), FIELD_BOOL, .default_text = "false",
     .doc = "It goes when this connection closes."},
    {0},
};

const proto_command proto_soft_commands[] = {
    {.name = "rope", .summary = "Adds a row of beads, joined by links that only pull.", REPLIES_WITH_IDS,
     .example = "{'cmd':'rope','from':[0,8],'to':[4,8],'segments':10,'pin':['from']}",
     .flags = WRITES, .args_size = sizeof(rope_args), .prepare = prepare_rope, .check = check_rope,
     .creates = count_rope, .run = run_rope,
     FIELDS({"from", offsetof(rope_args, ends[0]), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Where it starts."},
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
            {GROUP(soft_fields, offsetof(rope_args, soft))})},

    {.name = "cloth", .summary = "Adds a grid of knots, row by row from the top left, joined by rods.",
     REPLIES_WITH_IDS,
     .example = "{'cmd':'cloth','pos':[0,6],'size':[3,2],'columns':7,'rows':5,'break_force':40}",
     .flags = WRITES, .args_size = sizeof(cloth_args), .prepare = prepare_cloth, .check = check_cloth,
     .creates = count_cloth, .run = run_cloth,
     FIELDS({MEMBER(cloth_args, pos), FIELD_POS, .unit = "m", .default_text = "[0,0]",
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
            {GROUP(soft_fields, offsetof(cloth_args, soft))})},

    {.name = "blob", .summary = "Adds a ring of beads, counter-clockwise, that keeps its area.", REPLIES_WITH_IDS,
     .example = "{'cmd':'blob','pos':[0,4],'radius':1}",
     .flags = WRITES, .args_size = sizeof(blob_args), .prepare = prepare_blob, .creates = count_blob, .run = run_blob,
     FIELDS({MEMBER(blob_args, pos), FIELD_POS, .unit = "m", .default_text = "[0,0]",
             .doc = "Its centre. Each of its bodies must lie within 100 km of the origin."},
            {MEMBER(blob_args, radius), FIELD_FLOAT, .min = 1e-2, .max = ORR_RADIUS_MAX, .unit = "m", .default_text = "1",
             .doc = "To the outside of its beads."},
            {MEMBER(blob_args, segments), FIELD_INT, .min = 6, .max = 1000, .default_text = "24",
             .doc = "How many beads, and links."},
            {GROUP(soft_fields, offsetof(blob_args, soft))})},
    {0},
};
// clang-format on
