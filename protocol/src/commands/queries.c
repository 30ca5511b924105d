// These commands read a world.
#include "commands/commands.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64 }; // The engine is asked again if it has more results than this.

static bool check_get(proto_call *self) {
    return sim_check_subject("get", self->values, self->error);
}

static bool run_get(proto_call *self) {
    const sim_subject *args = self->args;
    if (args->body.id != 0) proto_entity_write(self->reply, "body", &self->world->sim, BODY, args->body.id);
    if (args->link.id != 0) proto_entity_write(self->reply, "link", &self->world->sim, LINK, args->link.id);
    return true;
}

static bool run_snapshot(proto_call *self) {
    proto_json_double(self->reply, "time", orr_world_progress(self->world->sim.state.engine).time);
    proto_entities_write(self->reply, &self->world->sim);
    proto_players_write(self->reply, &self->world->sim);
    return true;
}

// ---- stats

typedef struct stats {
    double time;
    uint64_t body_count, awake_count, link_count, contact_count, contacts_skipped;
    double kinetic, potential;
    orr_pos momentum;
    double angular_momentum;
    bool asleep;
    const char *hash;
    float tick_cost;
} stats;

static const sim_field stats_fields[] = {
    {MEMBER(stats, time), .type = FIELD_DOUBLE},
    {MEMBER(stats, body_count), .type = FIELD_COUNT},
    {MEMBER(stats, awake_count), .type = FIELD_COUNT},
    {MEMBER(stats, link_count), .type = FIELD_COUNT},
    {MEMBER(stats, contact_count), .type = FIELD_COUNT},
    {MEMBER(stats, contacts_skipped), .type = FIELD_COUNT},
    {MEMBER(stats, kinetic), .type = FIELD_DOUBLE},
    {MEMBER(stats, potential), .type = FIELD_DOUBLE},
    {MEMBER(stats, momentum), .type = FIELD_POS},
    {MEMBER(stats, angular_momentum), .type = FIELD_DOUBLE},
    {MEMBER(stats, asleep), .type = FIELD_BOOL},
    {MEMBER(stats, hash), .type = FIELD_TEXT},
    {MEMBER(stats, tick_cost), FIELD_FLOAT, FIELD_OPTIONAL},
    {0},
};

bool proto_stats_visit(proto_world *world, sim_field_visitor *visit, void *context) {
    const orr_world *engine = world->sim.state.engine;
    const orr_counts counts = orr_world_counts(engine);
    const sim_digest *digest = sim_digest_of(&world->sim);
    const orr_totals *totals = &digest->totals;
    char hash[HASH_TEXT_SIZE];
    proto_hash_text(hash, digest->hash);
    const float tick_cost = world->clock.idle ? 0 : (float)world->clock.tick_cost;
    const stats figures = {
        .time = orr_world_progress(engine).time,
        .body_count = counts.bodies,
        .awake_count = counts.awake,
        .link_count = counts.links,
        .contact_count = totals->contacts,
        .contacts_skipped = counts.contacts_skipped,
        .kinetic = totals->kinetic,
        .potential = totals->potential,
        .momentum = {totals->momentum_x, totals->momentum_y},
        .angular_momentum = totals->angular_momentum,
        .asleep = orr_world_asleep(engine),
        .hash = hash,
        .tick_cost = proto_world_is_running(world) && !world->sim.calls.running ? tick_cost : ORR_UNSET,
    };
    return sim_fields_visit_shown(stats_fields, &figures, NULL, 0, visit, context);
}

static bool run_stats(proto_call *self) {
    return proto_stats_visit(self->world, proto_field_write, self->reply);
}

// ---- query

typedef struct box_region {
    bool given;
    orr_pos min, max;
} box_region;

typedef struct circle_region {
    bool given;
    orr_pos pos;
    float radius;
} circle_region;

typedef struct query_args {
    orr_pos point;
    box_region box;
    circle_region circle;
    sim_ref touching;
    uint32_t mask;
} query_args;

static void prepare_query(void *args) {
    ((query_args *)args)->mask = UINT32_MAX;
}

static bool check_query(proto_call *self) {
    static const char *const regions[] = {"point", "box", "circle", "touching"};
    const query_args *args = self->args;
    const bool has[] = {GIVEN(self->values, args->point), args->box.given, args->circle.given,
                        GIVEN(self->values, args->touching)};
    const char *given = NULL;
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        if (!sim_needs_at_most_one(given, given, has[i], regions[i], self->error)) return false;
        if (has[i]) given = regions[i];
    }
    if (!given) return FAIL(self->error, MISSING_FIELD, "point", "query needs one of point, box, circle and touching");
    const box_region *box = &args->box;
    return (box->min.x <= box->max.x && box->min.y <= box->max.y) ||
           FAIL(self->error, BAD_VALUE, "box", "box must have its min below and to the left of its max");
}

