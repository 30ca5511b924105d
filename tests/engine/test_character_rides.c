// A character among bodies that move: it rides them, pushes them, and is pushed.
#include "support/courses.h"

static void lay_level(const course *self, double half_length) {
    LAY_PROFILE(self, {-half_length, 0}, {half_length, 0});
}

/// Gives the character's place in the frame of a body.
static orr_pos place_on(const course *self, orr_body_id id) {
    const pose body = pose_on_course(self, id);
    const pose own = pose_on_course(self, self->id);
    return turned((orr_pos){own.x - body.x, own.y - body.y}, -body.angle);
}

/// Gives a velocity to all the bodies of a ground that was laid first.
static void set_ground_vel(const course *self, double vx, double vy) {
    for (orr_body_id id = 1; id < self->id; id++) set_velocity(self->world, id, vx * self->ahead, vy);
}

static void rides_a_kinematic_platform_that_starts_turns_back_and_stops_at_once(void) {
    course self = draw_course();
    const double slope = draw_or_zero("slope", -0.7, 0.7);
    const double speed = draw_or_zero("speed", -4, 4);
    self.ground.type = ORR_KINEMATIC;
    LAY_PROFILE(&self, {-5, -5 * tan(slope)}, {5, 5 * tan(slope)});
    stand_character(&self, 0, 0, slope);
    walk(&self, speed);
    advance_on_ground(&self, 6);
    const orr_pos before = place_on(&self, 1);
    for (int leg = 0; leg < 4; leg++) {
        const double vx = leg < 3 ? draw_or_zero("vx", -10, 10) : 0;
        set_ground_vel(&self, vx, leg < 3 ? draw_or_zero("vy", -10, 10) : 0);
        advance_on_ground(&self, 12);
    }
    require_near(place_on(&self, 1).x - before.x, speed * cos(slope) * 48 * DT, 0.01);
    require_near(place_on(&self, 1).y - before.y, speed * sin(slope) * 48 * DT, 0.01);
}

static void rides_a_platform_to_its_goal_and_sleeps_there(void) {
    course self = draw_course();
    self.ground.type = ORR_KINEMATIC;
    self.ground.size = (orr_vec2){3, 0.4f};
    self.ground.one_way.y = draw_flag("one_way");
    place_on_course(&self, self.ground);
    stand_character(&self, 0, 0.2, 0);
    advance_to_sleep(self.world, 2);
    const double x = draw_in("x", -3, 3);
    const orr_vec2 way = to_world(x, draw_in("y", -3, 3));
    const int ticks = draw_count("ticks", 10, 60);
    EDIT(self.world, 1, (def.goal = (orr_pos){def.pos.x + way.x, def.pos.y + way.y}, def.goal_ticks = ticks));
    advance_on_ground(&self, ticks + 70);
    require_true(orr_world_asleep(self.world) && ground_of(&self).body == 1);
    require_near(place_on(&self, 1).x, 0, 2e-3);
}

static void steps_onto_a_passing_platform_and_drops_through_it(void) {
    course self = draw_course();
    place_on_course(&self, static_box(-3, -0.5, 6, 1));
    const double vx = draw_in("vx", 0, 0.3);
    orr_body_def platform = static_box(3, draw_in("height", -0.25, 0.25) - 0.1, 6, 0.2);
    platform.type = ORR_KINEMATIC;
    const orr_body_id id = place_on_course(&self, moving(platform, -vx, 0));
    stand_character(&self, -1, 0, 0);
    walk(&self, 5);
    advance_on_ground(&self, 30);
    require_true(ground_of(&self).body == id);
    require_near(feet_of(&self).vx, 5 - vx, 0.01);
    walk(&self, 0);
    EDIT(self.world, id, def.one_way.y = 1);
    set_velocity(self.world, id, 3 * self.ahead, draw_in("vy", -5, 5));
    advance_on_ground(&self, 10);
    require_true(drive_character(&self, (orr_drive){.drop = true}).changed);
    advance(self.world, 30);
    require_below(place_on(&self, id).y, self.half_height - 0.3);
}

