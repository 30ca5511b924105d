// A character on ground that does not move: slopes, steps, walls, jumps and ledges.
#include "support/courses.h"

#define STILL 2e-4 ///< m. A character that stands moves less than this.

static double draw_speed(void) {
    return draw_scale("speed", 1, 15);
}

/// Returns a point that is `length` along a slope from another.
static orr_pos along(orr_pos from, double slope, double length) {
    return (orr_pos){from.x + length * cos(slope), from.y + length * sin(slope)};
}

static void lay_slope(const course *self, double slope, double length) {
    LAY_PROFILE(self, along((orr_pos){0, 0}, slope, -length), along((orr_pos){0, 0}, slope, length));
}

static double draw_walkable_slope(course *self) {
    if (draw_flag("own_max_slope")) self->def.character.max_slope = (float)draw_in("max_slope", 0.2, 1.2);
    return self->def.character.max_slope * draw_in("share_of_max_slope", -1, 1);
}

static void stands_still_upright_and_sleeps_on_a_slope_up_to_max_slope(void) {
    course self = draw_course();
    const double slope = draw_walkable_slope(&self);
    self.def.character.accel = (float)draw_scale("accel", 1, 1000);
    self.def.spin = self.def.torque = 3;
    lay_slope(&self, slope, 4);
    const double x = draw_in("x", -0.5, 0.5);
    stand_character(&self, x, x * tan(slope), slope);
    advance_on_ground(&self, 6);
    const pose before = feet_of(&self);
    require_near(before.x, x, 2e-3);
    advance_on_ground(&self, 100);
    require_true(orr_world_asleep(self.world));
    require_near(feet_of(&self).x, before.x, STILL);
    require_near(feet_of(&self).y, before.y, 5e-4);
    require_near(feet_of(&self).angle, self.def.angle, 1e-6);
    const orr_vec2 normal = to_world(-sin(slope) * self.ahead, cos(slope));
    require_near(ground_of(&self).normal.x, normal.x, 1e-4);
    require_near(ground_of(&self).normal.y, normal.y, 1e-4);
}

static void slides_off_a_steeper_slope_however_it_is_driven(void) {
    course self = draw_course();
    if (draw_flag("own_max_slope")) self.def.character.max_slope = (float)draw_in("max_slope", 0.2, 1.2);
    const double slope = draw_in("slope", self.def.character.max_slope + 0.01, 1.45);
    lay_slope(&self, slope, 10);
    put_character(&self, 0, 0, slope);
    walk(&self, draw_or_zero("speed", 0, 15));
    const int ticks = 24;
    for (int tick = 0; tick < ticks; tick++) {
        advance(self.world, 1);
        require_true(!ground_of(&self).grounded && !jump(&self, 5));
    }
    const pose now = feet_of(&self);
    const double free_slide = self.gravity * sin(slope) * ticks * DT;
    require_near(-now.vx * cos(slope) - now.vy * sin(slope), free_slide, 0.02 * free_slide);
}

static void cannot_run_up_a_steeper_slope(void) {
    course self = draw_course();
    const double before = draw_or_zero("slope_before", -0.7, 0.7);
    const double slope = draw_in("slope", fmax(0.82, before + 0.2), 1.56);
    const double speed = draw_speed();
    LAY_PROFILE(&self, along((orr_pos){0, 0}, before, -6), {0, 0}, along((orr_pos){0, 0}, slope, 5));
    stand_character(&self, -2.5, -2.5 * tan(before), before);
    const double above = feet_of(&self).y + 2.5 * tan(before);
    walk(&self, speed);
    for (int tick = ticks_for(3.5, speed); tick > 0; tick--) {
        advance_on_ground(&self, 1);
        require_near(feet_of(&self).y, feet_of(&self).x * tan(before) + above, 4e-3);
    }
    advance_to_sleep(self.world, 2);
    require_true(orr_world_asleep(self.world));
}

