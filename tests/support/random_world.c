// Each draw is in a statement of its own: C does not say in which order arguments are worked out, and these worlds must
// be the same under every compiler.
#include "random_world.h"

static orr_vec2 random_vec(rng *source, double most) {
    const float x = (float)random_in(source, -most, most);
    return (orr_vec2){x, (float)random_in(source, -most, most)};
}

static orr_pos random_pos(rng *source) {
    const orr_vec2 offset = random_vec(source, REGION_SIDE / 2.0);
    return (orr_pos){offset.x + REGION_SIDE / 2.0, offset.y + REGION_SIDE / 2.0};
}

static bool chance(rng *source, uint32_t one_in) {
    return random_below(source, one_in) == 0;
}

/// A star about the origin, so that it is a simple polygon and often a concave one.
static void random_points(rng *source, orr_body_def *def) {
    static const orr_vec2 spokes[] = {{1, 0}, {0.5f, 0.9f}, {-0.5f, 0.9f}, {-1, 0}, {-0.5f, -0.9f}, {0.5f, -0.9f}};
    static orr_vec2 points[COUNT(spokes)];
    for (size_t i = 0; i < COUNT(spokes); i++) {
        const float length = (float)random_in(source, 0.15, 1);
        points[i] = (orr_vec2){spokes[i].x * length, spokes[i].y * length};
    }
    def->points = points;
    def->point_count = def->shape == ORR_SEGMENT ? 2 : COUNT(spokes);
}

static void random_size(rng *source, orr_body_def *def) {
    def->radius = def->shape == ORR_CIRCLE || def->shape == ORR_CAPSULE || chance(source, 4)
                      ? (float)random_in(source, 0.05, 0.5)
                      : 0;
    def->size.x = (float)random_in(source, 0.2, 2);
    def->size.y = (float)random_in(source, 0.2, 1);
    def->length = (float)random_in(source, 0.2, 2);
    random_points(source, def);
}

orr_body_def random_ground(rng *source) {
    orr_body_def def = static_points((orr_shape)random_below(source, ORR_CHAIN + 1), NULL, 0);
    def.pos = random_pos(source);
    def.angle = chance(source, 3) ? 0 : (float)random_in(source, -3, 3);
    def.loop = chance(source, 2);
    random_size(source, &def);
    return def;
}

orr_body_def random_ball(rng *source) {
    orr_body_def def = orr_body_def_default();
    if (chance(source, 3)) def.shape = (orr_shape)(ORR_PARTICLE + random_below(source, 4));
    def.pos = random_pos(source);
    random_size(source, &def);
    def.angle = (float)random_in(source, -3, 3);
    def.mass = (float)random_scale(source, 0.1, 100);
    def.vel = random_vec(source, chance(source, 10) ? 60 : 3);
    if (chance(source, 2)) def.restitution = chance(source, 4) ? 1 : (float)random_in(source, 0, 1);
    if (chance(source, 2)) def.friction = (float)random_in(source, 0, 1);
    return def;
}

static void random_overrides(rng *source, orr_shape_def *shape) {
    for (uint32_t bit = ORR_OWN_DENSITY; bit <= ORR_OWN_SURFACE_SPEED; bit *= 2) {
        if (chance(source, bit < ORR_OWN_CATEGORY ? 4 : 12)) shape->own |= bit;
    }
    shape->density = (float)random_scale(source, 0.2, 20);
    shape->restitution = (float)random_in(source, 0, 1);
    shape->friction = (float)random_in(source, 0, 1);
    shape->rolling_resistance = (float)random_in(source, 0, 0.2);
    shape->sensor = !chance(source, 4);
    shape->category = 1 + random_below(source, 3);
    shape->mask = 1 + random_below(source, 3);
    shape->group = (int32_t)random_below(source, 3) - 1;
    shape->one_way = random_vec(source, 1);
    shape->surface_speed = (float)random_in(source, -2, 2);
}

/// It fits in any of the stars that random_points makes.
static const orr_hole small_hole = {(const orr_vec2[]){{-0.08f, -0.05f}, {0.08f, -0.05f}, {0, 0.08f}}, 3};

