#include "courses.h"

enum { POINTS_MAX = 160 };

typedef enum build { CHAIN, SEGMENTS, TILES, COMPOUND, POLYGON } build;

course draw_course(void) {
    draw_frame(draw_or_zero("gravity_angle", -3, 3));
    course self = {.world = case_world(true), .def = orr_body_def_default(), .ground = static_points(ORR_BOX, NULL, 0)};
    self.gravity = draw_flag("usual_gravity") ? G : draw_in("gravity", 5, 40);
    CONFIGURE(self.world, settings.gravity = to_world(0, -self.gravity));
    self.ahead = draw_sign("ahead");
    if (draw_flag("ground_has_friction")) self.ground.friction = (float)draw_or_zero("ground_friction", 0, 10);

    static const char *const shapes[] = {"box", "capsule"};
    const bool is_box = draw_choice("character", shapes, 3) == 0;
    self.half_width = draw_in("half_width", 0.15, 0.6);
    self.half_height = self.half_width + draw_in("trunk", 0.1, 0.7);
    self.def.shape = is_box ? ORR_BOX : ORR_CAPSULE;
    self.def.size = (orr_vec2){(float)(2 * self.half_width), (float)(2 * self.half_height)};
    self.def.radius = is_box ? 0 : (float)self.half_width;
    self.def.length = (float)(2 * (self.half_height - self.half_width));
    self.def.angle = is_box ? 0 : (float)(PI / 2);
    self.def.mass = (float)draw_scale("mass", 1, 100);
    self.def.friction = (float)draw_in("friction", 0, 2);
    self.def.character =
        (orr_character_def){.enabled = true, .max_slope = 0.8f, .step = 0.3f, .accel = 60, .air_accel = 20};
    return self;
}

/// Mirrors the line if need be, and cuts its edges. @return The number of points.
static int cut_line(const course *self, const orr_pos *points, int count, orr_vec2 *cut) {
    double length = 0;
    for (int i = 1; i < count; i++) length += hypot(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y);
    const double pitch = draw_scale("pitch", fmax(0.1, length / (POINTS_MAX - 2 * count)), 8);
    int total = 0;
    for (int i = 0; i < count; i++) {
        const orr_pos from = points[i > 0 ? i - 1 : 0];
        const orr_pos way = {points[i].x - from.x, points[i].y - from.y};
        const int parts = (int)fmax(1, ceil(hypot(way.x, way.y) / pitch));
        for (int part = 1; part <= parts; part++) {
            assert_true(total < POINTS_MAX);
            cut[total++] = (orr_vec2){(float)(self->ahead * (from.x + way.x * part / parts)),
                                      (float)(from.y + way.y * part / parts)};
        }
    }
    return total;
}

static void lay_points(const course *self, orr_shape shape, const orr_vec2 *points, int count) {
    orr_body_def def = self->ground;
    def.shape = shape;
    def.points = points;
    def.point_count = count;
    place_on_course(self, def);
}

/// Lays a tile under each edge that is not upright, as bodies of their own or as one compound.
static void lay_tiles_under(const course *self, const orr_vec2 *line, int count, float bottom, bool as_compound) {
    orr_vec2(*corners)[4] = case_memory(count, sizeof *corners);
    orr_shape_def *shapes = case_memory(count, sizeof *shapes);
    const int *order = draw_order("tile_ids", count - 1);
    orr_body_def compound = self->ground;
    compound.shape = ORR_COMPOUND;
    compound.shapes = shapes;
    for (int i = 0; i < count - 1; i++) {
        const orr_vec2 *edge = line + order[i];
        if (edge[0].x == edge[1].x) continue;
        const orr_vec2 tile[] = {edge[0], edge[1], {edge[1].x, bottom}, {edge[0].x, bottom}};
        for (int corner = 0; corner < 4; corner++) corners[i][corner] = tile[corner];
        orr_shape_def *shape = &shapes[compound.shape_count++];
        *shape = orr_shape_def_default();
        shape->shape = ORR_POLYGON;
        shape->points = corners[i];
        shape->point_count = 4;
        if (!as_compound) lay_points(self, ORR_POLYGON, tile, 4);
    }
    if (as_compound) place_on_course(self, compound);
}

void lay_profile(const course *self, const orr_pos *points, int count) {
    static const char *const builds[] = {"chain", "segments", "tiles", "compound", "polygon"};
    const build kind = (build)draw_choice("ground", builds, (1u << COUNT(builds)) - 1);
    orr_vec2 line[POINTS_MAX + 2] = {0};
    const int total = cut_line(self, points, count, line);
    float bottom = INFINITY;
    for (int i = 0; i < total; i++) bottom = fminf(bottom, line[i].y - 0.5f);
    line[total] = (orr_vec2){line[total - 1].x, bottom};
    line[total + 1] = (orr_vec2){line[0].x, bottom};
    if (kind == CHAIN) lay_points(self, ORR_CHAIN, line, total);
    if (kind == POLYGON) lay_points(self, ORR_POLYGON, line, total + 2);
    if (kind == TILES || kind == COMPOUND) lay_tiles_under(self, line, total, bottom, kind == COMPOUND);
    for (int i = 0; kind == SEGMENTS && i < total - 1; i++) lay_points(self, ORR_SEGMENT, line + i, 2);
}

orr_body_id place_on_course(const course *self, orr_body_def def) {
    def.pos.x *= self->ahead;
    def.vel.x *= (float)self->ahead;
    def.angle *= (float)self->ahead;
    def.spin *= (float)self->ahead;
    def.surface_speed *= (float)self->ahead;
    return place(self->world, def);
}

void put_character(course *self, double x, double y, double slope) {
    const double above = self->half_width * (self->def.shape == ORR_BOX ? fabs(tan(slope)) : 1 / cos(slope) - 1);
    orr_body_def def = self->def;
    def.pos = (orr_pos){x, y + self->half_height + above};
    self->id = place_on_course(self, def);
}

void stand_character(course *self, double x, double y, double slope) {
    put_character(self, x, y, slope);
    advance(self->world, 3);
    require_true(ground_of(self).grounded);
}

pose pose_on_course(const course *self, orr_body_id id) {
    const pose now = pose_of(self->world, id);
    return (pose){now.x * self->ahead,  now.y,  now.angle * self->ahead,
                  now.vx * self->ahead, now.vy, now.spin * self->ahead};
}

pose feet_of(const course *self) {
    pose now = pose_on_course(self, self->id);
    now.y -= self->half_height;
    return now;
}

orr_ground ground_of(const course *self) {
    orr_ground ground;
    assert_int_equal(orr_character_ground(self->world, self->id, &ground), ORR_OK);
    return ground;
}

orr_drive_result drive_character(const course *self, orr_drive wish) {
    orr_drive_result result;
    must(self->world, orr_character_drive(self->world, self->id, &wish, &result));
    return result;
}

void walk(const course *self, double speed) {
    drive_character(self, (orr_drive){.has_speed = true, .speed = (float)(speed * self->ahead)});
}

bool jump(const course *self, double speed) {
    return drive_character(self, (orr_drive){.jump = (float)speed}).jumped;
}

void advance_on_ground(const course *self, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        advance(self->world, 1);
        require_true(ground_of(self).grounded);
    }
}

int ticks_for(double distance, double speed) {
    return (int)((distance / fabs(speed) + fabs(speed) / 120) / DT) + 2;
}