static void rides_a_turning_platform(void) {
    course self = draw_course();
    self.ground.type = ORR_KINEMATIC;
    self.ground.size = (orr_vec2){10, 0.4f};
    place_on_course(&self, self.ground);
    const double x = draw_in("x", -4, 4);
    stand_character(&self, x, 0.2, 0);
    const double spin = draw_sign("way") * draw_scale("spin", 0.2, 1.5);
    EDIT(self.world, 1, def.spin = (float)(spin * self.ahead));
    advance_on_ground(&self, (int)(0.7 / fabs(spin) / DT));
    // The point that it stands on stays the same: a corner of a box, and the lowest point of a capsule's round end.
    const pose platform = pose_on_course(&self, 1);
    const pose own = feet_of(&self);
    const bool is_box = self.def.shape == ORR_BOX;
    const double toe = is_box ? copysign(self.half_width, spin) : 0;
    const orr_pos foot = {own.x + toe, own.y + (is_box ? 0 : self.half_width)};
    require_near(turned(foot, -platform.angle).x, x + toe + (is_box ? 0 : self.half_width * platform.angle), 0.04);
}

static void is_carried_by_a_conveyor(void) {
    course self = draw_course();
    const double slope = draw_or_zero("slope", -0.7, 0.7);
    const double belt = self.ground.surface_speed = (float)draw_in("belt", -5, 5);
    const double speed = draw_or_zero("speed", -5, 5);
    LAY_PROFILE(&self, {-8, -8 * tan(slope)}, {8, 8 * tan(slope)});
    stand_character(&self, 0, 0, slope);
    walk(&self, speed);
    advance_on_ground(&self, 36);
    require_near(feet_of(&self).vx, (belt + speed) * cos(slope), 0.01);
}

static void comes_down_on_the_spot_of_a_moving_platform_that_it_jumped_from(void) {
    course self = draw_course();
    self.ground.type = ORR_KINEMATIC;
    lay_level(&self, 3);
    stand_character(&self, 0, 0, 0);
    const double vx = draw_in("vx", -8, 8);
    const double vy = draw_or_zero("vy", -4, 4);
    set_ground_vel(&self, vx, vy);
    advance_on_ground(&self, 5);
    require_true(jump(&self, 5));
    require_near(feet_of(&self).vy, vy + 5, 0.01);
    advance(self.world, (int)(10 / self.gravity / DT) + 3);
    require_true(ground_of(&self).grounded);
    require_near(place_on(&self, 1).x, 0, 0.01);
}

static void rides_a_dynamic_platform(void) {
    course self = draw_course();
    self.ground.friction = 0;
    lay_level(&self, 12);
    const double mass = self.def.mass * draw_scale("mass_ratio", 0.2, 100);
    const orr_body_id raft = place_on_course(&self, dynamic_box(0, 0.2, 4, 0.4, mass));
    stand_character(&self, 0, 0.4, 0);
    const double accel = draw_in("accel", -8, 8);
    EDIT(self.world, raft, def.force = to_world(self.ahead * accel * (mass + self.def.mass), 0));
    advance_on_ground(&self, 40);
    require_true(ground_of(&self).body == raft);
    require_near(feet_of(&self).vx, accel * 40 * DT, 0.2);
    require_near(place_on(&self, raft).x, 0, 0.15);
}

static void walking_on_a_free_raft_keeps_their_momentum(void) {
    course self = draw_course();
    self.ground.friction = 0;
    lay_level(&self, 12);
    const double mass = self.def.mass * draw_scale("mass_ratio", 0.2, 20);
    const double speed = draw_in("speed", 1, 5);
    const orr_body_id raft = place_on_course(&self, dynamic_box(0, 0.2, 8, 0.4, mass));
    stand_character(&self, -1, 0.4, 0);
    walk(&self, speed);
    advance_on_ground(&self, 30);
    require_near(feet_of(&self).vx, speed * mass / (mass + self.def.mass), 0.02 * speed);
    require_near(pose_on_course(&self, raft).vx, -speed * self.def.mass / (mass + self.def.mass), 0.02 * speed);
}