static void random_shapes(rng *source, orr_body_def *def) {
    static const orr_shape kinds[] = {ORR_CIRCLE, ORR_BOX, ORR_POLYGON, ORR_CAPSULE, ORR_SEGMENT, ORR_CHAIN};
    static orr_shape_def shapes[4];
    static orr_vec2 points[COUNT(shapes)][6];
    def->shapes = shapes;
    def->shape_count = 1 + random_below(source, COUNT(shapes));
    for (uint32_t i = 0; i < def->shape_count; i++) {
        orr_body_def like = {.shape = kinds[random_below(source, def->type == ORR_DYNAMIC ? 4 : COUNT(kinds))]};
        random_size(source, &like);
        for (uint32_t point = 0; point < like.point_count; point++) points[i][point] = like.points[point];
        shapes[i] = (orr_shape_def){.shape = like.shape,
                                    .radius = like.radius,
                                    .size = like.size,
                                    .length = like.length,
                                    .points = points[i],
                                    .point_count = like.point_count,
                                    .holes = &small_hole};
        shapes[i].hole_count = like.shape == ORR_POLYGON && chance(source, 2);
        shapes[i].loop = chance(source, 2);
        shapes[i].pos = random_vec(source, 0.5);
        shapes[i].angle = chance(source, 2) ? 0 : (float)random_in(source, -3, 3);
        random_overrides(source, &shapes[i]);
    }
}

orr_body_def random_compound(rng *source, orr_body_type type) {
    orr_body_def def = type == ORR_DYNAMIC ? random_ball(source) : random_ground(source);
    def.shape = ORR_COMPOUND;
    def.type = type;
    def.radius = 0;
    random_shapes(source, &def);
    return def;
}

static orr_body_def random_body(rng *source, orr_body_type type) {
    if (chance(source, 8)) return random_compound(source, type);
    orr_body_def def = type == ORR_DYNAMIC ? random_ball(source) : random_ground(source);
    if (chance(source, 4)) random_edit(source, edit_kinds - 1 - random_below(source, 4), &def);
    return def;
}

const uint32_t edit_kinds = 28;

void random_edit(rng *source, uint32_t kind, orr_body_def *def) {
    const float fraction = (float)random_in(source, 0, 1);
    const orr_vec2 vec = random_vec(source, 3);
    switch (kind) {
    case 0: def->type = (orr_body_type)random_below(source, 3); break;
    case 1: def->pos = random_pos(source); break;
    case 2: def->vel = vec; break;
    case 3: def->angle = vec.x; break;
    case 4: def->spin = vec.x; break;
    case 5: (def->shape == ORR_COMPOUND ? random_shapes : random_size)(source, def); break;
    case 6: def->mass = 0.1f + 10 * fraction; break;
    case 7: def->mass = 0, def->density = 1 + 10 * fraction; break;
    case 8: def->restitution = fraction; break;
    case 9: def->friction = fraction < 0.3f ? 0 : fraction; break;
    case 10: def->rolling_resistance = fraction < 0.3f ? 0 : fraction; break;
    case 11: def->force = vec; break;
    case 12: def->torque = vec.x / 10; break;
    case 13: def->gravity_scale = vec.x; break;
    case 14: def->max_speed = 3 * fraction; break;
    case 15: def->drag = fraction, def->spin_drag = 2 * fraction; break;
    case 16: def->ground_friction = 3 * fraction; break;
    case 17: def->fixed_rotation = !def->fixed_rotation; break;
    case 18: def->sensor = !def->sensor; break;
    case 19: def->category = 1 + random_below(source, 3), def->mask = 1 + random_below(source, 3); break;
    case 20: def->one_way = vec; break;
    case 21: def->surface_speed = vec.x; break;
    case 22: def->attraction = fraction < 0.5f ? 0 : 3 * fraction; break;
    case 23: def->goal = random_pos(source), def->goal_ticks = 5 + random_below(source, 60); break;
    case 24: def->group = def->group != 0 ? 0 : fraction < 0.5f ? -1 : 1; break;
    case 25: def->inertia = def->shape == ORR_PARTICLE ? 0 : def->mass * (0.05f + fraction); break;
    case 26:
        def->has_center_of_mass = def->shape != ORR_PARTICLE && !def->has_center_of_mass;
        def->center_of_mass = (orr_vec2){vec.x / 100, vec.y / 100};
        break;
    default: def->holes = &small_hole, def->hole_count = def->shape == ORR_POLYGON && def->hole_count == 0;
    }
}