static void takes_up_its_speed_along_the_ground_at_accel(void) {
    course self = draw_course();
    const double slope = draw_walkable_slope(&self);
    const double accel = self.def.character.accel = (float)draw_scale("accel", 5, 5000);
    const double speed = draw_speed();
    lay_slope(&self, slope, 12);
    stand_character(&self, 0, 0, slope);
    walk(&self, speed);
    for (int tick = 1; tick <= 30; tick++) {
        advance_on_ground(&self, 1);
        const double expected = fmin(speed, accel * tick * DT);
        require_near(feet_of(&self).vx, expected * cos(slope), 0.02);
        require_near(feet_of(&self).vy, expected * sin(slope), 0.05);
    }
}

static void keeps_its_speed_and_the_ground_over_crests_and_through_valleys(void) {
    course self = draw_course();
    const double speed = draw_speed();
    orr_pos points[7] = {{-4, 0}, {0, 0}};
    for (int i = 2; i < 6; i++) {
        const double slope = draw_in("slope", -PI / 4, PI / 4);
        points[i] = along(points[i - 1], slope, draw_in("length", 1.5, 3));
    }
    points[6] = along(points[5], 0, 4);
    lay_profile(&self, points, COUNT(points));
    stand_character(&self, -3, 0, 0);
    walk(&self, speed);
    advance_on_ground(&self, (int)(speed / 60 / DT) + 1);
    for (int tick = 0; feet_of(&self).x < points[5].x + 1; tick++) {
        advance_on_ground(&self, 1);
        require_near(hypot(feet_of(&self).vx, feet_of(&self).vy), speed, 0.04 * speed);
        require_below(tick, ticks_for(17, speed));
    }
    require_near(feet_of(&self).y, points[5].y, 2e-3);
}

static void walks_up_a_step_up_to_its_step_without_slowing(void) {
    course self = draw_course();
    if (draw_flag("own_step")) self.def.character.step = (float)draw_in("step", 0.05, fmin(0.6, self.half_height));
    const double height = self.def.character.step * draw_in("share_of_step", 0.02, 1);
    const double run = draw_or_zero("run_of_riser", 0, 0.8) * height;
    const double speed = draw_scale("speed", 0.3, 20);
    const double start = -self.half_width - draw_in("distance", 0, 0.5);
    LAY_PROFILE(&self, {-3, 0}, {0, 0}, {run, height}, {8, height});
    stand_character(&self, start, 0, 0);
    walk(&self, speed);
    advance_on_ground(&self, ticks_for(run + 0.2 - start, 0.9 * speed));
    require_above(feet_of(&self).x, run + 0.2);
    require_near(feet_of(&self).y, height, 2e-3);
    require_below(fabs(feet_of(&self).vy), 0.05);
}

static void is_stopped_by_a_higher_step(void) {
    course self = draw_course();
    if (draw_flag("own_step")) self.def.character.step = (float)draw_in("step", 0, 0.6);
    const double height = self.def.character.step + draw_scale("excess", 0.01, 1);
    const double run = draw_or_zero("run_of_riser", 0, 0.8) * height;
    const double speed = draw_scale("speed", 0.5, 20);
    if (draw_flag("own_accel")) self.def.character.accel = (float)draw_scale("accel", 20, 1e6);
    const double start = -self.half_width - draw_in("distance", 0, 1);
    LAY_PROFILE(&self, {-3, 0}, {0, 0}, {run, height}, {8, height});
    stand_character(&self, start, 0, 0);
    walk(&self, speed);
    for (int tick = ticks_for(1.7, speed) + 30; tick > 0; tick--) {
        advance_on_ground(&self, 1);
        require_near(feet_of(&self).y, 0, 3e-3);
    }
    require_between(feet_of(&self).x, -self.half_width - 1e-3, 0);
    advance_to_sleep(self.world, 2);
    require_true(orr_world_asleep(self.world));
}

