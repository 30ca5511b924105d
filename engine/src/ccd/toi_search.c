// Looks along the paths of bodies for the impacts to come.
#include "ccd/toi_solver.h"
#include "core/wide.h"

static orr_aabb path_aabb(const orr_world *world, uint32_t slot, float now) {
    const orr_aabb end = aabb_around(orr_centre_at(world, slot, 0.0f), orr_outer_radius(world, slot) + 1e-3f);
    return aabb_padded(aabb_swept(end, vec_scale(world->velocity[slot].vel, now)));
}

/// A path that fails this is that of a body that has overflowed, and the tick will be dropped. In the tree, a NaN would
/// hide other bodies, and a box that reaches ORR_BOX_EMPTY would meet lanes that hold no body.
static bool is_in_range(orr_aabb path) {
    return quad_all(quad_abs(path) < 1e38f);
}

void orr_enlarge_aabb_for_path(orr_world *world, uint32_t slot, float now) {
    const orr_aabb path = path_aabb(world, slot, now);
    if (!is_in_range(path)) return;
    const orr_aabb shown = orr_bvh_aabb(&world->bvh, slot);
    world->aabb[slot] = aabb_union(world->aabb[slot], path);
    if (aabb_contains(shown, path)) return;
    orr_bvh_put(&world->bvh, slot, aabb_union(shown, path));
    world->fat_aabb[slot] = ORR_AABB_EMPTY;
}

/// Looking changes nothing in the world, so threads can do it at once, each into a stretch of the queue's room.
typedef struct toi_search {
    const orr_world *world;
    float now;
    uint32_t first, capacity;
    uint32_t count; ///< It goes on past the room.
    uint32_t querier;
    uint32_t seen; ///< An estimate of the bodies that were in the way.
    orr_aabb region;
} toi_search;

static void test_pair(toi_search *self, uint32_t a, uint32_t b, uint32_t feature) {
    const orr_world *world = self->world;
    orr_toi_event impact;
    if (orr_cannot_hit(world, a, b, self->now) || !orr_time_of_impact(world, a, b, feature, self->now, &impact)) return;
    impact.stamp_a = orr_stamp_of(world, a);
    impact.stamp_b = orr_stamp_of(world, b);
    if (self->count < self->capacity) world->ccd.queue.at[self->first + self->count] = impact;
    self->count++;
}

static bool is_capped_pair(const orr_world *world, uint32_t a, uint32_t b) {
    const uint32_t either = world->flags[a] | world->flags[b];
    return (either & BODY_CAPPED) && !(either & BODY_NON_DYNAMIC);
}

static void test_body(void *context, uint32_t other) {
    toi_search *self = context;
    const orr_world *world = self->world;
    const uint32_t slot = self->querier;
    const bool two_loose_shapes =
        (world->flags[slot] & world->flags[other] & BODY_NON_CIRCULAR) && orr_is_dynamic(world, other);
    if (other == slot || two_loose_shapes || is_capped_pair(world, slot, other)) return;
    if (((world->flags[slot] | world->flags[other]) & BODY_NOT_PLAIN) && !orr_should_collide(world, slot, other))
        return;
    test_pair(self, minu(slot, other), maxu(slot, other), ORR_ANY_FEATURE);
}

/// Counting slows a search, so only a sample of them do it.
enum { COUNTED_ONE_IN = 16 };

/// It tests the body's own box, because what else the tree offers is not part of the state.
static void count_and_test_body(void *context, uint32_t other) {
    toi_search *self = context;
    if (aabb_overlaps(self->world->aabb[other], self->region)) self->seen += COUNTED_ONE_IN;
    test_body(self, other);
}

static void search_path(toi_search *self, uint32_t slot) {
    const orr_world *world = self->world;
    const orr_aabb path = path_aabb(world, slot, self->now);
    if (!aabb_contains(world->ccd.interior, path)) test_pair(self, 0, slot, ORR_ANY_FEATURE);
    if ((world->flags[slot] & (BODY_PARTICLE | BODY_CAPPED)) && !world->awake_set.has_non_dynamic) return;
    if (!is_in_range(path)) return;
    self->querier = slot;
    self->region = aabb_inflated(path, world->awake_set.drift);
    const bool is_counted = (world->id[slot] + (uint64_t)world->substep) % COUNTED_ONE_IN == 0;
    orr_bvh_query(&world->bvh, self->region, is_counted ? count_and_test_body : test_body, self);
}

/// One that writes to the room that the queue has left.
static toi_search begin_search(const orr_world *world, float now) {
    const uint32_t count = world->ccd.queue.count;
    return (toi_search){.world = world, .now = now, .first = count, .capacity = world->ccd.queue.capacity - count};
}