static bool run_query(proto_call *self) {
    const query_args *args = self->args;
    const orr_query query = {
        .kind = args->touching.id != 0 ? ORR_QUERY_TOUCHING
                : args->box.given      ? ORR_QUERY_BOX
                                       : ORR_QUERY_CIRCLE,
        .mask = args->mask,
        .pos = args->circle.given ? args->circle.pos : args->point,
        .radius = args->circle.given ? args->circle.radius : 0,
        .min = args->box.min,
        .max = args->box.max,
        .body = args->touching.id,
    };
    sim_id_array found = {0};
    const bool ok = sim_query(&self->world->sim, &query, &found, self->error);
    proto_json_begin_list(self->reply, "bodies");
    for (size_t i = 0; i < found.count; i++) proto_json_integer(self->reply, NULL, found.items[i]);
    proto_json_end_list(self->reply);
    free(found.items);
    return ok;
}

// ---- raycast

typedef struct raycast_args {
    orr_ray ray;
    sim_body_list ignore;
} raycast_args;

static void prepare_raycast(void *args) {
    ((raycast_args *)args)->ray.mask = UINT32_MAX;
}

static void write_hit(proto_json *out, const char *key, const orr_ray_hit *hit) {
    proto_json_begin_object(out, key);
    proto_json_integer(out, "body", hit->body);
    proto_json_shape_index(out, "shape", hit->shape);
    proto_json_pos(out, "point", hit->point);
    proto_json_vec2(out, "normal", hit->normal);
    proto_json_float(out, "fraction", hit->fraction);
    proto_json_end_object(out);
}

static void write_hits(proto_json *out, const orr_ray_hit *hits, uint32_t count, bool all) {
    if (count > 0) {
        write_hit(out, "hit", &hits[0]);
    } else {
        proto_json_raw(out, "hit", "null");
    }
    if (!all) return;
    proto_json_begin_list(out, "hits");
    for (uint32_t i = 0; i < count; i++) write_hit(out, NULL, &hits[i]);
    proto_json_end_list(out);
}

static bool take_ignored(proto_call *self, const sim_body_list *list, orr_ray *ray) {
    if (list->count == 0) return true;
    orr_body_id *ids = proto_reader_allocate(&self->reader, list->count * sizeof *ids);
    for (size_t i = 0; ids && i < list->count; i++) ids[i] = list->refs[i].id;
    ray->ignore = ids;
    ray->ignore_count = (uint32_t)list->count;
    return ids != NULL;
}

static bool run_raycast(proto_call *self) {
    const raycast_args *args = self->args;
    orr_world *engine = self->world->sim.state.engine;
    orr_ray ray = args->ray;
    if (!take_ignored(self, &args->ignore, &ray)) return false;
    for (uint32_t capacity = ray.all ? FIRST_CAPACITY : 1, count = 0;; capacity = count) {
        orr_ray_hit *hits = proto_reader_allocate(&self->reader, capacity * sizeof *hits);
        if (!hits) return false;
        orr_status status;
        ORR_WITH_ROOM(status, engine, orr_world_cast(engine, &ray, hits, capacity, &count));
        if (!sim_engine_agreed(&self->world->sim, status, self->error)) return false;
        if (count > capacity) continue;
        write_hits(self->reply, hits, count, ray.all);
        return true;
    }
}

// ---- contacts

typedef struct contacts_args {
    sim_ref body;
} contacts_args;

static void write_touches(proto_json *out, const orr_touch *touches, uint32_t count) {
    proto_json_begin_list(out, "contacts");
    for (const orr_touch *each = touches; each < touches + count; each++) {
        proto_json_begin_object(out, NULL);
        proto_json_integer(out, "body", each->body);
        proto_json_shape_index(out, "shape", each->shape);
        proto_json_shape_index(out, "other_shape", each->other_shape);
        proto_json_pos(out, "point", each->point);
        proto_json_vec2(out, "normal", each->normal);
        proto_json_float(out, "impulse", each->impulse);
        proto_json_end_object(out);
    }
    proto_json_end_list(out);
}

static bool run_contacts(proto_call *self) {
    const orr_body_id id = ((const contacts_args *)self->args)->body.id;
    orr_world *engine = self->world->sim.state.engine;
    for (uint32_t capacity = FIRST_CAPACITY, count = 0;; capacity = count) {
        orr_touch *touches = proto_reader_allocate(&self->reader, capacity * sizeof *touches);
        if (!touches) return false;
        orr_status status;
        ORR_WITH_ROOM(status, engine, orr_body_contacts(engine, id, touches, capacity, &count));
        if (!sim_engine_agreed(&self->world->sim, status, self->error)) return false;
        if (count > capacity) continue;
        write_touches(self->reply, touches, count);
        return true;
    }
}

#define RAY(member) .name = #member, .offset = offsetof(raycast_args, ray.member)