static void does_not_step_up_where_there_is_no_headroom(void) {
    course self = draw_course();
    const double height = draw_in("height", 0.1, 0.3);
    const double speed = draw_speed();
    const double ceiling = 2 * self.half_height + height * draw_in("share_of_room", 0.05, 0.9);
    LAY_PROFILE(&self, {-3, 0}, {0, 0}, {0, height}, {8, height});
    place_on_course(&self, static_box(0, ceiling + 0.5, 10, 1));
    stand_character(&self, -1.5, 0, 0);
    walk(&self, speed);
    for (int tick = ticks_for(2, speed) + 10; tick > 0; tick--) {
        advance_on_ground(&self, 1);
        require_below(feet_of(&self).y + 2 * self.half_height, ceiling + 3e-3);
    }
    require_below(feet_of(&self).x, 0);
}

static void keeps_to_stairs_going_up_and_down(void) {
    course self = draw_course();
    enum { STAIRS = 6 };
    const double rise = draw_in("rise", 0.05, 0.3);
    const double tread = draw_in("tread", fmax(rise, 0.2), 1);
    const double sign = draw_sign("up");
    const double speed = draw_speed();
    orr_pos points[2 * STAIRS + 2] = {{-4, 0}};
    for (int i = 0; i < 2 * STAIRS; i++) points[i + 1] = (orr_pos){tread * floor(i / 2.0), sign * rise * ceil(i / 2.0)};
    points[2 * STAIRS + 1] = (orr_pos){tread * STAIRS + 6, sign * rise * STAIRS};
    lay_profile(&self, points, COUNT(points));
    const double start = draw_in("start", -2, -1);
    stand_character(&self, start, 0, 0);
    walk(&self, speed);
    advance_on_ground(&self, ticks_for(tread * STAIRS + 0.7 - start, 0.98 * speed));
    require_above(feet_of(&self).x, tread * STAIRS + 0.7);
    require_near(feet_of(&self).y, sign * rise * STAIRS, 2e-3);
}

static void stands_and_sleeps_wherever_it_stops_on_stairs(void) {
    course self = draw_course();
    const double rise = draw_in("rise", 0.05, 0.3);
    LAY_PROFILE(&self, {-4, 0}, {0, 0}, {0, rise}, {0.4, rise}, {0.4, 2 * rise}, {0.8, 2 * rise}, {0.8, 3 * rise},
                {4, 3 * rise});
    stand_character(&self, -1, 0, 0);
    walk(&self, 2);
    advance_on_ground(&self, draw_count("ticks", 10, 60));
    walk(&self, 0);
    advance_on_ground(&self, 8);
    const pose before = feet_of(&self);
    advance_on_ground(&self, 70);
    require_true(orr_world_asleep(self.world));
    require_near(feet_of(&self).x, before.x, 2e-3);
    require_near(feet_of(&self).y, before.y, 2e-3);
}

static void jumps_once_and_lands_where_it_took_off(void) {
    course self = draw_course();
    const double slope = draw_or_zero("slope", -0.8, 0.8);
    const double speed = draw_in("jump", 2, 12);
    lay_slope(&self, slope, 4);
    stand_character(&self, 0, 0, slope);
    const pose before = feet_of(&self);
    require_true(jump(&self, speed));
    require_near(feet_of(&self).vy, speed, 1e-3);
    double highest = 0;
    for (int tick = 0; !ground_of(&self).grounded; tick++) {
        require_true(!jump(&self, speed));
        require_below(tick * DT, 2 * speed / self.gravity + DT);
        advance(self.world, 1);
        highest = fmax(highest, feet_of(&self).y - before.y);
    }
    require_near(highest, speed * speed / 2 / self.gravity - speed * DT / 8, 4e-3);
    advance_on_ground(&self, 10);
    require_near(feet_of(&self).x, before.x, 5e-3);
}

static void lands_from_a_running_jump_with_its_speed(void) {
    course self = draw_course();
    const double slope = draw_or_zero("slope", -0.5, 0.7);
    const double speed = draw_in("speed", 1, 8);
    lay_slope(&self, slope, 30);
    stand_character(&self, 0, 0, slope);
    walk(&self, speed);
    advance_on_ground(&self, 10);
    require_true(jump(&self, fmax(0, speed * tan(slope)) + draw_in("jump", 1, 3)));
    for (int tick = 0; !ground_of(&self).grounded; tick++) {
        require_below(tick, 200);
        advance(self.world, 1);
    }
    advance_on_ground(&self, 2);
    require_near(hypot(feet_of(&self).vx, feet_of(&self).vy), speed, 0.02 * speed);
}