static void queue_found(orr_world *world, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) orr_queue_impact(world, world->ccd.queue.at[i]);
}

static void report(orr_world *world, const toi_search *self) {
    if (ORR_FITS_SO_FAR(world, world->ccd.queue, (uint64_t)self->first + self->count))
        queue_found(world, self->first, self->count);
}

void orr_queue_impacts_of(orr_world *world, uint32_t slot, float now) {
    toi_search self = begin_search(world, now);
    search_path(&self, slot);
    world->ccd.work += self.seen;
    report(world, &self);
}

static uint32_t queue_capacity_per_worker(const orr_world *world) {
    return world->ccd.queue.capacity / maxu(world->workers.count, 1);
}

static void search_for_fast_bodies(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    const uint32_t capacity = queue_capacity_per_worker(world);
    toi_search self = {.world = world, .now = -world->solver.h, .first = part * capacity, .capacity = capacity};
    for (uint32_t i = first; i < last && self.seen <= ORR_IMPACT_WORK_MAX; i++)
        search_path(&self, world->ccd.fast_bodies.at[i].slot);
    world->ccd.seen[part] = self.seen;
    world->worker_counts[part] = self.count;
}

static void queue_for_fast_bodies(orr_world *world) {
    orr_ccd *ccd = &world->ccd;
    for (uint32_t i = 0; i < ccd->fast_bodies.count; i++) {
        ccd->fast_bodies.at[i] = (orr_fast_body){.slot = ccd->fast_bodies.at[i].slot, .cluster = i};
        orr_enlarge_aabb_for_path(world, ccd->fast_bodies.at[i].slot, -world->solver.h);
    }
    const uint32_t parts =
        orr_parallel_for(world, search_for_fast_bodies, NULL, ccd->fast_bodies.count, ORR_SEARCH_GRAIN);
    for (uint32_t part = 0; part < parts; part++) ccd->work += ccd->seen[part];
    for (uint32_t part = 0; part < parts && ccd->work <= ORR_IMPACT_WORK_MAX; part++) {
        const uint64_t wanted = (uint64_t)world->worker_counts[part] * maxu(world->workers.count, 1);
        if (ORR_FITS_SO_FAR(world, ccd->queue, wanted))
            queue_found(world, part * queue_capacity_per_worker(world), world->worker_counts[part]);
    }
}

static void test_contact(toi_search *self, uint32_t a, uint32_t b, uint32_t feature) {
    const orr_world *world = self->world;
    if (world->fast_index[a] == 0 && world->fast_index[b] == 0 && !is_capped_pair(world, a, b))
        test_pair(self, a, b, feature);
}

/// Whether a ball by a wall is too slow to bounce or to sink to its core, as most are.
static bool is_resting(const orr_world *world, const orr_contact *contact) {
    if (contact->a != 0) return false;
    const orr_vec2 vel = world->velocity[contact->b].vel;
    const float speed = fabsf(vel.x) + fabsf(vel.y);
    const float core = orr_core_depth(world->solver_mass[contact->b].radius);
    const float separation = orr_pack_of(world, contact)->separation[contact->lane % 8];
    return speed < 0.5f * world->solver.bounce_threshold && speed * world->solver.h < 0.25f * core &&
           separation > -0.7f * core;
}

void orr_queue_first_impacts(orr_world *world) {
    if (world->ccd.fast_bodies.count > 0) queue_for_fast_bodies(world);
    toi_search self = begin_search(world, -world->solver.h);
    for (uint32_t i = 0; i < world->circle_packs; i++) {
        uint64_t eight_packs;
        memcpy(&eight_packs, world->ccd_candidates.at + i, sizeof eight_packs);
        if (i + 8 <= world->circle_packs && eight_packs == 0) i += 7;
        const orr_pack *pack = &world->solver.packs[i];
        for (unsigned ccd_candidates = world->ccd_candidates.at[i]; ccd_candidates != 0;) {
            const uint32_t lane = take_bit(&ccd_candidates);
            if (!orr_lane_repeats(pack, lane))
                test_contact(&self, orr_slot_in(pack->a[lane]), orr_slot_in(pack->b[lane]), 0);
        }
    }
    for (uint32_t i = 0; i < world->circle_shape_contacts.count; i++) {
        const orr_contact *contact = &world->contacts.at[world->circle_shape_contacts.at[i]];
        if (!is_resting(world, contact)) test_contact(&self, contact->a, contact->b, contact->feature);
    }
    report(world, &self);
}
