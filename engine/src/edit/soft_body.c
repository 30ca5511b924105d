// Lays out ropes, cloths and blobs. Each is laid out twice: first as a trial, which counts and checks its nodes and
// links, and then, when nothing can fail, in the world.
#include <assert.h>

#include "world/input_checks.h"
#include "world/world.h"

typedef struct builder {
    orr_world *world;
    orr_body_def node; ///< This and `link` are the patterns for all the nodes and links.
    orr_link_def link;
    orr_soft_ids ids; ///< Of those that have been laid out so far.
    bool is_trial;
} builder;

typedef orr_status layout(builder *self, const void *def);

static orr_soft_def soft_def_default(void) {
    const orr_body_def body = orr_body_def_default();
    return (orr_soft_def){.mass = 1.0f,
                          .compliance = ORR_UNSET,
                          .break_force = ORR_UNSET,
                          .friction = body.friction,
                          .drag = body.drag,
                          .category = body.category,
                          .mask = body.mask};
}

static orr_status begin_call(orr_world *world, const void *def, const orr_soft_ids *ids) {
    ORR_TRY(orr_begin_change(world));
    if (!def) return orr_refuse(world, "def", "must not be NULL");
    return ids ? ORR_OK : orr_refuse(world, "ids", "must not be NULL");
}

static builder builder_for(orr_world *world, const orr_soft_def *soft) {
    builder self = {world, orr_body_def_default(), orr_link_def_default(), .is_trial = true};
    self.ids.first_body = world->state.progress.last_body + 1;
    self.ids.first_link = world->state.progress.last_link + 1;
    self.node.fixed_rotation = true; // A node that rolled would have no grip.
    self.node.mass = soft->mass;
    self.node.vel = soft->vel;
    self.node.friction = soft->friction;
    self.node.drag = soft->drag;
    self.node.category = soft->category;
    self.node.mask = soft->mask;
    self.link.break_force = soft->break_force;
    if (soft->compliance != ORR_UNSET) self.link.compliance = soft->compliance;
    return self;
}

static orr_status add_node(builder *self, orr_pos pos) {
    self->ids.body_count++;
    if (self->is_trial) return orr_check_pos(self->world, "pos", pos);
    self->node.pos = pos;
    return orr_body_add(self->world, &self->node, &(orr_body_id){0});
}

static orr_status add_link(builder *self, const orr_link_def *def) {
    self->ids.link_count++;
    return self->is_trial ? ORR_OK : orr_link_add(self->world, def, &(orr_link_id){0});
}

/// Joins two nodes, which are counted from 0.
static orr_status join_nodes(builder *self, int a, int b) {
    self->link.a = self->ids.first_body + (orr_body_id)a;
    self->link.b = self->ids.first_body + (orr_body_id)b;
    return add_link(self, &self->link);
}

/// Shares the mass among the nodes that the trial has counted, and checks the patterns.
static orr_status accept_patterns(builder *self) {
    orr_world *world = self->world;
    if (!(self->node.mass >= ORR_MASS_MIN && self->node.mass <= ORR_MASS_MAX))
        return orr_refuse(world, "mass", "must be from 1e-6 to 1e9 kg");
    self->node.mass /= (float)self->ids.body_count;
    if (self->node.mass < ORR_MASS_MIN)
        return orr_refuse(world, "mass", "is shared by all its bodies, and each needs 1e-6 kg; give more");
    orr_body_def clean;
    ORR_TRY(orr_check_body(world, &self->node, &clean));
    return orr_check_link(world, &self->link);
}

static orr_status find_room(orr_world *world, const orr_soft_ids *ids) {
    orr_state *state = &world->state;
    ORR_TRY(orr_check_new_id(world, &ids->first_body, state->progress.last_body + ids->body_count - 1));
    ORR_TRY(orr_check_new_id(world, &ids->first_link, state->progress.last_link + ids->link_count - 1));
    const bool bodies_fit = orr_fits_slots(world, state->slot_count + ids->body_count);
    const bool links_fit = ORR_FITS(&world->memory, state->links, state->links.count + ids->link_count);
    return bodies_fit && links_fit ? ORR_OK : ORR_NEEDS_ROOM;
}

static orr_status build(builder *self, layout *lay_out, const void *def, orr_soft_ids *ids) {
    ORR_TRY(lay_out(self, def));
    ORR_TRY(accept_patterns(self));
    ORR_TRY(find_room(self->world, &self->ids));
    *ids = self->ids;
    self->ids.body_count = self->ids.link_count = 0;
    self->is_trial = false;
    const orr_status status = lay_out(self, def);
    assert(status == ORR_OK);
    return status;
}

// ---- Ropes