static void steers_in_the_air_at_air_accel(void) {
    course self = draw_course();
    const double accel = self.def.character.air_accel = (float)draw_or_zero("air_accel", 1, 100);
    const double speed = draw_speed();
    put_character(&self, 0, 0, 0);
    walk(&self, speed);
    for (int tick = 1; tick <= 20; tick++) {
        advance(self.world, 1);
        require_near(feet_of(&self).vx, fmin(speed, accel * tick * DT), 1e-3);
        require_near(feet_of(&self).vy, -self.gravity * tick * DT, 1e-3);
    }
}

static void can_jump_for_a_tenth_of_a_second_after_walking_off(void) {
    course self = draw_course();
    const double speed = draw_in("speed", 3, 15);
    LAY_PROFILE(&self, {-4, 0}, {0, 0}, {0, -5}, {10, -5});
    stand_character(&self, draw_in("start", -3, -2), 0, 0);
    walk(&self, speed);
    for (int tick = 0; ground_of(&self).grounded; tick++) {
        require_below(tick, 100);
        advance(self.world, 1);
    }
    const int late = draw_count("ticks_late", 0, 8);
    advance(self.world, late);
    require_near(feet_of(&self).vx, speed, 0.1 * speed);
    require_true(jump(&self, 5) == (late < 6));
    if (late < 6) require_near(feet_of(&self).vy, 5, 1e-3);
    advance(self.world, 1);
    require_true(!jump(&self, 5));
}

static void flies_when_it_is_pushed_blown_set_or_lifted_off_the_ground(void) {
    course self = draw_course();
    static const char *const causes[] = {"push", "blast", "vel", "force", "grab"};
    const int cause = draw_choice("cause", causes, 31);
    const double speed = draw_in("launch", 3, 10);
    const double mass = self.def.mass;
    lay_slope(&self, 0, 8);
    stand_character(&self, 0, 0, 0);
    walk(&self, cause == 1 || cause == 4 ? 0 : draw_or_zero("speed", 1, 6));
    advance_on_ground(&self, 10);
    const orr_pos at = body_of(self.world, self.id).pos;
    const orr_vec2 up = to_world(0, 1);
    const orr_explosion blast = {
        {at.x - 2 * up.x, at.y - 2 * up.y}, 100, (float)(mass * speed / 2 / self.half_width), 1};
    if (cause == 0) must(self.world, orr_body_push(self.world, self.id, to_world(0, mass * speed), NULL, 0));
    if (cause == 1) must(self.world, orr_world_explode(self.world, &blast, NULL));
    if (cause == 2) set_velocity(self.world, self.id, 0, speed);
    if (cause == 3) EDIT(self.world, self.id, def.force = to_world(0, mass * (self.gravity + 4 * speed)));
    if (cause == 4) must_grab(self.world, self.id, (orr_pos){at.x + up.x, at.y + up.y});
    advance(self.world, 3);
    require_true(!ground_of(&self).grounded && !jump(&self, 5));
    require_above(feet_of(&self).y, 0.01);
}

static void never_sticks_to_a_wall(void) {
    course self = draw_course();
    self.def.friction = self.ground.friction = (float)draw_scale("grip", 0.1, 1000);
    if (draw_flag("own_air_accel")) self.def.character.air_accel = (float)draw_scale("air_accel", 5, 1e5);
    if (draw_flag("of_bricks")) {
        const double side = draw_in("brick", 0.2, 1);
        orr_body_def brick = self.ground;
        brick.size = (orr_vec2){(float)side, (float)side};
        for (brick.pos = (orr_pos){side / 2, -12}; brick.pos.y < 12; brick.pos.y += side) place_on_course(&self, brick);
    } else {
        LAY_PROFILE(&self, {-3, -12}, {0, -12}, {0, 12}, {3, 12});
    }
    const double rising = draw_in("rising", -3, 10);
    self.def.vel = (orr_vec2){(float)draw_or_zero("toward", 0, 15), (float)rising};
    put_character(&self, -self.half_width - draw_or_zero("gap", 0, 0.3), 0, 0);
    walk(&self, draw_speed());
    for (int tick = 1; tick <= 36; tick++) {
        advance(self.world, 1);
        require_true(!ground_of(&self).grounded);
        require_near(feet_of(&self).vy, rising - self.gravity * tick * DT, 0.02);
    }
    require_near(feet_of(&self).x, -self.half_width, 3e-3);
}

