#include "rigs.h"

enum { BASE_FIRST, PART_FIRST, EITHER_FIRST };

rig draw_rig(bool gravity) {
    static const char *const grounds[] = {"anchor", "static", "kinematic"};
    static const char *const ends[] = {"base", "part", "either"};
    rig machine = {.world = case_world(gravity)};
    const int ground = draw_choice("ground", grounds, 7);
    machine.ends = draw_choice("first_end", ends, 7);
    machine.source.state = (uint64_t)draw_count("rig_seed", 1, 9999);
    if (ground == 0) return machine;
    orr_body_def def = static_box(0.3, -0.2, 1, 1);
    def.type = ground == 1 ? ORR_STATIC : ORR_KINEMATIC;
    def.angle = (float)random_in(&machine.source, -PI, PI);
    def.mask = 0;
    machine.ground = place(machine.world, def);
    return machine;
}

static orr_pos in_world(orr_pos point) {
    const orr_pos offset = turned(point, frame_tilt());
    return (orr_pos){frame_origin().x + offset.x, frame_origin().y + offset.y};
}

joint span(rig *machine, orr_link_kind kind, orr_body_id base, orr_body_id part, orr_pos from, orr_pos to) {
    if (base == GROUND) base = machine->ground;
    const bool part_first = base == 0 || machine->ends == PART_FIRST ||
                            (machine->ends == EITHER_FIRST && random_below(&machine->source, 2));
    joint link = {.def = part_first ? link_def(kind, part, base) : link_def(kind, base, part),
                  .sign = part_first && base != 0 ? -1 : 1};
    assert_int_equal(orr_link_pin(machine->world, &link.def, in_world(from)), ORR_OK);
    orr_vec2 *on_part = part_first ? &link.def.at_a : &link.def.at_b;
    assert_int_equal(orr_body_to_local(machine->world, part, in_world(to), on_part), ORR_OK);
    return link;
}

joint pin(rig *machine, orr_link_kind kind, orr_body_id base, orr_body_id part, double x, double y) {
    joint link = span(machine, kind, base, part, (orr_pos){x, y}, (orr_pos){x, y});
    aim(machine, &link, 0);
    return link;
}

void aim(const rig *machine, joint *link, double angle) {
    const double turn_of_a = link->def.b == 0 ? -frame_tilt() : pose_of(machine->world, link->def.a).angle;
    link->def.axis = (orr_vec2){(float)cos(angle - turn_of_a), (float)sin(angle - turn_of_a)};
}

void limit(joint *link, double lower, double upper) {
    link->def.limited = true;
    link->def.lower = (float)(link->sign > 0 ? lower : -upper);
    link->def.upper = (float)(link->sign > 0 ? upper : -lower);
}

void drive(joint *link, double speed, double most_force) {
    link->def.motor_speed = (float)(link->sign * speed);
    link->def.max_motor_force = (float)most_force;
}

joint add_joint(const rig *machine, joint link) {
    orr_world *world = machine->world;
    orr_status status;
    ORR_WITH_ROOM(status, world,
                  link.id ? orr_link_set(world, link.id, &link.def) : orr_link_add(world, &link.def, &link.id));
    if (status == ORR_BAD_VALUE) require_range(orr_world_refusal(world).field, status, ORR_OK, ORR_OK, __LINE__);
    assert_int_equal(status, ORR_OK);
    return link;
}

double gap_in(const rig *machine, const joint *link) {
    orr_pos on_a = {0, 0};
    orr_pos on_b = link->def.anchor;
    require_true(orr_body_to_world(machine->world, link->def.a, link->def.at_a, &on_a) == ORR_OK);
    if (link->def.b != 0) require_true(orr_body_to_world(machine->world, link->def.b, link->def.at_b, &on_b) == ORR_OK);
    return hypot(on_b.x - on_a.x, on_b.y - on_a.y);
}

orr_body_def bar(figure_kind kind, orr_pos from, orr_pos to, double thickness, double mass) {
    const double length = hypot(to.x - from.x, to.y - from.y);
    orr_body_def def =
        kind == FIGURE_BOX ? dynamic_box(0, 0, length, thickness, mass) : make_figure(kind, length, thickness)->def;
    def.pos = (orr_pos){(from.x + to.x) / 2, (from.y + to.y) / 2};
    def.angle = (float)atan2(to.y - from.y, to.x - from.x);
    def.mass = (float)mass;
    return def;
}

figure_kind draw_bar_kind(void) {
    return draw_kind("bar", ONLY(FIGURE_BOX) | ONLY(FIGURE_CAPSULE) | ONLY(FIGURE_HEXAGON) | ONLY(FIGURE_HALVES));
}

const figure *draw_part(const char *name, double size) {
    const figure_kind kind =
        draw_kind(name, BLOCKS | ONLY(FIGURE_CIRCLE) | ONLY(FIGURE_CAPSULE) | ONLY(FIGURE_HEXAGON));
    return make_figure(kind, size, kind == FIGURE_CIRCLE ? size : size * draw_in("stoutness", 0.2, 0.6));
}

double draw_mass_under(double ratio) {
    return draw_scale("mass", 1e-3, fmax(1e-3, 1e3 / ratio));
}

orr_pos polar(double distance, double angle) {
    return turned((orr_pos){distance, 0}, angle);
}