static void does_not_kick_a_crate_from_under_its_feet(void) {
    course self = draw_course();
    self.ground.friction = 0.5f;
    lay_level(&self, 8);
    const orr_body_id crate =
        place_on_course(&self, dynamic_box(0, 0.4, 2, 0.8, self.def.mass * draw_scale("mass_ratio", 0.1, 10)));
    stand_character(&self, 0, 0.8, 0);
    advance_to_sleep(self.world, 3);
    require_true(orr_world_asleep(self.world));
    walk(&self, 6);
    advance_on_ground(&self, 8);
    require_near(feet_of(&self).vx, 6, 0.05);
    require_near(pose_on_course(&self, crate).x, 0, 0.01);
}

// It pushes with its mass times accel, against the friction under the crate.
static void pushes_a_crate_unless_that_is_too_heavy(void) {
    course self = draw_course();
    const double friction = self.ground.friction = 0.3f;
    const double speed = draw_in("speed", 1, 5);
    const double heaviest = self.def.mass * 60 / (friction * self.gravity);
    const bool is_too_heavy = draw_flag("too_heavy");
    const double mass = heaviest * (is_too_heavy ? draw_scale("load", 1.2, 100) : draw_scale("load", 0.005, 0.3));
    lay_level(&self, 20);
    const orr_body_id crate = place_on_course(&self, dynamic_box(1.5, 0.5, 2, 1, mass));
    stand_character(&self, -1, 0, 0);
    walk(&self, speed);
    advance_on_ground(&self, 200);
    require_near(feet_of(&self).vx, is_too_heavy ? 0 : speed, 0.02 * speed);
    require_near(pose_on_course(&self, crate).x - feet_of(&self).x, 1 + self.half_width, 0.02);
    require_near(feet_of(&self).y, 0, 2e-3);
}

static void does_not_ride_up_a_ball_that_it_pushes(void) {
    course self = draw_course();
    lay_level(&self, 8);
    const double radius = draw_in("radius", 0.2, 1);
    place_on_course(&self, ball(1.2, radius, radius, self.def.mass * draw_scale("mass_ratio", 0.1, 100)));
    place_on_course(&self, static_box(4, 2, 1, 4));
    stand_character(&self, -1, 0, 0);
    walk(&self, draw_in("speed", 2, 8));
    for (int tick = 0; tick < 90; tick++) {
        advance_on_ground(&self, 1);
        require_near(feet_of(&self).y, 0, 5e-3);
    }
}

static void is_knocked_back_by_a_crate_as_their_masses_say(void) {
    course self = draw_course();
    self.ground.friction = 0;
    self.def.character.accel = 0;
    lay_level(&self, 12);
    const double mass = self.def.mass * draw_scale("mass_ratio", 0.05, 20);
    const double speed = draw_in("speed", 2, 12);
    stand_character(&self, 0, 0, 0);
    place_on_course(&self, moving(dynamic_box(-2.2, 1, 3, 2, mass), speed, 0));
    advance_on_ground(&self, 30);
    require_near(feet_of(&self).vx, speed * mass / (mass + self.def.mass), 0.04 * speed);
}

static void is_pushed_along_by_a_kinematic_wall(void) {
    course self = draw_course();
    lay_level(&self, 10);
    const double speed = draw_in("wall_speed", 1, 8);
    orr_body_def wall = moving(static_box(-1.5, 1, 1, 2), speed, 0);
    wall.type = ORR_KINEMATIC;
    stand_character(&self, 0, 0, 0);
    const orr_body_id id = place_on_course(&self, wall);
    walk(&self, draw_or_zero("speed", -6, 0));
    advance_on_ground(&self, 60);
    require_near(place_on(&self, id).x, 0.5 + self.half_width, 3e-3);
}

// The plank has a spring, so it tilts until that bears the character's weight times its lever.
static void loads_a_see_saw_with_its_weight(void) {
    course self = draw_course();
    const double x = draw_sign("side") * draw_in("x", 1, 3);
    const double weight = self.def.mass * self.gravity;
    const orr_body_id plank =
        place_on_course(&self, dynamic_box(0, 0, 8, 0.1, self.def.mass * draw_scale("mass_ratio", 0.3, 3)));
    orr_link_def hinge = link_def(ORR_HINGE, plank, 0);
    assert_int_equal(orr_link_pin(self.world, &hinge, frame_origin()), ORR_OK);
    hinge.sprung = true;
    hinge.stiffness = (float)(weight * 15);
    hinge.damping = 1;
    must_link(self.world, hinge);
    stand_character(&self, x, 0.05, 0);
    advance_on_ground(&self, 240);
    const double angle = pose_on_course(&self, plank).angle;
    const double toe = self.def.shape == ORR_BOX ? copysign(self.half_width, angle) : self.half_width * sin(angle);
    require_near(angle, -(feet_of(&self).x + toe) / 15, 0.01);
    require_near(feet_of(&self).x, x, 0.25);
}

