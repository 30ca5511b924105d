// A closed ring of links with an `area` keeps that area inside it, by XPBD with no compliance:
//     C = area - target        gradient at a body = perp(before - after) / 2        move = -C w gradient / sum(w
//     |gradient|^2)
#include "step/step.h"

static bool has_area(const orr_link *link) {
    return link->def.area > 0.0f && !link->gone && link->b != 0;
}

/// Follows links from a to b, using each up. `onward` holds one more than the index of the link that leaves each body.
static void follow_ring(orr_world *world, uint32_t start, uint32_t *onward) {
    orr_area_constraint ring = {.first = world->ring_bodies.count};
    uint32_t slot = start;
    bool awake = false;
    while (onward[slot] != 0) {
        const orr_link *link = &world->links.at[onward[slot] - 1];
        onward[slot] = 0;
        awake |= orr_link_is_active(world, link);
        world->ring_bodies.at[ring.first + ring.count++] = slot;
        ring.area += (double)link->def.area;
        slot = link->b;
    }
    if (slot != start || ring.count < 3 || !awake) return;
    world->ring_bodies.count += ring.count;
    world->area_constraints.at[world->area_constraints.count++] = ring;
}

bool orr_find_area_constraints(orr_world *world) {
    world->area_constraints.count = world->ring_bodies.count = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->links.count; i++) count += has_area(&world->links.at[i]);
    if (count == 0) return true;
    if (!(ORR_FITS(world, world->ring_bodies, count) & ORR_FITS(world, world->area_constraints, count / 3)))
        return false;
    uint32_t *onward = world->scratch;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) onward[slot] = 0;
    for (uint32_t i = 0; i < world->links.count; i++) {
        if (has_area(&world->links.at[i])) onward[world->links.at[i].a] = i + 1;
    }
    for (uint32_t slot = 1; slot < world->slot_count; slot++) follow_ring(world, slot, onward);
    return true;
}

typedef struct ring_size {
    double area, perimeter, mobility;
} ring_size;

/// Measures the ring as it will be after `time`, and gives each body `impulse` times its gradient as it goes.
static ring_size sweep_ring(orr_world *world, const orr_area_constraint *ring, float time, double impulse) {
    const uint32_t *slots = world->ring_bodies.at + ring->first;
    const orr_pos first = orr_centre_at(world, slots[0], time);
    orr_pos before = orr_centre_at(world, slots[ring->count - 1], time);
    orr_pos here = first;
    ring_size size = {0};
    for (uint32_t i = 0; i < ring->count; i++) {
        const orr_pos after = i + 1 < ring->count ? orr_centre_at(world, slots[i + 1], time) : first;
        const orr_pos gradient = {(after.y - before.y) / 2, (before.x - after.x) / 2};
        const double w = (double)world->solver_mass[slots[i]].inv_mass;
        size.area += pos_cross(pos_sub(here, first), pos_sub(after, first)) / 2;
        size.perimeter += pos_length(gradient);
        size.mobility += w * pos_dot(gradient, gradient);
        world->velocity[slots[i]].vel =
            vec_add(world->velocity[slots[i]].vel, vec_of(pos_scale(gradient, w * impulse)));
        before = here;
        here = after;
    }
    return size;
}

void orr_solve_area_constraints(orr_world *world) {
    const float h = world->solver.h;
    for (const orr_area_constraint *ring = world->area_constraints.at;
         ring < world->area_constraints.at + world->area_constraints.count; ring++) {
        const ring_size start = sweep_ring(world, ring, 0.0f, 0.0);
        const double most = start.perimeter * (double)(ORR_PUSH_OUT_SPEED * h);
        const double target = start.area + clampd(ring->area - start.area, -most, most);
        const ring_size end = sweep_ring(world, ring, h, 0.0);
        if (end.mobility > 1e-24) sweep_ring(world, ring, h, (target - end.area) / (end.mobility * (double)h));
    }
}
