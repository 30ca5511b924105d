// The contacts of a dynamic box, polygon or capsule with the walls and with other such shapes. Each is a pair of points
// that are fixed to the bodies for the tick.
#include "geometry/manifold.h"
#include "narrow_phase/circle_pair.h"

/// `on_a` and `on_b` are from each body's centre of mass.
static void add_hull_contact(orr_world *world, uint32_t a, uint32_t b, uint32_t feature, orr_pos normal, orr_pos on_a,
                             orr_pos on_b, double gap) {
    if (gap < -5e-3 && orr_is_dynamic(world, a) && orr_is_dynamic(world, b) &&
        gap < -0.5 * (double)minf(orr_inner_radius(world, a), orr_inner_radius(world, b)))
        world->roster.may_have_heaps = true;
    const orr_touch_point point = {vec_of(normal), (float)gap, {0.0f}, {vec_of(on_a), vec_of(on_b)}};
    orr_add_contact(world, a, b, feature, ORR_HULL, &point);
}

/// The point that is solved first is favoured. Were it always on the same side, a tall stack would lean that way.
static uint32_t first_point_of(const orr_world *world, uint32_t host, uint32_t guest) {
    return (uint32_t)((world->id[host] + world->id[guest] * 40503u) * 0x9E3779B97F4A7C15u >> 63);
}

/// How far a body's turning may take any point of it in this tick.
static double swing_of(const orr_world *world, uint32_t slot) {
    return (double)(minf(fabsf(world->velocity[slot].spin) * world->dt, 2.0f) * orr_outer_radius(world, slot));
}

void orr_find_corner_contacts(orr_world *world, uint32_t slot) {
    const orr_bounds *bounds = &world->tally.settings.bounds;
    const orr_figure figure = orr_figure_of(world, slot);
    const double margin = (double)ORR_HULL_MARGIN / 2 + swing_of(world, slot);
    for (uint32_t corner = 0; corner < figure.outline->corner_count; corner++) {
        const orr_pos arm = pos_turn(figure.outline->corners[corner].at, figure.turn);
        for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
            const orr_pos normal = orr_wall_normal(wall);
            const double gap = orr_height_over_wall(bounds, wall, pos_add(figure.pos, arm)) - (double)figure.radius;
            if (!orr_has_wall(bounds, wall) ||
                gap > margin + maxd(-pos_dot(pos_of(world->reach[slot].move), normal), 0.0))
                continue;
            const orr_pos on_body = pos_step(pos_sub(arm, orr_arm_of(world, slot)), normal, -(double)figure.radius);
            add_hull_contact(world, 0, slot, corner * ORR_WALL_COUNT + wall, normal, (orr_pos){0}, on_body, gap);
        }
    }
}

/// The work is done in the frame of `host`. `guest` is dynamic, and so has at most 512 parts.
typedef struct hull_pair {
    uint32_t host, guest;
    orr_figure host_figure;
    orr_figure guest_figure; ///< In the host's frame.
    orr_approach approach;
    orr_pos host_expected, guest_expected;
} hull_pair;

static void meet_parts(orr_world *world, const hull_pair *pair, const orr_part *host_part, const orr_part *guest_part) {
    const orr_figure *host = &pair->host_figure;
    const orr_figure *guest = &pair->guest_figure;
    orr_corner placed[ORR_POLYGON_MAX];
    for (uint32_t i = 0; i < guest_part->count; i++) {
        const orr_corner *corner = &guest->outline->corners[guest_part->first + i];
        placed[i] = (orr_corner){orr_to_world(guest, corner->at), pos_turn(corner->along, guest->turn), corner->length};
    }
    const orr_hull a = {host->outline->corners + host_part->first, host_part->count, (double)host->radius,
                        pair->host_expected};
    const orr_hull b = {placed, guest_part->count, (double)guest->radius, pair->guest_expected};
    orr_manifold manifold;
    orr_find_manifold(&a, &b, &pair->approach, &manifold);

    const uint32_t parts =
        (uint32_t)(host_part - host->outline->parts) << 15 | (uint32_t)(guest_part - guest->outline->parts) << 6;
    const uint32_t flip = first_point_of(world, pair->host, pair->guest);
    for (uint32_t turn = 0; turn < manifold.count; turn++) {
        const uint32_t i = manifold.count == 2 ? turn ^ flip : turn;
        const double gap = pos_dot(pos_sub(manifold.points[i].on_b, manifold.points[i].on_a), manifold.normal);
        const orr_pos normal = pos_turn(manifold.normal, host->turn);
        const orr_pos on_host = pos_turn(pos_sub(manifold.points[i].on_a, host->outline->frame->centre), host->turn);
        const orr_pos on_guest =
            pos_turn(pos_sub(manifold.points[i].on_b, orr_to_world(guest, guest->outline->frame->centre)), host->turn);
        const uint32_t feature = parts | (manifold.points[i].id ^ flip);
        if (pair->host < pair->guest) {
            add_hull_contact(world, pair->host, pair->guest, feature, normal, on_host, on_guest, gap);
        } else {
            add_hull_contact(world, pair->guest, pair->host, feature, pos_scale(normal, -1.0), on_guest, on_host, gap);
        }
    }
}