static void crosses_a_bridge_of_planks_and_weighs_it_down(void) {
    course self = draw_course();
    enum { PLANKS = 10 };
    const double length = 0.6;
    const double speed = draw_in("speed", 2, 6);
    const double mass = self.def.mass * draw_scale("mass_ratio", 0.05, 1);
    const double sag = draw_in("sag", 0.1, 0.25);
    orr_pos at = {0, -0.05};
    orr_body_id last = 0;
    orr_link_id first_link = 0;
    for (int i = 0; i <= PLANKS; i++) {
        const double angle = sag * (2.0 * i / (PLANKS - 1) - 1);
        const orr_pos half = turned((orr_pos){length / 2, 0}, angle);
        orr_body_def def = dynamic_box(at.x + half.x, at.y + half.y, length - 0.04, 0.1, mass);
        def.angle = (float)angle;
        def.drag = 1;
        def.group = -1;
        const orr_body_id plank = i < PLANKS ? place_on_course(&self, def) : 0;
        orr_link_def hinge = link_def(ORR_HINGE, plank ? plank : last, plank ? last : 0);
        const orr_vec2 pin = to_world(at.x * self.ahead, at.y);
        assert_int_equal(
            orr_link_pin(self.world, &hinge, (orr_pos){frame_origin().x + pin.x, frame_origin().y + pin.y}), ORR_OK);
        const orr_link_id id = must_link(self.world, hinge);
        first_link = i == 0 ? id : first_link;
        last = plank;
        if (i < PLANKS) at = (orr_pos){at.x + 2 * half.x, at.y + 2 * half.y};
    }
    for (int bank = 0; bank < 2; bank++) {
        orr_body_def def = static_box(bank ? at.x + 3 : -3, -0.5, 6, 1);
        def.group = -1;
        place_on_course(&self, def);
    }
    stand_character(&self, -1, 0, 0);
    walk(&self, speed);
    int in_the_air = 0;
    for (int leg = 0; leg < 2; leg++) {
        for (int tick = 0; feet_of(&self).x < (leg ? at.x + 1 : at.x / 2); tick++) {
            require_below(tick, ticks_for(5, 0.8 * speed));
            advance(self.world, 1);
            in_the_air += !ground_of(&self).grounded;
        }
        walk(&self, 0);
        advance(self.world, leg ? 0 : 90);
        if (leg == 0)
            require_above(force_in(self.world, first_link), (self.def.mass + PLANKS * mass) * self.gravity / 2);
        walk(&self, speed);
    }
    require_below(in_the_air, 3);
    require_near(feet_of(&self).y, 0, 2e-3);
}

static void is_flung_by_a_catapult(void) {
    course self = draw_course();
    const double speed = draw_in("rise", 4, 10);
    const orr_body_id plate =
        place_on_course(&self, dynamic_box(0, -0.1, 2, 0.2, self.def.mass * draw_scale("mass_ratio", 1, 20)));
    orr_link_def slider = link_def(ORR_SLIDER, plate, 0);
    assert_int_equal(orr_link_pin(self.world, &slider, frame_origin()), ORR_OK);
    slider.axis = to_world(0, 1);
    slider.limited = true;
    slider.upper = 1;
    const orr_link_id id = must_link(self.world, slider);
    stand_character(&self, 0, 0, 0);
    slider.motor_speed = (float)speed;
    slider.max_motor_force = self.def.mass * 1e4f;
    slider.length = 0;
    must(self.world, orr_link_set(self.world, id, &slider));
    advance(self.world, (int)(1 / speed / DT) + 7);
    require_true(!ground_of(&self).grounded);
    require_above(feet_of(&self).y, 1.1);
}

