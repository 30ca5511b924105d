// The contacts of a body with the walls, and of two bodies that the kernel cannot judge by itself.
#include "narrow_phase/circle_pair.h"

static void find_walls_near(orr_world *world, uint32_t slot) {
    const orr_bounds *bounds = &world->tally.settings.bounds;
    const orr_reach *reach = &world->reach[slot];
    const float radius = world->bulk[slot].radius;
#pragma GCC unroll 4
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
        const orr_vec2 normal = vec_of(orr_wall_normal(wall));
        const double height = orr_height_over_wall(bounds, wall, world->pos[slot]);
        if (height >= (double)(reach->range + maxf(-vec_dot(reach->move, normal), 0.0f)) || !orr_has_wall(bounds, wall))
            continue;
        const orr_touch_point point = {
            normal, (float)(height - (double)radius), {radius}, {.b = vec_scale(normal, -radius)}};
        orr_add_contact(world, 0, slot, wall, ORR_LEVERED, &point);
    }
}

void orr_find_wall_contacts(orr_world *world) {
    if (!world->tally.settings.bounds.enabled) return;
    const orr_box room = orr_room_within_walls(&world->tally.settings.bounds);
    const orr_box *box = world->box;
    FOR_MOVERS(slot) {
        if (box_holds(room, box[slot]) || !orr_is_dynamic(world, slot)) continue;
        if (world->flags[slot] & BODY_SHAPED) {
            orr_find_corner_contacts(world, slot);
        } else {
            find_walls_near(world, slot);
        }
    }
}

/// The rest of its point is measured in each substep.
static void add_levered_contact(orr_world *world, uint32_t a, uint32_t b, uint32_t feature, const orr_pairing *pair) {
    const float radius = pair->ball == pair->ground                ? 0.0f
                         : world->flags[pair->other] & BODY_SHAPED ? pair->radius
                                                                   : pair->size;
    orr_add_contact(world, a, b, feature, ORR_LEVERED, &(orr_touch_point){.rolling_radius = radius});
}

void orr_find_levered_contacts(orr_world *world, uint32_t a, uint32_t b) {
    if (world->flags[a] & world->flags[b] & BODY_SHAPED) {
        orr_find_hull_contacts(world, a, b);
        return;
    }
    const orr_pairing pair = orr_pair_up(world, a, b);
    const orr_figure ground = orr_figure_of(world, pair.other);
    const orr_pos centre = orr_to_local(&ground, world->pos[pair.ball]);
    const orr_reach *reach = &world->reach[pair.ball];
    const orr_frame *frame = ground.outline->frame;
    float range = minf(reach->range, pair.radius + reach->tolerance) + ground.radius + vec_length(reach->move) +
                  vec_length(world->reach[pair.other].move);
    const float lever = minf((float)pos_length(pos_sub(centre, frame->centre)) + range, frame->outer_radius);
    range += minf(fabsf(world->velocity[pair.other].spin) * world->dt, 2.0f) * lever +
             (orr_is_dynamic(world, pair.other) ? 0.01f : 0.0f);
    const orr_part *part;
    for (uint32_t cursor = 0; (part = orr_next_part(ground.outline, box_around(centre, range), &cursor)) != NULL;) {
        if (orr_nearest(ground.outline, part, centre).distance > (double)range) continue;
        add_levered_contact(world, a, b, (uint32_t)(part - ground.outline->parts), &pair);
    }
}

void orr_find_unusual_contacts(orr_world *world, uint32_t a, uint32_t b, bool buried) {
    const uint32_t either = world->flags[a] | world->flags[b];
    if (either & (BODY_FIXED | BODY_SHAPED)) {
        const bool has_ball = !(world->flags[a] & world->flags[b] & BODY_SHAPED);
        if (!(either & BODY_FIXED) && has_ball && orr_core_overlap(world, a, b) > 1.0f)
            world->roster.may_have_heaps = true;
        orr_find_levered_contacts(world, a, b);
        return;
    }
    world->roster.may_have_heaps |= buried;
    if (either & BODY_ODD) {
        const orr_pairing pair = orr_pair_up(world, a, b);
        add_levered_contact(world, a, b, 0, &pair);
    } else {
        orr_add_contact(world, a, b, 0, ORR_ROUND, NULL);
    }
}
