// Polygons as drawing programs write them, and the convex pieces that they are cut into.
#include <stdlib.h>
#include <string.h>

#include "../support/worlds.h"
#include "geometry/decompose.h"
#include "geometry/orientation.h"
#include "geometry/shape_def.h"

/// An outline and then its holes.
typedef struct drawing {
    orr_vec2 points[ORR_POLYGON_MAX + 1];
    orr_hole rings[ORR_POLYGON_MAX / 3];
    uint32_t point_count, ring_count;
} drawing;

static drawing shape, noisy;
static void *scratch;

static void clear(drawing *self) {
    self->point_count = self->ring_count = 0;
}

static void begin_ring(drawing *self) {
    self->rings[self->ring_count++] = (orr_hole){self->points + self->point_count, 0};
}

static void put(drawing *self, double x, double y) {
    assert_true(self->point_count <= ORR_POLYGON_MAX);
    self->points[self->point_count++] = (orr_vec2){(float)x, (float)y};
    self->rings[self->ring_count - 1].point_count++;
}

/// Reads "x,y x,y ...", with a bar before each hole.
static const drawing *parse(const char *text) {
    clear(&shape);
    begin_ring(&shape);
    while (*text) {
        char *end;
        if (*text == '|') begin_ring(&shape);
        const double x = strtod(text + (*text == '|'), &end);
        put(&shape, x, strtod(end + 1, &end));
        text = end;
    }
    return &shape;
}

/// Adds a ring whose distance from its centre is random.
static void put_star(drawing *self, rng *source, orr_pos centre, double near, double far, uint32_t count) {
    const double turn = random_below(source, 2) ? 2 * PI : -2 * PI;
    const double start = random_in(source, 0, 1);
    begin_ring(self);
    for (uint32_t i = 0; i < count; i++) {
        const double radius = random_in(source, near, far);
        const double angle = turn * (start + (double)i / count);
        put(self, centre.x + radius * cos(angle), centre.y + radius * sin(angle));
    }
}

static orr_body_def body_from(const drawing *self) {
    orr_body_def def = static_points(ORR_POLYGON, self->points, self->rings[0].point_count);
    def.type = ORR_DYNAMIC;
    def.holes = self->rings + 1;
    def.hole_count = self->ring_count - 1;
    return def;
}

static orr_decomposition decompose(const drawing *self) {
    const orr_body_def def = body_from(self);
    const orr_shape_def polygon = orr_shape_at(&def, 0);
    free(scratch);
    scratch = malloc(orr_decompose_bytes(&polygon));
    return orr_decompose(&polygon, scratch);
}

static orr_pos corner_of(orr_hole ring, uint32_t i) {
    return pos_of(ring.points[i % ring.point_count]);
}

static double area_of(orr_hole ring) {
    double twice = 0;
    for (uint32_t i = 0; i < ring.point_count; i++)
        twice += pos_cross(pos_sub(corner_of(ring, i), corner_of(ring, 0)),
                           pos_sub(corner_of(ring, i + 1), corner_of(ring, 0)));
    return twice / 2;
}

static double perimeter_of(orr_hole ring) {
    double length = 0;
    for (uint32_t i = 0; i < ring.point_count; i++)
        length += pos_length(pos_sub(corner_of(ring, i + 1), corner_of(ring, i)));
    return length;
}