static void never_sticks_to_a_ceiling(void) {
    course self = draw_course();
    const double speed = draw_speed();
    orr_body_def ceiling = static_box(0, 2 * self.half_height + draw_in("headroom", 0.05, 1) + 0.5, 60, 1);
    ceiling.friction = self.def.friction = 1000;
    place_on_course(&self, ceiling);
    lay_slope(&self, 0, 24);
    stand_character(&self, 0, 0, 0);
    walk(&self, speed);
    advance_on_ground(&self, 16);
    require_true(jump(&self, 12));
    for (int tick = 0; !ground_of(&self).grounded; tick++) {
        require_below(tick * DT, 0.12 + sqrt(2 / self.gravity));
        advance(self.world, 1);
        require_near(feet_of(&self).vx, speed, 0.01);
    }
}

static void can_jump_out_of_a_wedge(void) {
    course self = draw_course();
    const double behind = draw_in("behind", 0.85, 1.2);
    LAY_PROFILE(&self, along((orr_pos){0, 0}, -behind, -6), {0, 0},
                along((orr_pos){0, 0}, draw_in("in_front", 0.85, 1.2), 6));
    put_character(&self, 0, 2.5, 0);
    advance_to_sleep(self.world, 4);
    require_true(orr_world_asleep(self.world) && jump(&self, 5));
}

static void jumps_up_through_a_one_way_ledge_and_drops_back(void) {
    course self = draw_course();
    const double slope = draw_or_zero("slope", -0.4, 0.4);
    const double speed = draw_or_zero("speed", -3, 3);
    place_on_course(&self, static_box(0, -8.5, 60, 1));
    self.ground.one_way = (orr_vec2){0, 1};
    if (draw_flag("thin")) {
        const orr_pos end = along((orr_pos){0, 0}, slope, 9);
        const orr_vec2 line[] = {
            {(float)(-end.x * self.ahead), (float)-end.y}, {0, 0}, {(float)(end.x * self.ahead), (float)end.y}};
        orr_body_def ledge = static_points(ORR_CHAIN, line, COUNT(line));
        ledge.one_way = self.ground.one_way;
        place_on_course(&self, ledge);
    } else {
        for (int i = -9; i <= 9; i++) {
            orr_body_def tile = self.ground;
            tile.pos = along(along((orr_pos){0, 0}, slope, i), slope + PI / 2, -0.1);
            tile.size = (orr_vec2){1, 0.2f};
            tile.angle = (float)slope;
            place_on_course(&self, tile);
        }
    }
    stand_character(&self, draw_in("x", -0.5, 0.5), -8, 0);
    require_true(!drive_character(&self, (orr_drive){.drop = true}).changed);
    require_true(jump(&self, sqrt(2 * self.gravity * 9)));
    advance(self.world, (int)((sqrt(18 / self.gravity) + sqrt(3 / self.gravity)) / DT));
    walk(&self, speed);
    advance_on_ground(&self, draw_count("ticks", 10, 30));
    require_near(feet_of(&self).y, feet_of(&self).x * tan(slope), 0.3);

    const orr_drive_result result = drive_character(&self, (orr_drive){.drop = true, .jump = 5});
    require_true(result.changed && !result.jumped);
    advance(self.world, 1);
    require_true(!jump(&self, 5));
    walk(&self, 0);
    advance(self.world, (int)(sqrt(24 / self.gravity) / DT));
    require_true(ground_of(&self).grounded);
    require_near(feet_of(&self).y, -8, 2e-3);
}

