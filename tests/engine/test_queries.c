// Queries and raycasts against brute force: a signed distance to each body, written here from the defs alone.
#include <stdlib.h>

#include "support/random_world.h"

#define UNSURE 2e-3 ///< m. Brute force samples, so nearer calls than this are not judged.

typedef struct point {
    double x, y;
} point;

static double distance_to_edge(point p, point a, point b) {
    const double dx = b.x - a.x;
    const double dy = b.y - a.y;
    const double t = fmin(fmax(((p.x - a.x) * dx + (p.y - a.y) * dy) / fmax(dx * dx + dy * dy, 1e-30), 0), 1);
    return hypot(p.x - a.x - t * dx, p.y - a.y - t * dy);
}

typedef struct rim {
    point corners[8];
    uint32_t count, edges;
    bool solid;
    double radius;
} rim;

static rim rim_of(orr_body_def def) {
    rim shape = {
        .count = def.point_count, .radius = def.radius, .solid = def.shape == ORR_BOX || def.shape == ORR_POLYGON};
    for (uint32_t i = 0; i < def.point_count; i++) shape.corners[i] = (point){def.points[i].x, def.points[i].y};
    const double w = def.shape == ORR_BOX ? def.size.x / 2 : def.shape == ORR_CAPSULE ? def.length / 2 : 0;
    const double h = def.shape == ORR_BOX ? def.size.y / 2 : 0;
    for (; def.point_count == 0 && shape.count < 4; shape.count++) {
        shape.corners[shape.count] = (point){shape.count % 3 ? w : -w, shape.count < 2 ? -h : h};
    }
    for (uint32_t i = 0; i < shape.count; i++) {
        const point p = shape.corners[i];
        const double angle = def.angle;
        shape.corners[i] =
            (point){def.pos.x + p.x * cos(angle) - p.y * sin(angle), def.pos.y + p.x * sin(angle) + p.y * cos(angle)};
    }
    shape.edges = shape.solid || def.loop ? shape.count : shape.count - 1;
    return shape;
}

static double distance_to(const rim *shape, point p) {
    double nearest = INFINITY;
    bool inside = false;
    for (uint32_t i = 0; i < shape->edges; i++) {
        const point a = shape->corners[i];
        const point b = shape->corners[(i + 1) % shape->count];
        nearest = fmin(nearest, distance_to_edge(p, a, b));
        if ((a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x)) inside = !inside;
    }
    return (inside && shape->solid ? -nearest : nearest) - shape->radius;
}

/// Walks along a line in steps no longer than the distance to the shape. @return The least distance that it saw.
static double closest_along(const rim *shape, point from, point to) {
    const double length = hypot(to.x - from.x, to.y - from.y);
    double closest = distance_to(shape, to);
    for (double gone = 0; gone < length;) {
        const double t = gone / length;
        const double distance = distance_to(shape, (point){from.x + t * (to.x - from.x), from.y + t * (to.y - from.y)});
        closest = fmin(closest, distance);
        gone += fmax((distance - fmax(closest - 0.1, 0)) / 2, UNSURE / 2);
    }
    return closest;
}

static double gap_between(const rim *one, const rim *other) {
    double gap = distance_to(one, other->corners[0]) - other->radius;
    for (uint32_t i = 0; i < one->edges; i++) {
        rim grown = *other;
        grown.radius += one->radius;
        gap = fmin(gap, closest_along(&grown, one->corners[i], one->corners[(i + 1) % one->count]));
    }
    return gap;
}

static uint32_t count_shapes(const orr_body_def *body) {
    return body->shape == ORR_COMPOUND ? body->shape_count : 1;
}

/// Returns one of a body's shapes as a body by itself.
static orr_body_def shape_as_body(orr_body_def body, uint32_t index) {
    if (body.shape != ORR_COMPOUND) return body;
    const orr_shape_def *shape = &body.shapes[index];
    const double angle = body.angle;
    body.pos.x += shape->pos.x * cos(angle) - shape->pos.y * sin(angle);
    body.pos.y += shape->pos.x * sin(angle) + shape->pos.y * cos(angle);
    body.angle += shape->angle;
    body.shape = shape->shape;
    body.radius = shape->radius;
    body.size = shape->size;
    body.length = shape->length;
    body.points = shape->points;
    body.point_count = shape->point_count;
    body.loop = shape->loop;
    if (shape->own & ORR_OWN_CATEGORY) body.category = shape->category;
    if (shape->own & ORR_OWN_SENSOR) body.sensor = shape->sensor;
    return body;
}