static orr_body_id any_body(const orr_world *world, rng *source) {
    return 1 + random_below(source, (uint32_t)orr_world_progress(world).last_body);
}

static void drive_joint(rng *source, orr_link_def *def) {
    def->axis = random_vec(source, 1);
    def->limited = chance(source, 2);
    def->lower = (float)random_in(source, -1, 0);
    def->upper = (float)random_in(source, 0, chance(source, 4) ? 20 : 1);
    def->motor_speed = (float)random_in(source, -2, 2);
    def->max_motor_force = chance(source, 2) ? 20 : 0;
}

static void tune_spring(rng *source, orr_link_def *def) {
    def->sprung = def->kind >= ORR_HINGE && def->kind <= ORR_SLIDER && chance(source, 3);
    const bool has_spring = def->sprung || def->kind == ORR_SPRING || def->kind == ORR_WHEEL;
    def->stiffness = has_spring && chance(source, 3) ? 50 : 0;
    def->target = def->sprung ? (float)random_in(source, -0.5, 0.5) : 0;
}

static void drive_motor(rng *source, orr_link_def *def) {
    def->vel = random_vec(source, chance(source, 2));
    def->spin = (float)random_in(source, -2, 2);
    def->max_force = chance(source, 3) ? 0 : 20;
    def->max_torque = chance(source, 3) ? 0 : 2;
    def->along_axis = chance(source, 2);
}

/// Gives a link the fields of its kind.
static void vary_link(rng *source, orr_link_def *def) {
    tune_spring(source, def);
    if (def->kind == ORR_HINGE || def->kind == ORR_SLIDER || def->kind == ORR_WHEEL) drive_joint(source, def);
    if (def->kind == ORR_MOTOR) drive_motor(source, def);
    def->ratio = (float)random_in(source, 0.5, 2) * (def->kind == ORR_GEAR && chance(source, 2) ? -1.0f : 1.0f);
}

/// Returns a hinge or a slider, if one of a few links in a row is that.
static orr_link_id any_gearable_link(const orr_world *world, rng *source) {
    orr_link_id id = random_below(source, 1 + (uint32_t)orr_world_progress(world).last_link);
    orr_link_def def;
    for (int tries = 0; tries < 8; tries++) {
        id = orr_link_next(world, id);
        if (orr_link_get(world, id, &def, NULL, NULL) == ORR_OK && (def.kind == ORR_HINGE || def.kind == ORR_SLIDER))
            break;
    }
    return id;
}

static void add_link(orr_world *world, rng *source) {
    orr_link_def def = link_def((orr_link_kind)random_below(source, ORR_MOTOR + 1), 0, 0);
    def.a = any_body(world, source);
    def.b = chance(source, 5) ? 0 : any_body(world, source);
    def.anchor = random_pos(source);
    def.collide = chance(source, 2);
    if (chance(source, 4)) def.compliance = 1e-3f;
    if (chance(source, 4)) def.break_force = 300;
    if (def.kind > ORR_SPRING) orr_link_pin(world, &def, def.anchor);
    if (def.kind <= ORR_SPRING && chance(source, 3)) def.at_a = random_vec(source, 0.2);
    def.link_a = any_gearable_link(world, source);
    def.link_b = any_gearable_link(world, source);
    def.over_a = random_pos(source);
    def.over_b = random_pos(source);
    def.travel = random_in(source, -20, 20);
    vary_link(source, &def);
    orr_link_id id;
    attempt(world, orr_link_add(world, &def, &id));
}