static bool encloses(orr_hole ring, orr_pos point) {
    bool inside = false;
    for (uint32_t i = 0; i < ring.point_count; i++) {
        const orr_pos a = corner_of(ring, i);
        const orr_pos b = corner_of(ring, i + 1);
        if ((a.y > point.y) != (b.y > point.y)) inside ^= point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return inside;
}

static bool is_near_a_ring(const drawing *self, orr_pos point, double within) {
    for (const orr_hole *ring = self->rings; ring < self->rings + self->ring_count; ring++) {
        for (uint32_t i = 0; i < ring->point_count; i++) {
            const orr_pos edge = pos_sub(corner_of(*ring, i + 1), corner_of(*ring, i));
            const orr_pos offset = pos_sub(point, corner_of(*ring, i));
            const double along = clampd(pos_dot(offset, edge) / (pos_dot(edge, edge) + 1e-300), 0, 1);
            if (pos_length(pos_step(offset, edge, -along)) < within) return true;
        }
    }
    return false;
}

/// Checks that the pieces are convex, and that they cover `meant` once and nothing else, to `within` of its rings.
static void check_pieces(orr_decomposition result, const drawing *meant, double within) {
    if (result.reason) fail_msg("%s %s", result.field, result.reason);
    double area = 0;
    double perimeter = 0;
    for (uint32_t i = 0; i < meant->ring_count; i++) {
        area += fabs(area_of(meant->rings[i])) * (i == 0 ? 1 : -1);
        perimeter += perimeter_of(meant->rings[i]);
    }
    double covered = 0;
    const orr_vec2 *at = result.pieces.vertices;
    for (uint32_t piece = 0; piece < result.pieces.piece_count; at += result.pieces.counts[piece++]) {
        const uint32_t count = result.pieces.counts[piece];
        assert_in_range(count, 3, 256);
        for (uint32_t i = 0; i < count; i++)
            assert_int_equal(orr_orientation(at[i], at[(i + 1) % count], at[(i + 2) % count]), 1);
        covered += area_of((orr_hole){at, count});
    }
    assert_int_equal(at - result.pieces.vertices, result.pieces.vertex_count);
    assert_near(covered, area, within * perimeter);

    rng source = {1};
    for (int sample = 0; sample < 60; sample++) {
        const orr_pos from = pos_of(meant->points[random_below(&source, meant->point_count)]);
        const orr_pos to = pos_of(meant->points[random_below(&source, meant->point_count)]);
        const double reach = random_scale(&source, 1e-3, 1) * pos_length(pos_sub(to, from));
        const orr_pos point = pos_step(from, (orr_pos){random_in(&source, -1, 1), random_in(&source, -1, 1)}, reach);
        int expected = 0;
        for (uint32_t i = 0; i < meant->ring_count; i++) expected ^= encloses(meant->rings[i], point);
        int found = 0;
        at = result.pieces.vertices;
        for (uint32_t piece = 0; piece < result.pieces.piece_count; at += result.pieces.counts[piece++])
            found += encloses((orr_hole){at, result.pieces.counts[piece]}, point);
        assert_true(found == expected || (found <= 1 && is_near_a_ring(meant, point, within)));
    }
}

static void orientation_is_exact_where_doubles_are_not(void **state) {
    const orr_vec2 b = {12, 12};
    const orr_vec2 c = {24, 24};
    assert_int_equal(orr_orientation((orr_vec2){0, 1e-30f}, b, c), 1);
    assert_int_equal(orr_orientation((orr_vec2){1e-30f, 0}, b, c), -1);
    assert_int_equal(orr_orientation((orr_vec2){1e-30f, 1e-30f}, b, c), 0);
}

static void drawn_outlines_are_covered_by_few_pieces(void **state) {
    static const struct {
        const char *text;
        uint32_t pieces_max;
    } cases[] = {
        {"0,0 1,0 1,1 0,1 0,0", 1},
        {"0,0 0,0 0,1 0,1 1,1 1,.5 1,0 .5,0", 1},
        {".5,0 1,0 1,1 3,3 1,1 0,1 0,0", 1},                    // A spike.
        {"3,3 1,1 0,1 0,0 1,0 1,1", 1},                         // It starts on a spike.
        {"0,0 1,0 1,.5 -2,.5 -2,2 -2,.5 1,.5 1,1 0,1", 1},      // A bent spike through the far side.
        {"0,0 2,0 1,0 1,1 0,1", 1},                             // An edge that overshoots.
        {"0,0 1,0 1,.0005 0,.0005", 1},                         // A blade.
        {"0,0 2,0 2,1 1,1 1,2 0,2", 2},                         // An L.
        {"0,0 3,0 3,3 0,3|1,1 2,1 2,2 1,2", 4},                 // A frame.
        {"0,0 0,3 3,3 3,0 0,0|1,1 1,2 2,2 2,1 1,1", 4},         // The other way round.
        {"0,0 3,0 3,3 0,3 0,0 1,1 1,2 2,2 2,1 1,1", 4},         // A keyhole.
        {"0,0 8,0 8,8 0,8|4,0 7,4 1,4", 5},                     // A hole that touches an edge.
        {"0,0 3,0 3,3 0,3|1,0 2,0 2,1 1,1", 3},                 // A hole along an edge.
        {"0,0 4,0 4,4 0,4|1,1 2,1 2,2 1,2|2,2 3,2 3,3 2,3", 8}, // Holes that touch.
        {"0,0 1,0 1,1 2,1 2,2 1,2 1,1 0,1", 2},                 // Squares that share a corner.
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const orr_decomposition result = decompose(parse(cases[i].text));
        check_pieces(result, &shape, 1e-9);
        assert_in_range(result.pieces.piece_count, 1, cases[i].pieces_max);

        // Once it is turned and rounded, what touched is a little apart or a little across.
        for (int turn = 1; turn < 60; turn++) {
            parse(cases[i].text);
            for (uint32_t k = 0; k < shape.point_count; k++)
                shape.points[k] = vec_of(pos_rotate(pos_of(shape.points[k]), orr_make_rot(turn)));
            const orr_decomposition turned = decompose(&shape);
            check_pieces(turned, &shape, 1e-5);
            assert_in_range(turned.pieces.piece_count, 1, 2 * cases[i].pieces_max);
        }
    }
}

static void check_refusal(const drawing *self, const char *field, const char *cause) {
    orr_world *world = open_world();
    const orr_body_def def = body_from(self);
    orr_body_id id;
    orr_status status;
    ORR_WITH_ROOM(status, world, orr_body_add(world, &def, &id));
    assert_int_equal(status, ORR_BAD_VALUE);
    const orr_refusal refusal = orr_world_refusal(world);
    assert_string_equal(refusal.field, field);
    if (!strstr(refusal.reason, cause)) fail_msg("%s, and not %s", refusal.reason, cause);
}

static void wrong_outlines_and_holes_are_refused_with_their_cause(void **state) {
    static const char *const cases[][3] = {
        {"0,0 1,0", "points", "3 to 4,096"},
        {"0,0 1,0 2,0", "points", "no area"},
        {"1,1 1,1 1,1 1,1", "points", "degenerate"},
        {"0,0 1,0 0,nan", "points", "100 km"},
        {"0,0 2,2 3,0 0,1", "points", "crosses itself"},
        {"0,0 1,1 3,3 3,-1 1,1 0,2", "points", "crosses itself"}, // At a vertex.
        {"0,0 1,0 0,1 0,0 1,0 0,1", "points", "crosses itself"},  // Twice round.
        {"0,2 1,-2 -2,1 2,1 -1,-2", "points", "crosses itself"},  // It always turns the same way.
        {"0,0 9,0 9,9 5,-.01 0,9", "points", "crosses itself"},   // By a centimetre.
        {"0,0 9,0 0,9|1,1 2,1", "holes", "at least 3"},
        {"0,0 9,0 0,9|1,1 2,1 inf,2", "holes", "100 km"},
        {"0,0 9,0 0,9|1,1 2,1 3,1", "holes", "degenerate"},
        {"0,0 9,0 0,9|1,1 3,3 4,1 1,2", "holes", "crosses itself"},
        {"0,0 9,0 0,9|8,8 9,8 9,9", "holes", "inside the outline"},
        {"0,0 9,0 0,9|1,1 9,8 1,2", "holes", "inside the outline"},
        {"1,1 2,1 1,2|0,0 9,0 0,9", "holes", "inside the outline"},
        {"0,0 9,0 0,9|1,1 4,1 1,4|2,2 4,2 2,4", "holes", "overlap"},
        {"0,0 9,0 0,9|1,1 6,1 1,6|2,2 3,2 2,3", "holes", "overlap"},
        {"0,0 9,0 0,9|1,1 4,1 1,4|1,1 4,1 1,4", "holes", "overlap"},
        {"0,0 9,0 0,9|0,0 9,0 0,9", "holes", "leave some"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) check_refusal(parse(cases[i][0]), cases[i][1], cases[i][2]);
    for (uint32_t in_hole = 0; in_hole <= 3; in_hole += 3) {
        clear(&shape);
        put_star(&shape, &(rng){1}, (orr_pos){0}, 9, 9, ORR_POLYGON_MAX + 1 - in_hole);
        if (in_hole) put_star(&shape, &(rng){1}, (orr_pos){0}, 1, 1, in_hole);
        check_refusal(&shape, in_hole ? "holes" : "points", "4,096");
    }
}

/// Draws a star with star-shaped holes.
static void draw_at_random(rng *source, double size) {
    const orr_pos centre = {random_in(source, -3, 3) * size, random_in(source, -3, 3) * size};
    clear(&shape);
    put_star(&shape, source, centre, size, size * random_scale(source, 1, 4), 8 + random_below(source, 30));
    for (int cell = 0; cell < 9; cell++) {
        const int row = cell / 3;
        const orr_pos at = pos_step(centre, (orr_pos){cell % 3 - 1, row - 1}, 0.45 * size);
        if (random_below(source, 4) == 0)
            put_star(&shape, source, at, size / 10, size / 5, 3 + random_below(source, 9));
    }
}

static void add_noise(rng *source, orr_hole ring, double jitter) {
    begin_ring(&noisy);
    for (uint32_t i = 0; i < ring.point_count + random_below(source, 2); i++) {
        const orr_pos at = corner_of(ring, i);
        const orr_pos edge = pos_sub(corner_of(ring, i + 1), at);
        put(&noisy, at.x, at.y);
        const uint32_t kind = i < ring.point_count ? random_below(source, 6) : 5;
        for (uint32_t k = 1, count = 1 + random_below(source, 4); k <= count; k++) {
            if (kind == 0) put(&noisy, at.x, at.y);
            if (kind == 1)
                put(&noisy, at.x + random_in(source, -jitter, jitter), at.y + random_in(source, -jitter, jitter));
            if (kind == 2) put(&noisy, at.x + edge.x * k / (count + 1), at.y + edge.y * k / (count + 1));
            if (kind != 3) continue;
            put(&noisy, at.x + edge.y * random_in(source, -1, 1), at.y + edge.x * random_in(source, -1, 1));
            put(&noisy, at.x, at.y);
        }
    }
}

static void random_outlines_are_covered_with_and_without_noise(void **state) {
    for (uint64_t seed = 1; seed <= 1000; seed++) {
        rng source = {seed};
        const double size = random_scale(&source, 0.2, 1000);
        draw_at_random(&source, size);
        check_pieces(decompose(&shape), &shape, 2e-6 * (1 + size));
        const double jitter = random_scale(&source, 1e-8, 5e-4);
        clear(&noisy);
        for (uint32_t i = 0; i < shape.ring_count; i++) add_noise(&source, shape.rings[i], jitter);
        check_pieces(decompose(&noisy), &shape, 2e-6 * (1 + size) + 2 * jitter);
    }
}

/// Returns whether edges that are not neighbours meet, or neighbours fold back.
static bool touches_itself(orr_hole ring) {
    const uint32_t count = ring.point_count;
    for (uint32_t i = 0; i < count; i++) {
        const orr_vec2 a = ring.points[i];
        const orr_vec2 b = ring.points[(i + 1) % count];
        for (uint32_t k = i + 2; k < i + count; k++) {
            const orr_vec2 c = ring.points[k % count];
            const orr_vec2 d = ring.points[(k + 1) % count];
            if (orr_orientation(a, b, c) == 0 && vec_dot(vec_sub(a, c), vec_sub(b, c)) <= 0) return true;
            if (orr_orientation(a, b, c) * orr_orientation(a, b, d) < 0 &&
                orr_orientation(c, d, a) * orr_orientation(c, d, b) < 0)
                return true;
        }
    }
    return false;
}

// On a small grid most points are in line with others, on a circle with others, or the same as others.
static void scribbles_on_a_grid_are_covered_or_refused_and_simple_ones_never_refused(void **state) {
    int accepted = 0;
    for (uint64_t seed = 1; seed <= 20000; seed++) {
        rng source = {seed};
        const double step = seed % 2 ? 1 : 1.0 / 512;
        clear(&shape);
        for (uint32_t ring = 0; ring <= (seed % 5 == 0); ring++) {
            begin_ring(&shape);
            for (uint32_t i = 3 + random_below(&source, ring ? 2 : 7); i > 0; i--) {
                const double x = step * random_below(&source, 5);
                put(&shape, x, step * random_below(&source, 5));
            }
        }
        const orr_decomposition result = decompose(&shape);
        if (result.reason) assert_true(shape.ring_count > 1 || touches_itself(shape.rings[0]));
        if (result.reason) continue;
        accepted++;
        check_pieces(result, &shape, step == 1 ? 1e-6 : 5e-4);
    }
    assert_above(accepted, 4000);
}

static void circles_are_one_piece_or_a_few_however_densely_they_are_sampled(void **state) {
    static const double radii[] = {0.002, 0.05, 1, 30, 5000};
    static const uint32_t counts[] = {12, 256, 257, 1000, ORR_POLYGON_MAX};
    for (size_t i = 0; i < COUNT(radii) * COUNT(counts); i++) {
        const double radius = radii[i / COUNT(counts)];
        const uint32_t count = counts[i % COUNT(counts)];
        clear(&shape);
        put_star(&shape, &(rng){i}, (orr_pos){0}, radius, radius, count);
        const orr_decomposition result = decompose(&shape);
        check_pieces(result, &shape, 1.01e-4);
        assert_in_range(result.pieces.piece_count, 1, count <= 256 ? 1 : radius <= 1 ? 2 : count / 254 + 1);
    }
}

static void the_largest_spiral_comb_and_sieve_are_covered(void **state) {
    clear(&shape);
    begin_ring(&shape);
    for (int i = 0; i < ORR_POLYGON_MAX; i++) {
        const double angle = 0.1 * (i < ORR_POLYGON_MAX / 2 ? i : ORR_POLYGON_MAX - 1 - i);
        const double radius = 1 + 0.1 * angle + (i < ORR_POLYGON_MAX / 2 ? 0.3 : 0);
        put(&shape, radius * cos(angle), radius * sin(angle));
    }
    check_pieces(decompose(&shape), &shape, 1e-4);

    parse("1023,-1 0,-1");
    for (int tooth = 0; tooth < 1023; tooth++) {
        for (int i = 0; i < 4; i++) put(&shape, tooth + (i & 2) * 0.25 + (i % 3 ? 700 : 0), i % 3 ? 90 : 0);
    }
    check_pieces(decompose(&shape), &shape, 1e-4);

    parse("-1,-1 32,-1 32,31 -1,31");
    for (int row = 0; row < 31; row++) {
        for (int column = 0; column < 32; column++) put_star(&shape, &(rng){1}, (orr_pos){column, row}, 0.3, 0.3, 4);
    }
    check_pieces(decompose(&shape), &shape, 1e-4);
}

static void hills_on_a_flat_base_are_not_cut_into_slivers(void **state) {
    parse("400,-3 0,-3");
    for (int x = 0; x <= 400; x++) put(&shape, x, sin(x * 0.3));
    const orr_decomposition result = decompose(&shape);
    check_pieces(result, &shape, 1e-4);
    assert_below(result.pieces.piece_count, 260);
    const orr_vec2 *at = result.pieces.vertices;
    for (uint32_t i = 0; i < result.pieces.piece_count; at += result.pieces.counts[i++]) {
        const orr_hole piece = {at, result.pieces.counts[i]};
        assert_above(area_of(piece) / (perimeter_of(piece) * perimeter_of(piece)), 1.0 / 400); // A square has 1/16.
    }
}

static void drawn_body_has_its_mass_rests_on_the_floor_and_is_restored(void **state) {
    parse("0,0 2,0 2,0 2,1 2,2 0,2 0,0");
    put_star(&shape, &(rng){1}, (orr_pos){1, 1}, 0.5, 0.5, ORR_POLYGON_MAX - shape.point_count);
    orr_world *world = floor_world();
    orr_body_def def = body_from(&shape);
    def.mass = 0;
    def.pos.y = 0.2;
    const orr_body_id id = must_add(world, def);
    assert_near(body_of(world, id).mass, 4 - PI / 4, 1e-5);
    run_seconds(world, 1);
    assert_near(body_of(world, id).pos.y, 0, 5e-3);
    assert_true(orr_world_hash(rebuilt(world)) == orr_world_hash(world));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orientation_is_exact_where_doubles_are_not),
        cmocka_unit_test(drawn_outlines_are_covered_by_few_pieces),
        cmocka_unit_test(wrong_outlines_and_holes_are_refused_with_their_cause),
        cmocka_unit_test(random_outlines_are_covered_with_and_without_noise),
        cmocka_unit_test(scribbles_on_a_grid_are_covered_or_refused_and_simple_ones_never_refused),
        cmocka_unit_test(circles_are_one_piece_or_a_few_however_densely_they_are_sampled),
        cmocka_unit_test(the_largest_spiral_comb_and_sieve_are_covered),
        cmocka_unit_test(hills_on_a_flat_base_are_not_cut_into_slivers),
        cmocka_unit_test(drawn_body_has_its_mass_rests_on_the_floor_and_is_restored),
    };
    const int failed = RUN_ON_EVERY_KERNEL(tests);
    free(scratch);
    return failed;
}