static void add_compound(orr_world *world, rng *source) {
    orr_shape_def shapes[5];
    orr_vec2 points[COUNT(shapes)][8];
    orr_body_def body = random_ground(source);
    body = static_box(body.pos.x, body.pos.y, 1, 1);
    for (size_t i = 0; i < COUNT(shapes); i++) {
        const orr_body_def like = random_below(source, 2) ? random_ground(source) : random_ball(source);
        for (uint32_t k = 0; k < like.point_count; k++) points[i][k] = like.points[k];
        shapes[i] = orr_shape_def_default();
        if (like.shape != ORR_PARTICLE && like.shape != ORR_COMPOUND) {
            shapes[i] = (orr_shape_def){
                like.shape,          .radius = like.radius,           .size = like.size, .length = like.length,
                .points = points[i], .point_count = like.point_count, .loop = like.loop};
        }
        shapes[i].pos.x = (float)random_in(source, -2, 2);
        shapes[i].pos.y = (float)random_in(source, -2, 2);
        shapes[i].angle = (float)random_in(source, -3, 3);
        shapes[i].own = random_below(source, 3) ? 0 : random_below(source, 2) ? ORR_OWN_CATEGORY : ORR_OWN_SENSOR;
        shapes[i].category = 2;
        shapes[i].sensor = true;
    }
    body.shape = ORR_COMPOUND;
    body.angle = (float)random_in(source, -3, 3);
    body.shapes = shapes;
    body.shape_count = COUNT(shapes);
    must_add(world, body);
}

static void check_query(orr_world *world, const orr_query *query, orr_body_def region, int *found) {
    orr_body_id ids[256];
    uint32_t count = 0;
    assert_int_equal(orr_world_query(world, query, ids, COUNT(ids), &count), ORR_OK);
    uint32_t next = 0;
    for (orr_body_id id = 1; id <= orr_world_progress(world).last_body; id++) {
        const bool listed = next < count && ids[next] == id;
        next += listed;
        orr_body_def def;
        const bool exists = orr_body_get(world, id, &def, NULL) == ORR_OK && id != query->body;
        double gap = 1e9;
        for (uint32_t i = 0; exists && i < count_shapes(&def); i++) {
            const rim shape = rim_of(shape_as_body(def, i));
            for (uint32_t k = 0; (shape_as_body(def, i).category & query->mask) && k < count_shapes(&region); k++) {
                const rim sought = rim_of(shape_as_body(region, k));
                gap = fmin(gap, gap_between(&sought, &shape));
            }
        }
        if (listed) assert_below(gap, UNSURE);
        if (!listed) assert_above(gap, -1e-6);
    }
    assert_int_equal(next, count);
    *found += (int)count;
}

static void check_queries(orr_world *world, rng *source, int *found) {
    const orr_pos at = random_ball(source).pos;
    const uint32_t mask = random_below(source, 4) ? UINT32_MAX : 2;
    const double radius = random_below(source, 2) ? 0 : random_in(source, 0, 2);
    check_query(world, &(orr_query){ORR_QUERY_CIRCLE, mask, .pos = at, .radius = (float)radius},
                ball(at.x, at.y, radius, 1), found);
    const double w = random_in(source, 0, 1);
    const double h = random_in(source, 0, 1);
    const orr_query box = {ORR_QUERY_BOX, mask, .min = {at.x - w, at.y - h}, .max = {at.x + w, at.y + h}};
    orr_body_def def = static_box(at.x, at.y, 2 * w, 2 * h);
    def.radius = 0;
    check_query(world, &box, def, found);
    const orr_body_id id = 1 + random_below(source, 8);
    if (orr_body_get(world, id, &def, NULL) == ORR_OK)
        check_query(world, &(orr_query){ORR_QUERY_TOUCHING, mask, .body = id}, def, found);
}

/// Checks that a ray meets a shape first where `hit` says, or nowhere if that is NULL.
static void check_hit(const orr_ray *ray, double radius, rim shape, const orr_ray_hit *hit) {
    const double fraction = hit ? hit->fraction : 1;
    const point start = {ray->from.x, ray->from.y};
    const point end = {start.x + fraction * (ray->to.x - start.x), start.y + fraction * (ray->to.y - start.y)};
    assert_above(closest_along(&shape, start, end), radius - 1e-5);
    if (!hit) return;
    const point at = {hit->point.x, hit->point.y};
    assert_near(distance_to(&shape, at), 0, 1e-5);
    assert_near(distance_to(&shape, (point){at.x + 1e-4 * hit->normal.x, at.y + 1e-4 * hit->normal.y}), 1e-4, 2e-5);
    assert_near(hypot(at.x + radius * hit->normal.x - end.x, at.y + radius * hit->normal.y - end.y), 0, 1e-5);
}