static hull_pair pair_hulls(const orr_world *world, uint32_t host, uint32_t guest) {
    hull_pair pair = {.host = host,
                      .guest = guest,
                      .host_figure = orr_figure_of(world, host),
                      .guest_figure = orr_figure_of(world, guest)};
    const orr_turn turn = pair.host_figure.turn;
    const orr_pos facing = pos_unturn((orr_pos){pair.guest_figure.turn.cos, pair.guest_figure.turn.sin}, turn);
    pair.guest_figure.pos = orr_to_local(&pair.host_figure, pair.guest_figure.pos);
    pair.guest_figure.turn = (orr_turn){facing.x, facing.y};
    pair.host_expected = pos_unturn(pos_of(world->reach[host].move), turn);
    pair.guest_expected = pos_unturn(pos_of(world->reach[guest].move), turn);
    const orr_vec2 vel = vec_sub(world->velocity[guest].vel, world->velocity[host].vel);
    pair.approach = (orr_approach){
        .move = pos_unturn(pos_of(vec_scale(vel, world->dt)), turn),
        .load = pos_unturn(pos_of(vec_sub(world->drive[guest].accel, world->drive[host].accel)), turn),
        .margin = (double)ORR_HULL_MARGIN + swing_of(world, host) + swing_of(world, guest),
        .clipping = (double)minf(ORR_CLIPPING_MAX, ORR_CLIPPING_SHARE * orr_frame_of(world, guest)->core_radius),
        .creeping = 0.01 * (double)world->dt};
    return pair;
}

void orr_find_hull_contacts(orr_world *world, uint32_t a, uint32_t b) {
    const hull_pair pair = orr_is_dynamic(world, b) ? pair_hulls(world, a, b) : pair_hulls(world, b, a);
    const orr_outline *host = pair.host_figure.outline;
    const orr_outline *guest = pair.guest_figure.outline;
    if (host->part_count == 1 && guest->part_count == 1) {
        meet_parts(world, &pair, host->parts, guest->parts);
        return;
    }
    const double range = pair.approach.margin + pos_length(pair.host_expected) + pos_length(pair.guest_expected);
    const orr_box box = box_grown(orr_figure_box(&pair.guest_figure), (float)range + pair.host_figure.radius);
    const orr_part *part;
    for (uint32_t cursor = 0; (part = orr_next_part(host, box, &cursor)) != NULL;) {
        for (uint32_t i = 0; i < guest->part_count; i++) {
            if (guest->parts[i].count > 0) meet_parts(world, &pair, part, &guest->parts[i]);
        }
    }
}

void orr_add_crate_contacts(orr_world *world, uint32_t a, uint32_t b, const orr_crate_contacts *found, int lane) {
    if (found->unsure >> lane & 1) {
        orr_find_hull_contacts(world, a, b);
        return;
    }
    const uint32_t flip = first_point_of(world, a, b);
    const uint32_t feature = 2 * (uint32_t)found->edges[lane];
#pragma GCC unroll 2
    for (uint32_t turn = 0; turn < 2; turn++) {
        if (found->found[turn ^ flip] >> lane & 1)
            orr_add_contact(world, a, b, feature + turn, ORR_HULL, &found->points[turn ^ flip][lane]);
    }
}
