// Reading a world.
#include "simulation/edits/handlers.h"
#include "simulation/fields/entities.h"

static bool run_get(proto_call *self) {
    const body_or_link *args = self->args;
    if (args->body != 0) proto_body_write(self->reply, "body", self->world, args->body);
    if (args->link != 0) proto_link_write(self->reply, "link", self->world, args->link);
    return true;
}

static bool run_snapshot(proto_call *self) {
    proto_json_double(self->reply, "time", orr_world_progress(self->world->state.engine).time);
    proto_entities_write(self->reply, self->world);
    return true;
}

static bool run_stats(proto_call *self) {
    proto_stats_write(self->reply, self->world);
    return true;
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
    orr_body_id touching;
    uint32_t mask;
} query_args;

static void prepare_query(void *args) {
    ((query_args *)args)->mask = UINT32_MAX;
}

static bool check_query(proto_call *self) {
    static const char *const regions[] = {"point", "box", "circle", "touching"};
    const char *given = NULL;
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        if (given && !proto_needs_at_most_one(self->json, given, regions[i], self->error)) return false;
        if (proto_call_has(self, regions[i])) given = regions[i];
    }
    if (!given) return FAIL(self->error, MISSING_FIELD, "point", "query needs one of point, box, circle and touching");
    const box_region *box = &((const query_args *)self->args)->box;
    return (box->min.x <= box->max.x && box->min.y <= box->max.y) ||
           FAIL(self->error, BAD_VALUE, "box", "box must have its min below and to the left of its max");
}

static bool run_query(proto_call *self) {
    const query_args *args = self->args;
    const orr_query query = {
        .kind = args->touching != 0 ? ORR_QUERY_TOUCHING
                : args->box.given   ? ORR_QUERY_BOX
                                    : ORR_QUERY_CIRCLE,
        .mask = args->mask,
        .pos = args->circle.given ? args->circle.pos : args->point,
        .radius = args->circle.given ? args->circle.radius : 0,
        .min = args->box.min,
        .max = args->box.max,
        .body = args->touching,
    };
    sim_body_list found;
    if (!proto_call_query(self, &query, &found)) return false;
    proto_json_begin_list(self->reply, "bodies");
    for (size_t i = 0; i < found.count; i++) proto_json_integer(self->reply, NULL, found.ids[i]);
    proto_json_end_list(self->reply);
    return true;
}

// ---- raycast

typedef struct raycast_args {
    orr_pos from, to;
    uint32_t mask;
} raycast_args;

static void prepare_raycast(void *args) {
    ((raycast_args *)args)->mask = UINT32_MAX;
}

static bool run_raycast(proto_call *self) {
    const raycast_args *args = self->args;
    orr_world *engine = self->world->state.engine;
    orr_ray_hit hit = {0};
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_world_raycast(engine, args->from, args->to, args->mask, &hit));
    if (!sim_engine_agreed(self->world, status, self->error)) return false;
    if (!hit.hit) {
        proto_json_raw(self->reply, "hit", "null");
        return true;
    }
    proto_json_begin_object(self->reply, "hit");
    proto_json_integer(self->reply, "body", hit.body);
    proto_json_pos(self->reply, "point", hit.point);
    proto_json_vec2(self->reply, "normal", hit.normal);
    proto_json_float(self->reply, "fraction", hit.fraction);
    proto_json_end_object(self->reply);
    return true;
}

// clang-format off
const proto_command proto_query_commands[] = {
    {.name = "get", .summary = "Gives a body or a link, exactly.", .example = "{'cmd':'get','body':'ball'}",
     .reply = "body or link: its fields, with id and asleep, valid as an entry of add's bodies or link's links",
     .reply_type = "body?: Body; link?: Link",
     .flags = READS, .args_size = sizeof(body_or_link), .check = proto_check_body_or_link, .run = run_get,
     .fields = proto_body_or_link_fields},

    {.name = "snapshot", .summary = "Gives the whole world, exactly.", .example = "{'cmd':'snapshot'}",
     .reply_type = "time: number; bodies: Body[]; links: Link[]; grabs: Grab[]",
     .reply = "time; bodies, links and grabs: as get gives them, in id order", .flags = READS, .run = run_snapshot},

    {.name = "stats", .summary = "Gives a world's counts, energy, momentum and hash.", .example = "{'cmd':'stats'}",
     .reply = "time, body_count, awake_count, link_count, contact_count, contacts_skipped, kinetic, potential, "
              "momentum, angular_momentum, asleep, hash; while it runs, tick_cost: in s",
     .reply_type = "time: number; body_count: number; awake_count: number; link_count: number; contact_count: number; "
                   "contacts_skipped: number; kinetic: number; potential: number; momentum: Vec2; "
                   "angular_momentum: number; asleep: boolean; hash: string; tick_cost?: number",
     .flags = READS, .run = run_stats},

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
            {MEMBER(query_args, mask), FIELD_BITS, .default_text = "all", .doc = "Only bodies with a category in it."})},

    {.name = "raycast", .summary = "Finds the first thing on a line. It passes sensors, and bodies that contain from.",
     .reply = "hit: body (0 for a wall), point, normal and fraction; or null",
     .example = "{'cmd':'raycast','from':[0,8],'to':[0,-1]}",
     .reply_type = "hit: { body: number; point: Vec2; normal: Vec2; fraction: number } | null",
     .flags = READS, .args_size = sizeof(raycast_args), .prepare = prepare_raycast, .run = run_raycast,
     FIELDS({MEMBER(raycast_args, from), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Where the line starts."},
            {MEMBER(raycast_args, to), FIELD_POS, FIELD_REQUIRED, .unit = "m", .doc = "Where it ends."},
            {MEMBER(raycast_args, mask), FIELD_BITS, .default_text = "all", .doc = "Only bodies with a category in it."})},
    {0},
};
// clang-format on