static void edit_link(orr_world *world, rng *source, orr_link_id id) {
    orr_link_def def;
    if (orr_link_get(world, id, &def, NULL, NULL) != ORR_OK) return;
    def.length = def.kind == ORR_PULLEY ? ORR_UNSET : (float)random_in(source, 0, 3);
    vary_link(source, &def);
    attempt(world, orr_link_set(world, id, &def));
}

static void add_blob(orr_world *world, rng *source) {
    static const orr_vec2 corners[] = {{0.3f, 0}, {0, 0.3f}, {-0.3f, 0}, {0, -0.3f}};
    const orr_pos at = random_pos(source);
    const orr_body_id first = orr_world_progress(world).last_body + 1;
    for (size_t i = 0; i < COUNT(corners); i++)
        must_add(world, ball(at.x + corners[i].x, at.y + corners[i].y, 0.1, 0.5));
    for (size_t i = 0; i < COUNT(corners); i++) {
        orr_link_def def = link_def(ORR_ROD, first + i, first + (i + 1) % COUNT(corners));
        def.compliance = 1e-3f;
        def.area = 0.045f;
        must_link(world, def);
    }
}

void fill_at_random(orr_world *world, rng *source, int balls) {
    CONFIGURE(world, (settings.bounds = (orr_bounds){true, 0, {0, 0}, {REGION_SIDE, REGION_SIDE}}));
    for (uint32_t i = random_below(source, 5); i > 0; i--) must_add(world, random_body(source, ORR_STATIC));
    for (int i = 0; i < balls; i++) must_add(world, random_body(source, ORR_DYNAMIC));
    for (uint32_t i = random_below(source, 1 + (uint32_t)balls / 4); i > 0; i--) add_link(world, source);
}

static void edit_body(orr_world *world, rng *source, orr_body_id id) {
    orr_body_def def;
    if (orr_body_get(world, id, &def, NULL) != ORR_OK) return;
    random_edit(source, random_below(source, edit_kinds), &def);
    attempt(world, orr_body_set(world, id, &def));
}

static void handle_grab(orr_world *world, rng *source, orr_body_id body) {
    orr_grab_def def = orr_grab_def_default();
    def.body = body;
    def.local = random_vec(source, 0.05);
    def.to = random_pos(source);
    orr_grab_id id = orr_grab_next(world, 0);
    if (id == 0 || chance(source, 4)) {
        attempt(world, orr_grab_add(world, &def, &id));
    } else if (chance(source, 2)) {
        attempt(world, orr_grab_move(world, id, def.to));
    } else {
        attempt(world, orr_grab_release(world, id, NULL));
    }
}

static void change_settings(orr_world *world, rng *source) {
    orr_settings settings = orr_world_settings(world);
    if (chance(source, 2)) settings.air_drag = (float)random_in(source, 0, 4);
    if (chance(source, 3)) settings.gravity = random_vec(source, 10);
    if (chance(source, 3)) settings.bounds.max.x = random_in(source, REGION_SIDE / 2.0, REGION_SIDE);
    if (chance(source, 5)) settings.substeps = 1 + (int)random_below(source, 6);
    attempt(world, orr_world_configure(world, &settings));
}

void random_command(orr_world *world, rng *source) {
    const orr_body_id id = any_body(world, source);
    const orr_vec2 impulse = random_vec(source, 5);
    const orr_link_id link =
        orr_link_next(world, random_below(source, 1 + (uint32_t)orr_world_progress(world).last_link));
    switch (random_below(source, 16)) {
    case 14: edit_link(world, source, link); break;
    case 15:
        if (chance(source, 4)) add_blob(world, source);
        break;
    case 0:
    case 1: must_add(world, random_body(source, ORR_DYNAMIC)); break;
    case 2: must_add(world, random_body(source, ORR_STATIC)); break;
    case 3:
    case 4: attempt(world, orr_body_remove(world, id)); break;
    case 5: attempt(world, orr_body_push(world, id, impulse, NULL, 0)); break;
    case 6: add_link(world, source); break;
    case 7: attempt(world, orr_link_remove(world, link)); break;
    case 8: handle_grab(world, source, id); break;
    case 9:
        if (chance(source, 4)) change_settings(world, source);
        break;
    default: edit_body(world, source, id);
    }
}