// clang-format off
const proto_command proto_query_commands[] = {
    {.name = "get", .summary = "Gives a body or a link, exactly.", .example = "{'cmd':'get','body':'ball'}",
     .reply = "body or link: its fields, with id and asleep, valid as an entry of add's bodies or link's links",
     .reply_type = "body?: Body; link?: Link",
     .flags = READS, .args_size = sizeof(sim_subject), .check = check_get, .run = run_get,
     .fields = sim_subject_fields},

    {.name = "snapshot", .summary = "Gives the whole world, exactly.", .example = "{'cmd':'snapshot'}",
     .reply_type = "time: number; bodies: Body[]; links: Link[]; grabs: Grab[]; players?: string[]",
     .reply = "time; bodies, links and grabs: as get gives them, in id order; players: their names, if any have joined",
     .flags = READS | COSTS_WORLD,
     .run = run_snapshot},

    {.name = "stats", .summary = "Gives a world's counts, energy, momentum and hash.", .example = "{'cmd':'stats'}",
     .reply = "time, body_count, awake_count, link_count, contact_count, contacts_skipped, kinetic, potential, "
              "momentum, angular_momentum, asleep, hash; while it runs, tick_cost: in s",
     .reply_type = "time: number; body_count: number; awake_count: number; link_count: number; contact_count: number; "
                   "contacts_skipped: number; kinetic: number; potential: number; momentum: Vec2; "
                   "angular_momentum: number; asleep: boolean; hash: string; tick_cost?: number",
     .flags = READS | COSTS_WORLD, .run = run_stats},

    {.name = "query", .summary = "Finds the bodies that overlap a point, a box, a circle or another body.",
     .reply = "bodies: their ids, in order", .example = "{'cmd':'query','circle':{'pos':[0,5],'radius':2}}",
     .reply_type = "bodies: number[]",
     .flags = READS, .args_size = sizeof(query_args), .prepare = prepare_query, .check = check_query, .run = run_query,
     FIELDS({MEMBER(query_args, point), FIELD_POS, .unit = "m", .doc = "A world point."},
            {MEMBER(query_args, box), FIELD_OBJECT, .doc = "Or an upright box.",
             FIELDS({MEMBER(box_region, min), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Its lower left corner."},
                    {MEMBER(box_region, max), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Its upper right one."})},
            {MEMBER(query_args, circle), FIELD_OBJECT, .doc = "Or a circle.",
             FIELDS({MEMBER(circle_region, pos), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Its centre."},
                    {MEMBER(circle_region, radius), FIELD_FLOAT, FIELD_REQUIRED, .max = ORR_COORD_MAX, .unit = "m",
                     .doc = "Its radius."})},
            {MEMBER(query_args, touching), FIELD_BODY, .doc = "Or a body: finds the others within 1 mm of it."},
            {MEMBER(query_args, mask), FIELD_BITS, .default_text = "all",
             .doc = "Only shapes with a category in it."})},

    {.name = "raycast", .summary = "Finds the first thing on a line. It passes sensors, and bodies that contain from.",
     .reply = "hit: body (0 for a wall), shape if that has shapes, point, normal and fraction; or null. With all, hits: "
              "a list of such, nearest first",
     .example = "{'cmd':'raycast','from':[0,8],'to':[0,-1]}", .reply_type = "hit: Hit | null; hits?: Hit[]",
     .flags = READS, .args_size = sizeof(raycast_args), .prepare = prepare_raycast, .run = run_raycast,
     FIELDS({RAY(from), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Where the line starts."},
            {RAY(to), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Where it ends."},
            {RAY(radius), FIELD_FLOAT, .max = ORR_RADIUS_MAX, .unit = "m", .default_text = "0",
             .doc = "Sweeps a circle along the line. A hit's point is on the surface, and its fraction is the centre's."},
            {RAY(mask), FIELD_BITS, .default_text = "all", .doc = "Only shapes with a category in it."},
            {MEMBER(raycast_args, ignore), FIELD_BODIES, FIELD_OPTIONAL, .default_text = "none",
             .doc = "The bodies to pass."},
            {RAY(all), FIELD_BOOL, .default_text = "false", .doc = "Also gives the first hit on each shape in the way."})},

    {.name = "contacts", .summary = "Gives the points at which a body touched others in the last tick, also while asleep.",
     .reply = "contacts: the other body (0 for a wall), point, normal (toward this body) and impulse of each; for a "
              "compound, shape is this body's and other_shape the other's",
     .example = "{'cmd':'contacts','body':'ball'}", .reply_type = "contacts: Contact[]",
     .flags = READS, .args_size = sizeof(contacts_args), .run = run_contacts,
     FIELDS({MEMBER(contacts_args, body), FIELD_BODY, FIELD_REQUIRED, .doc = "The body's id or name."})},
    {0},
};
// clang-format on