orr_rope_def orr_rope_def_default(void) {
    return (orr_rope_def){.segments = 20, .length = ORR_UNSET, .radius = ORR_UNSET, .soft = soft_def_default()};
}

static orr_status check_rope(orr_world *world, const orr_rope_def *def) {
    ORR_TRY(orr_check_pos(world, "from", def->from));
    ORR_TRY(orr_check_pos(world, "to", def->to));
    if (def->pin > (ORR_PIN_FROM | ORR_PIN_TO)) return orr_refuse(world, "pin", "has a bit that stands for no end");
    if ((def->a != 0 && (def->pin & ORR_PIN_FROM)) || (def->b != 0 && (def->pin & ORR_PIN_TO)))
        return orr_refuse(world, "pin", "is not for an end that is tied to a body");
    if (pos_length(pos_sub(def->to, def->from)) < 1e-3)
        return orr_refuse(world, "to", "must be at least 1 mm away from the point in \"from\"");
    if (def->segments < 2 || def->segments > ORR_ROPE_SEGMENTS_MAX)
        return orr_refuse(world, "segments", "must be from 2 to 100,000");
    if (def->length != ORR_UNSET && !orr_float_in_range(def->length, ORR_SIZE_MIN, ORR_REACH_MAX))
        return orr_refuse(world, "length", "must be from 1 mm to 300 km");
    return ORR_OK;
}

/// Ties a node to a world point, or to the point of `holder` that is there.
static orr_status tie_node(builder *self, int node, orr_body_id holder, orr_pos point) {
    orr_link_def tie = self->link;
    tie.a = self->ids.first_body + (orr_body_id)node;
    tie.b = holder;
    tie.anchor = point;
    if (holder != 0) ORR_TRY(orr_body_to_local(self->world, holder, point, &tie.at_b));
    ORR_TRY(orr_check_link(self->world, &tie));
    return add_link(self, &tie);
}

static orr_status lay_out_rope(builder *self, const void *def) {
    const orr_rope_def *rope = def;
    const bool holds_from = rope->a != 0 || (rope->pin & ORR_PIN_FROM);
    const bool holds_to = rope->b != 0 || (rope->pin & ORR_PIN_TO);
    const int nodes = rope->segments + 1 - holds_from - holds_to;
    const orr_pos span = pos_sub(rope->to, rope->from);
    for (int i = 0; i < nodes; i++)
        ORR_TRY(add_node(self, pos_add(rope->from, pos_scale(span, (double)(i + holds_from) / rope->segments))));
    if (holds_from) ORR_TRY(tie_node(self, 0, rope->a, rope->from));
    for (int i = 1; i < nodes; i++) ORR_TRY(join_nodes(self, i - 1, i));
    return holds_to ? tie_node(self, nodes - 1, rope->b, rope->to) : ORR_OK;
}

orr_status orr_rope_add(orr_world *world, const orr_rope_def *def, orr_soft_ids *ids) {
    ORR_TRY(begin_call(world, def, ids));
    ORR_TRY(check_rope(world, def));
    builder self = builder_for(world, &def->soft);
    const float spacing = (float)(pos_length(pos_sub(def->to, def->from)) / def->segments);
    self.link.kind = ORR_ROPE;
    self.link.length = def->length == ORR_UNSET ? spacing : def->length / (float)def->segments;
    self.node.radius = def->radius == ORR_UNSET ? maxf(ORR_RADIUS_MIN, spacing / 3) : def->radius;
    return build(&self, lay_out_rope, def, ids);
}

// ---- Cloths

orr_cloth_def orr_cloth_def_default(void) {
    return (orr_cloth_def){
        .size = {2.0f, 2.0f}, .columns = 10, .rows = 10, .radius = ORR_UNSET, .soft = soft_def_default()};
}

static orr_status check_cloth(orr_world *world, const orr_cloth_def *def) {
    if (!orr_float_in_range(def->size.x, ORR_SIZE_MIN, ORR_SIZE_MAX) ||
        !orr_float_in_range(def->size.y, ORR_SIZE_MIN, ORR_SIZE_MAX)) {
        return orr_refuse(world, "size", "must be from 1 mm to 200 km each way");
    }
    if (def->columns < 2 || def->columns > ORR_CLOTH_SIDE_MAX)
        return orr_refuse(world, "columns", "must be from 2 to 1,000");
    if (def->rows < 2 || def->rows > ORR_CLOTH_SIDE_MAX) return orr_refuse(world, "rows", "must be from 2 to 1,000");
    return (unsigned)def->pin <= ORR_CLOTH_FREE ? ORR_OK : orr_refuse(world, "pin", "is not a way to pin a cloth");
}