static bool stops_rays(orr_body_def shape) {
    return !shape.sensor && (shape.category & 1);
}

static void check_ray(orr_world *world, rng *source, int *found) {
    orr_ray ray = {.from = random_ball(source).pos, .mask = 1, .all = true};
    ray.to = random_ball(source).pos;
    if (random_below(source, 2)) ray.radius = (float)random_scale(source, 0.01, 1);
    orr_ray_hit hits[256];
    uint32_t count = 0;
    assert_int_equal(orr_world_cast(world, &ray, hits, COUNT(hits), &count), ORR_OK);
    uint32_t explained = 0;
    for (uint32_t i = 0; i < count; i++) {
        assert_true(i == 0 || hits[i - 1].fraction <= hits[i].fraction);
        explained += hits[i].body == 0;
    }
    for (orr_body_id id = 1; id <= orr_world_progress(world).last_body; id++) {
        orr_body_def def;
        if (orr_body_get(world, id, &def, NULL) != ORR_OK) continue;
        double clearance = INFINITY;
        for (uint32_t i = 0; i < count_shapes(&def); i++) {
            const rim shape = rim_of(shape_as_body(def, i));
            if (stops_rays(shape_as_body(def, i)))
                clearance = fmin(clearance, distance_to(&shape, (point){ray.from.x, ray.from.y}));
        }
        for (uint32_t i = 0; clearance > 0 && i < count_shapes(&def); i++) {
            if (!stops_rays(shape_as_body(def, i))) continue;
            const int32_t index = def.shape == ORR_COMPOUND ? (int32_t)i : ORR_NO_SHAPE;
            const orr_ray_hit *hit = hits;
            while (hit < hits + count && (hit->body != id || hit->shape != index)) hit++;
            explained += hit < hits + count;
            check_hit(&ray, fmin(ray.radius, clearance), rim_of(shape_as_body(def, i)),
                      hit < hits + count ? hit : NULL);
        }
    }
    assert_int_equal(explained, count);
    *found += count > 0;

    orr_ray_hit first;
    ray.all = false;
    assert_int_equal(orr_world_cast(world, &ray, &first, 1, &explained), ORR_OK);
    assert_int_equal(explained, count > 0);
    if (count > 0)
        assert_true(first.body == hits->body && first.shape == hits->shape && first.fraction == hits->fraction);
}

static void queries_and_raycasts_agree_with_brute_force_after_steps_and_edits(void **state) {
    int bodies_found = 0;
    int rays_stopped = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        rng source = {seed};
        orr_world *world = open_world();
        for (int i = 0; i < 6; i++) must_add(world, random_ground(&source));
        for (int i = 0; i < 2; i++) add_compound(world, &source);
        fill_at_random(world, &source, 20);
        for (int round = 0; round < 60; round++) {
            random_command(world, &source);
            run_ticks(world, round % 3);
            check_queries(world, &source, &bodies_found);
            for (int i = 0; i < 3; i++) check_ray(world, &source, &rays_stopped);
        }
    }
    assert_true(bodies_found > 500 && rays_stopped > 100);
}

static void ray_stops_at_a_wall_and_at_a_bare_segment(void **state) {
    static const orr_vec2 bent[] = {{-1, 0}, {0, 0}, {1, 1}};
    orr_world *world = floor_world();
    orr_ray_hit hit;
    assert_int_equal(orr_world_raycast(world, (orr_pos){0, 6}, (orr_pos){0, -2}, UINT32_MAX, &hit), ORR_OK);
    assert_true(hit.hit && hit.body == 0 && hit.fraction == 0.75f && hit.normal.y == 1);
    orr_body_def def = static_points(ORR_CHAIN, bent, 3);
    def.pos.y = 2;
    const orr_body_id id = must_add(world, def);
    assert_int_equal(orr_world_raycast(world, (orr_pos){0, 6}, (orr_pos){0, -2}, UINT32_MAX, &hit), ORR_OK);
    assert_true(hit.hit && hit.body == id && hit.fraction == 0.5f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_and_raycasts_agree_with_brute_force_after_steps_and_edits),
        cmocka_unit_test(ray_stops_at_a_wall_and_at_a_bare_segment),
    };
    return RUN_ON_EVERY_KERNEL(tests);
}