static void walks_through_sensors_low_ledges_and_what_it_does_not_meet(void) {
    course self = draw_course();
    static const char *const kinds[] = {"sensor", "mask", "group", "one_way", "sensor_shape"};
    const int kind = draw_choice("ghost", kinds, 31);
    const double speed = draw_speed();
    orr_shape_def shapes[] = {orr_shape_def_default(), orr_shape_def_default()};
    shapes[0].shape = ORR_BOX;
    shapes[0].size = (orr_vec2){2, 0.02f};
    shapes[0].own = ORR_OWN_SENSOR;
    shapes[0].sensor = true;
    shapes[1].pos.y = -3;
    orr_body_def ghost = static_box(2, draw_in("height", 0.03, 0.3) - 0.01, 2, 0.02);
    ghost.sensor = kind == 0;
    ghost.mask = kind == 1 ? 2 : 1;
    ghost.group = self.def.group = kind == 2 ? -1 : 0;
    ghost.one_way.y = kind == 3;
    if (kind == 4) ghost.shape = ORR_COMPOUND, ghost.shapes = shapes, ghost.shape_count = 2;
    const orr_body_id id = place_on_course(&self, ghost);
    lay_slope(&self, 0, 6);
    stand_character(&self, draw_in("start", -0.5, 0), 0, 0);
    walk(&self, speed);
    for (int tick = ticks_for(4, speed); tick > 0; tick--) {
        advance_on_ground(&self, 1);
        require_near(feet_of(&self).y, 0, 1e-3);
        require_true(ground_of(&self).body != id);
    }
    require_above(feet_of(&self).x, 3.4);
}

static void lands_on_a_one_way_ledge_at_any_speed(void) {
    course self = draw_course();
    self.ground.one_way = (orr_vec2){0, 1};
    self.ground.size = (orr_vec2){1, (float)draw_in("thickness", 0.05, 1)};
    for (self.ground.pos.x = 0; self.ground.pos.x < 4; self.ground.pos.x++) place_on_course(&self, self.ground);
    const double top = self.ground.size.y / 2;
    const double speed = draw_or_zero("speed", 1, 15);
    const double fall = draw_scale("fall", 1, 60);
    const double time = draw_in("time", 0.01, 0.2);
    self.def.vel = (orr_vec2){(float)speed, (float)-fall};
    put_character(&self, draw_in("x", -0.4, 1) - speed * time, top + (fall + self.gravity * (time + DT / 4) / 2) * time,
                  0);
    walk(&self, speed);
    advance(self.world, (int)(time / DT) + 3);
    require_true(ground_of(&self).grounded);
    require_near(feet_of(&self).y, top, 0.04);
    require_near(feet_of(&self).vx, speed, 0.05 * speed + 0.2);
}

static void runs_through_a_corridor_of_its_own_height_and_over_a_crack(void) {
    course self = draw_course();
    const double speed = draw_speed();
    const double crack = self.half_width * draw_in("crack", 0.02, 0.6);
    LAY_PROFILE(&self, {-4, 0}, {4, 0}, {4, -2}, {4 + crack, -2}, {4 + crack, 0}, {8, 0});
    const double ceiling = 2 * self.half_height + draw_or_zero("room", 0, 0.05);
    for (int i = 0; i < 3; i++) place_on_course(&self, static_box(i, ceiling + 0.5, 1, 1));
    stand_character(&self, draw_in("start", -2, -1.5), 0, 0);
    walk(&self, speed);
    advance_on_ground(&self, ticks_for(7.2, 0.97 * speed));
    require_above(feet_of(&self).x, 5);
    require_near(feet_of(&self).y, 0, 2e-3);
}

