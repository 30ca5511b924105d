// A closed ring of links with an `area` keeps that area inside it, by XPBD with no compliance:
//     C = area - target
//     gradient at a body = perp(before - after) / 2
//     move = -C w gradient / sum(w |gradient|^2)
// A ring of rods is a rod net, which keeps the area itself. This is for the others, such as a ring of springs.
#include "joints/joints.h"
#include "world/substep.h"

static bool has_area(const orr_link *link) {
    return link->def.area > 0.0f && !link->gone && link->b != 0;
}

/// Follows links from a to b, using each up. `onward` holds one more than the index of the link that leaves each body.
static void follow_ring(const orr_world *world, orr_link_cache *link_cache, uint32_t start, uint32_t *onward) {
    orr_area_constraint ring = {.first = link_cache->ring_bodies.count};
    uint32_t slot = start;
    bool awake = false;
    while (onward[slot] != 0) {
        const orr_link *link = &world->state.links.at[onward[slot] - 1];
        onward[slot] = 0;
        awake |= orr_link_is_active(world, link);
        link_cache->ring_bodies.at[ring.first + ring.count++] = slot;
        ring.area += (double)link->def.area;
        slot = link->b;
    }
    if (slot != start || ring.count < 3 || !awake) return;
    link_cache->ring_bodies.count += ring.count;
    link_cache->area_constraints.at[link_cache->area_constraints.count++] = ring;
}

bool orr_find_area_constraints(orr_world *world, orr_link_cache *link_cache) {
    link_cache->area_constraints.count = link_cache->ring_bodies.count = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->state.links.count; i++) count += has_area(&world->state.links.at[i]);
    if (count == 0) return true;
    if (!(ORR_FITS(&world->memory, link_cache->ring_bodies, count) &
          ORR_FITS(&world->memory, link_cache->area_constraints, count / 3)))
        return false;
    uint32_t *onward = world->scratch.ints;
    for (uint32_t slot = 0; slot < world->state.slot_count; slot++) onward[slot] = 0;
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        if (has_area(&world->state.links.at[i])) onward[world->state.links.at[i].a] = i + 1;
    }
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) follow_ring(world, link_cache, slot, onward);
    return true;
}

/// Measures the ring as it will be after `time`, and gives each body `impulse` times its gradient as it goes.
static orr_ring_size sweep_ring(orr_step *step, const orr_link_cache *link_cache, const orr_area_constraint *ring,
                                float time, double impulse) {
    const uint32_t *slots = link_cache->ring_bodies.at + ring->first;
    const orr_pos first = orr_centre_at(step, slots[0], time);
    orr_pos before = orr_centre_at(step, slots[ring->count - 1], time);
    orr_pos here = first;
    orr_ring_size size = {0};
    for (uint32_t i = 0; i < ring->count; i++) {
        const orr_pos after = i + 1 < ring->count ? orr_centre_at(step, slots[i + 1], time) : first;
        const orr_pos gradient = {(after.y - before.y) / 2, (before.x - after.x) / 2};
        const double w = (double)step->world->derived.solver_mass[slots[i]].inv_mass;
        size.area += pos_cross(pos_sub(here, first), pos_sub(after, first)) / 2;
        size.perimeter += pos_length(gradient);
        size.mobility += w * pos_dot(gradient, gradient);
        step->velocity[slots[i]].vel = vec_add(step->velocity[slots[i]].vel, vec_of(pos_scale(gradient, w * impulse)));
        before = here;
        here = after;
    }
    return size;
}

orr_ring_size orr_measure_ring(orr_step *step, const orr_link_cache *link_cache, const orr_area_constraint *ring) {
    return sweep_ring(step, link_cache, ring, 0.0f, 0.0);
}

void orr_solve_area_constraints(orr_step *step, const orr_link_cache *link_cache) {
    const float h = step->solver.h;
    for (const orr_area_constraint *ring = link_cache->area_constraints.at;
         ring < link_cache->area_constraints.at + link_cache->area_constraints.count; ring++) {
        if (ring->net != ORR_NO_INDEX) continue;
        const orr_ring_size start = orr_measure_ring(step, link_cache, ring);
        const double most = start.perimeter * (double)(ORR_PUSH_OUT_SPEED * h);
        const double target = start.area + clampd(ring->area - start.area, -most, most);
        const orr_ring_size end = sweep_ring(step, link_cache, ring, h, 0.0);
        if (end.mobility > 1e-24)
            sweep_ring(step, link_cache, ring, h, (target - end.area) / (end.mobility * (double)h));
    }
}