static void stands_on_another_character_and_is_carried_up_a_step(void) {
    course self = draw_course();
    const double speed = draw_in("speed", 1, 4);
    const double height = draw_or_zero("height", 0.05, 0.3);
    LAY_PROFILE(&self, {-3, 0}, {1.5, 0}, {1.501, height}, {8, height});
    course rider = self;
    rider.def.mass *= (float)draw_scale("mass_ratio", 0.3, 2);
    const bool rider_first = draw_flag("rider_first");
    if (rider_first) put_character(&rider, 0, 2 * self.half_height, 0);
    put_character(&self, 0, 0, 0);
    if (!rider_first) put_character(&rider, 0, 2 * self.half_height, 0);
    advance_to_sleep(self.world, 3);
    require_true(orr_world_asleep(self.world) && ground_of(&rider).body == self.id);
    walk(&self, speed);
    advance_on_ground(&rider, ticks_for(3, speed));
    require_above(feet_of(&self).x, 2.7);
    require_near(feet_of(&rider).x, feet_of(&self).x, 0.1);
    require_near(feet_of(&rider).y, height + 2 * self.half_height, 0.03);
    require_true(jump(&rider, 6));
    advance_on_ground(&self, 5);
}

static void heavier_of_two_characters_pushes_the_other_back(void) {
    course self = draw_course();
    lay_level(&self, 12);
    course other = self;
    other.def.mass *= (float)draw_in("mass_ratio", 0.2, 0.8);
    const double scale = draw_in("size_ratio", 0.7, 1.3);
    other.half_width *= scale, other.half_height *= scale;
    other.def.size = (orr_vec2){(float)(2 * other.half_width), (float)(2 * other.half_height)};
    other.def.radius *= (float)scale, other.def.length *= (float)scale;
    stand_character(&self, -1, 0, 0);
    stand_character(&other, 1, 0, 0);
    walk(&self, 3);
    walk(&other, -3);
    advance_on_ground(&self, 90);
    require_near(feet_of(&self).vx, 3, 0.05);
    require_near(feet_of(&other).vx, 3, 0.05);
    require_near(feet_of(&other).y, 0, 3e-3);
    require_near(feet_of(&self).y, 0, 3e-3);
}

static void bounces_off_a_trampoline(void) {
    course self = draw_course();
    self.ground.restitution = 0.8f;
    lay_level(&self, 3);
    const double speed = draw_in("fall", 4, 15);
    self.def.vel.y = (float)-speed;
    const double height = draw_in("height", 0.05, 0.5);
    put_character(&self, 0, height, 0);
    for (int tick = 0; feet_of(&self).vy < 0; tick++) {
        require_below(tick, 12);
        advance(self.world, 1);
    }
    require_near(feet_of(&self).vy, 0.8 * sqrt(speed * speed + 2 * self.gravity * height), self.gravity * DT * 1.5);
    advance(self.world, 2);
    require_true(!ground_of(&self).grounded);
}

int main(void) {
    const law laws[] = {
        LAW(rides_a_kinematic_platform_that_starts_turns_back_and_stops_at_once, 100),
        LAW(rides_a_platform_to_its_goal_and_sleeps_there, 60),
        LAW(steps_onto_a_passing_platform_and_drops_through_it, 60),
        LAW(rides_a_turning_platform, 100),
        LAW(is_carried_by_a_conveyor, 100),
        LAW(comes_down_on_the_spot_of_a_moving_platform_that_it_jumped_from, 60),
        LAW(rides_a_dynamic_platform, 40),
        LAW(walking_on_a_free_raft_keeps_their_momentum, 40),
        LAW(does_not_kick_a_crate_from_under_its_feet, 30),
        LAW(pushes_a_crate_unless_that_is_too_heavy, 40),
        LAW(does_not_ride_up_a_ball_that_it_pushes, 40),
        LAW(is_knocked_back_by_a_crate_as_their_masses_say, 40),
        LAW(is_pushed_along_by_a_kinematic_wall, 40),
        LAW(loads_a_see_saw_with_its_weight, 30),
        LAW(crosses_a_bridge_of_planks_and_weighs_it_down, 20),
        LAW(is_flung_by_a_catapult, 30),
        LAW(stands_on_another_character_and_is_carried_up_a_step, 40),
        LAW(heavier_of_two_characters_pushes_the_other_back, 40),
        LAW(bounces_off_a_trampoline, 60),
    };
    return SWEEP_LAWS(laws);
}