static orr_status add_cloth_node(builder *self, const orr_cloth_def *cloth, int column, int row) {
    const bool at_side = column == 0 || column == cloth->columns - 1;
    const bool pinned = row == 0 && (cloth->pin == ORR_CLOTH_TOP || (cloth->pin == ORR_CLOTH_CORNERS && at_side));
    const double right = (double)column / (cloth->columns - 1) - 0.5;
    const double up = 0.5 - (double)row / (cloth->rows - 1);
    self->node.type = pinned ? ORR_STATIC : ORR_DYNAMIC;
    return add_node(self, pos_add(cloth->pos, (orr_pos){right * (double)cloth->size.x, up * (double)cloth->size.y}));
}

static orr_status lay_out_cloth(builder *self, const void *def) {
    const orr_cloth_def *cloth = def;
    const int columns = cloth->columns;
    const int nodes = columns * cloth->rows;
    for (int i = 0; i < nodes; i++) ORR_TRY(add_cloth_node(self, cloth, i % columns, i / columns));
    for (int i = 0; i < nodes; i++) {
        if (i % columns > 0) ORR_TRY(join_nodes(self, i - 1, i));
        if (i >= columns) ORR_TRY(join_nodes(self, i - columns, i));
    }
    return ORR_OK;
}

orr_status orr_cloth_add(orr_world *world, const orr_cloth_def *def, orr_soft_ids *ids) {
    ORR_TRY(begin_call(world, def, ids));
    ORR_TRY(check_cloth(world, def));
    builder self = builder_for(world, &def->soft);
    self.node.shape = def->radius == ORR_UNSET ? ORR_PARTICLE : ORR_CIRCLE;
    self.node.radius = def->radius;
    return build(&self, lay_out_cloth, def, ids);
}

// ---- Blobs

#define BLOB_NODE_RADIUS 0.6 // This is a share of their spacing, so that nodes overlap and nothing slips between.
#define BLOB_GIVE 0.01       // This lets the ring stretch by about a tenth under a pull of the blob's own weight.

/// The centres of a blob's nodes lie on this.
typedef struct ring {
    orr_pos centre;
    double radius;
    int count;
} ring;

orr_blob_def orr_blob_def_default(void) {
    return (orr_blob_def){.radius = 1.0f, .segments = 24, .soft = soft_def_default()};
}

/// Sums the series of exp(i angle) for up to half a turn. orr_make_rot differs in the last digits, and a stored log
/// must give the very blob that it gave when it was written.
static orr_pos direction_of(double angle) {
    orr_pos sum = {0, 0};
    orr_pos term = {1, 0};
    for (int n = 1; n <= 30; n++) {
        sum = pos_add(sum, term);
        term = (orr_pos){-term.y * angle / n, term.x * angle / n};
    }
    return sum;
}

static orr_status lay_out_ring(builder *self, const void *def) {
    const ring *nodes = def;
    const int count = nodes->count;
    for (int i = 0; i < count; i++) {
        const orr_pos out = direction_of(2.0 * ORR_PI / count * (2 * i > count ? i - count : i));
        ORR_TRY(add_node(self, pos_add(nodes->centre, pos_scale(out, nodes->radius))));
    }
    for (int i = 0; i < count; i++) ORR_TRY(join_nodes(self, i, (i + 1) % count));
    return ORR_OK;
}

orr_status orr_blob_add(orr_world *world, const orr_blob_def *def, orr_soft_ids *ids) {
    ORR_TRY(begin_call(world, def, ids));
    if (!orr_float_in_range(def->radius, 1e-2, ORR_RADIUS_MAX))
        return orr_refuse(world, "radius", "must be from 1 cm to 10 km");
    if (def->segments < 6 || def->segments > ORR_BLOB_SEGMENTS_MAX)
        return orr_refuse(world, "segments", "must be from 6 to 1,000");
    const double step = 2.0 * ORR_PI / def->segments;
    const double chord = 2 * direction_of(step / 2).y;
    const ring nodes = {def->pos, (double)def->radius / (1 + BLOB_NODE_RADIUS * chord), def->segments};
    const double spacing = nodes.radius * chord;

    builder self = builder_for(world, &def->soft);
    self.node.radius = (float)(BLOB_NODE_RADIUS * spacing);
    if (self.node.radius < ORR_RADIUS_MIN)
        return orr_refuse(world, "segments", "need beads under 1 mm; give fewer, or a larger radius");
    self.link.area = (float)(nodes.radius * nodes.radius * direction_of(step).y / 2);
    if (def->soft.compliance == ORR_UNSET)
        self.link.compliance = (float)mind(BLOB_GIVE * spacing / (double)def->soft.mass, ORR_COMPLIANCE_MAX);
    return build(&self, lay_out_ring, &nodes, ids);
}