static void takes_a_course_at_any_rate(void) {
    course self = draw_course();
    const double dt = 1 / draw_scale("rate", 20, 240);
    CONFIGURE(self.world, settings.substeps = draw_count("substeps", dt > 0.02 ? 4 : 1, 8));
    const double speed = draw_in("speed", 2, 10);
    LAY_PROFILE(&self, {-4, 0}, {0, 0}, {0, 0.25}, {1, 0.25}, {3, 1.75}, {4, 1.75}, {4, 1.5}, {5, 1.5}, {7, 0}, {10, 0},
                {10, 1}, {12, 1});
    stand_character(&self, -2, 0, 0);
    walk(&self, speed);
    for (int tick = 0; tick * dt < 13.5 / speed + 0.2; tick++) {
        must(self.world, orr_world_step(self.world, dt));
        require_true(ground_of(&self).grounded);
    }
    require_near(feet_of(&self).x, 10 - self.half_width, 0.02);
    require_near(feet_of(&self).y, 0, 0.01);
}

static void slowest_drive_keeps_going(void) {
    course self = draw_course();
    const double speed = draw_scale("speed", 2e-3, 0.02);
    lay_slope(&self, 0, 3);
    stand_character(&self, 0, 0, 0);
    walk(&self, speed);
    advance_on_ground(&self, 120);
    require_near(feet_of(&self).x, 2 * speed, 0.02 * speed);
}

static void with_no_gravity_takes_up_its_vel_and_slides_along_walls(void) {
    course self = draw_course();
    self.def.gravity_scale = 0;
    const double vx = draw_in("vx", 1, 8);
    const double vy = -draw_in("vy", 1, 8);
    lay_slope(&self, 0, 12);
    put_character(&self, -3, 1.5, 0);
    drive_character(&self, (orr_drive){.has_vel = true, .vel = to_world(vx * self.ahead, vy)});
    advance(self.world, 1);
    require_near(hypot(feet_of(&self).vx, feet_of(&self).vy), 60 * DT, 1e-3);
    advance(self.world, 12);
    require_near(feet_of(&self).vx, vx, 1e-3);
    advance(self.world, 90);
    require_near(feet_of(&self).y, 0, 1e-3);
    require_near(feet_of(&self).vx, vx, 0.01);
    require_true(!ground_of(&self).grounded && !jump(&self, 5));
    drive_character(&self, (orr_drive){.has_vel = true});
    advance_to_sleep(self.world, 1.5);
    require_true(orr_world_asleep(self.world));
}

int main(void) {
    const law laws[] = {
        LAW(stands_still_upright_and_sleeps_on_a_slope_up_to_max_slope, 150),
        LAW(slides_off_a_steeper_slope_however_it_is_driven, 150),
        LAW(cannot_run_up_a_steeper_slope, 100),
        LAW(takes_up_its_speed_along_the_ground_at_accel, 150),
        LAW(keeps_its_speed_and_the_ground_over_crests_and_through_valleys, 100),
        LAW(walks_up_a_step_up_to_its_step_without_slowing, 200),
        LAW(is_stopped_by_a_higher_step, 100),
        LAW(does_not_step_up_where_there_is_no_headroom, 100),
        LAW(keeps_to_stairs_going_up_and_down, 150),
        LAW(stands_and_sleeps_wherever_it_stops_on_stairs, 80),
        LAW(jumps_once_and_lands_where_it_took_off, 150),
        LAW(lands_from_a_running_jump_with_its_speed, 100),
        LAW(steers_in_the_air_at_air_accel, 50),
        LAW(can_jump_for_a_tenth_of_a_second_after_walking_off, 100),
        LAW(flies_when_it_is_pushed_blown_set_or_lifted_off_the_ground, 100),
        LAW(never_sticks_to_a_wall, 150),
        LAW(never_sticks_to_a_ceiling, 50),
        LAW(can_jump_out_of_a_wedge, 50),
        LAW(jumps_up_through_a_one_way_ledge_and_drops_back, 100),
        LAW(walks_through_sensors_low_ledges_and_what_it_does_not_meet, 100),
        LAW(lands_on_a_one_way_ledge_at_any_speed, 100),
        LAW(runs_through_a_corridor_of_its_own_height_and_over_a_crack, 60),
        LAW(takes_a_course_at_any_rate, 60),
        LAW(slowest_drive_keeps_going, 20),
        LAW(with_no_gravity_takes_up_its_vel_and_slides_along_walls, 50),
    };
    return SWEEP_LAWS(laws);
}
