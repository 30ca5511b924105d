// Searches the BVH along the paths of bodies for the impacts to come.
#define ORR_WIDE_SCALAR
#include <string.h>

#include "ccd/convex_impact.h"
#include "ccd/toi_filter.h"
#include "ccd/toi_solver.h"
#include "narrow_phase/narrow_phase.h"
#include "world/parallel_for.h"

static orr_aabb path_aabb(const orr_step *step, uint32_t slot, float now) {
    const orr_aabb end = aabb_around(orr_centre_at(step, slot, 0.0f), orr_outer_radius(step->world, slot) + 1e-3f);
    return aabb_padded(aabb_swept(end, vec_scale(step->velocity[slot].vel, now)));
}

/// A path that fails this test is that of a body that has overflowed, and the tick will be dropped. In the BVH, a NaN
/// would hide other bodies, and an AABB that reaches ORR_AABB_EMPTY would overlap lanes that hold no body.
static bool is_in_range(orr_aabb path) {
    return quad_all(quad_abs(path) < 1e38f);
}

void orr_enlarge_aabb_for_path(orr_world *world, const orr_step *step, uint32_t slot, float now) {
    const orr_aabb path = path_aabb(step, slot, now);
    if (!is_in_range(path)) return;
    const orr_aabb shown = orr_bvh_aabb(&world->bvh, slot);
    world->derived.aabb[slot] = aabb_union(world->derived.aabb[slot], path);
    if (aabb_contains(shown, path)) return;
    orr_bvh_put(&world->bvh, slot, aabb_union(shown, path));
    world->derived.fat_aabb[slot] = ORR_AABB_EMPTY;
}

/// A search writes only to its own stretch of the queue's spare capacity, so threads can search at once.
typedef struct toi_search {
    const orr_step *step;
    const orr_ccd *ccd;
    float now;
    uint32_t first, capacity;
    uint32_t count; ///< The number of impacts found, which may exceed the capacity.
    uint32_t querier;
    uint64_t work; ///< An estimate, in the units of ORR_IMPACT_WORK_MAX.
    orr_aabb region;
} toi_search;

/// Work is counted by a body's own AABB, because what else the BVH offers is not part of the state.
static bool is_in_the_way(const toi_search *self, uint32_t other) {
    return aabb_overlaps(self->step->world->derived.aabb[other], self->region);
}

static bool sweep_shapes(toi_search *self, uint32_t a, uint32_t b, uint32_t feature, orr_toi_event *impact) {
    uint32_t sweeps = 0;
    const bool hits = orr_convex_time_of_impact(self->step, a, b, feature, self->now, impact, &sweeps);
    if (sweeps > 1 && (a == 0 || is_in_the_way(self, a == self->querier ? b : a)))
        self->work += ORR_SWEEP_WORK * (uint64_t)(sweeps - 1);
    return hits;
}

static void test_pair(toi_search *self, uint32_t a, uint32_t b, uint32_t feature) {
    const orr_step *step = self->step;
    const orr_ccd *ccd = self->ccd;
    orr_toi_event impact;
    if (orr_is_circle_pair(step, a, b)) {
        if (orr_circles_cannot_hit(step, a, b, self->now) ||
            !orr_circle_time_of_impact(step, a, b, feature, self->now, &impact))
            return;
    } else if (orr_shapes_cannot_hit(step, a, b, self->now) || orr_are_tangled(step, a, b) ||
               !sweep_shapes(self, a, b, feature, &impact)) {
        return;
    }
    impact.stamp_a = orr_stamp_of(step, ccd, a);
    impact.stamp_b = orr_stamp_of(step, ccd, b);
    if (self->count < self->capacity) ccd->queue.at[self->first + self->count] = impact;
    self->count++;
}

static bool is_capped_pair(const orr_world *world, uint32_t a, uint32_t b) {
    const uint32_t either = world->state.flags[a] | world->state.flags[b];
    return (either & BODY_CAPPED) && !(either & BODY_NON_DYNAMIC);
}

static void test_body(void *context, uint32_t other) {
    toi_search *self = context;
    const orr_world *world = self->step->world;
    const uint32_t slot = self->querier;
    if (other == slot || is_capped_pair(world, slot, other)) return;
    if (((world->state.flags[slot] | world->state.flags[other]) & BODY_NOT_PLAIN & ~(uint32_t)BODY_NON_CIRCULAR) &&
        !orr_should_collide(world, slot, other))
        return;
    test_pair(self, minu(slot, other), maxu(slot, other), ORR_ANY_FEATURE);
}

/// Counting slows a search, so only a sample of the searches count the bodies in their way.
enum { COUNTED_ONE_IN = 16 };

static void count_and_test_body(void *context, uint32_t other) {
    toi_search *self = context;
    if (is_in_the_way(self, other)) self->work += COUNTED_ONE_IN;
    test_body(self, other);
}

static void search_path(toi_search *self, uint32_t slot) {
    const orr_step *step = self->step;
    const orr_ccd *ccd = self->ccd;
    const orr_world *world = step->world;
    const orr_aabb path = path_aabb(step, slot, self->now);
    if (!aabb_contains(ccd->interior, path)) test_pair(self, 0, slot, ORR_ANY_FEATURE);
    if ((world->state.flags[slot] & (BODY_PARTICLE | BODY_CAPPED)) && !world->awake_set.has_non_dynamic) return;
    if (!is_in_range(path)) return;
    self->querier = slot;
    self->region = aabb_inflated(path, world->awake_set.drift);
    const bool is_counted = (world->state.id[slot] + (uint64_t)step->substep) % COUNTED_ONE_IN == 0;
    orr_bvh_query(&world->bvh, self->region, is_counted ? count_and_test_body : test_body, self);
}

/// Returns a search that writes to all the capacity that the queue has left.
static toi_search begin_search(const orr_step *step, const orr_ccd *ccd, float now) {
    const uint32_t count = ccd->queue.count;
    return (toi_search){.step = step, .ccd = ccd, .now = now, .first = count, .capacity = ccd->queue.capacity - count};
}

static void queue_found(orr_ccd *ccd, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) orr_queue_impact(ccd, ccd->queue.at[i]);
}

static void report(orr_step *step, orr_ccd *ccd, const toi_search *self) {
    if (ORR_FITS_SO_FAR(step->memory, ccd->queue, (uint64_t)self->first + self->count))
        queue_found(ccd, self->first, self->count);
}

void orr_queue_impacts_of(orr_step *step, orr_ccd *ccd, uint32_t slot, float now) {
    toi_search self = begin_search(step, ccd, now);
    search_path(&self, slot);
    ccd->work += self.work;
    report(step, ccd, &self);
}

static uint32_t queue_capacity_per_worker(const orr_world *world, const orr_ccd *ccd) {
    return ccd->queue.capacity / maxu(world->workers.count, 1);
}

static void search_for_fast_bodies(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    orr_ccd *ccd = context;
    const uint32_t capacity = queue_capacity_per_worker(step->world, ccd);
    toi_search self = {
        .step = step, .ccd = ccd, .now = -step->solver.h, .first = part * capacity, .capacity = capacity};
    for (uint32_t i = first; i < last && self.work <= ORR_IMPACT_WORK_MAX; i++)
        search_path(&self, ccd->fast_bodies.at[i].slot);
    ccd->work_of_part[part] = self.work;
    step->worker_counts[part] = self.count;
}

static void queue_for_fast_bodies(orr_world *world, orr_step *step, orr_ccd *ccd) {
    for (uint32_t i = 0; i < ccd->fast_bodies.count; i++) {
        ccd->fast_bodies.at[i] = (orr_fast_body){.slot = ccd->fast_bodies.at[i].slot, .cluster = i};
        orr_enlarge_aabb_for_path(world, step, ccd->fast_bodies.at[i].slot, -step->solver.h);
    }
    const uint32_t parts =
        orr_parallel_for(step, search_for_fast_bodies, ccd, ccd->fast_bodies.count, ORR_SEARCH_GRAIN);
    for (uint32_t part = 0; part < parts; part++) ccd->work += ccd->work_of_part[part];
    for (uint32_t part = 0; part < parts && ccd->work <= ORR_IMPACT_WORK_MAX; part++) {
        const uint64_t wanted = (uint64_t)step->worker_counts[part] * maxu(world->workers.count, 1);
        if (ORR_FITS_SO_FAR(step->memory, ccd->queue, wanted))
            queue_found(ccd, part * queue_capacity_per_worker(world, ccd), step->worker_counts[part]);
    }
}

static void test_contact(toi_search *self, uint32_t a, uint32_t b, uint32_t feature) {
    const orr_step *step = self->step;
    if (step->fast_index[a] == 0 && step->fast_index[b] == 0 && !is_capped_pair(step->world, a, b))
        test_pair(self, a, b, feature);
}

/// Returns whether a circle by a wall is too slow to bounce or to sink to its core depth, as most are.
static bool is_resting(const orr_step *step, const orr_contact *contact) {
    if (contact->a != 0) return false;
    const orr_vec2 vel = step->velocity[contact->b].vel;
    const float speed = fabsf(vel.x) + fabsf(vel.y);
    const float core = orr_core_depth(step->world->derived.solver_mass[contact->b].radius);
    const float separation = orr_pack_of(step, contact)->separation[contact->lane % 8];
    return speed < 0.5f * step->solver.bounce_threshold && speed * step->solver.h < 0.25f * core &&
           separation > -0.7f * core;
}

enum { AT_ONCE = 256 };

/// Sweeps those of some piece pairs that the kernel cannot clear. They are as for orr_kernel.watch_pieces.
static void watch_pieces(toi_search *self, const uint32_t *listed, uint32_t first, uint32_t end, orr_watch watch) {
    const orr_step *step = self->step;
    for (; first < end; first += AT_ONCE) {
        uint32_t found[AT_ONCE];
        const uint32_t count =
            step->world->kernel->watch_pieces(&step->solver, listed, first, minu(end - first, AT_ONCE), watch, found);
        for (uint32_t i = 0; i < count; i++) {
            const orr_piece_pair *pair = &step->piece_pairs.at[found[i]];
            if (pair->kind == ORR_SHAPE_SHAPE) test_contact(self, pair->a, pair->b, pair->feature);
        }
    }
}

/// Most pairs are too slow to matter, and the pair cache tells that from fewer bytes than their piece pairs do.
static void watch_crowds(toi_search *self) {
    const orr_step *step = self->step;
    const orr_world *world = step->world;
    const float slow = 0.5f * ccd_limits(world->awake_set.least_size, false).move;
    if (!world->kernel->any_body_moves(&step->solver, (world->awake_set.count + 7) / 8, slow)) return;
    const orr_circle_tests *tests = step->circle_tests.at;
    const uint32_t groups = (world->pair_cache->pairs.count + 7) / 8;
    for (uint32_t first = 0; first < groups; first += AT_ONCE) {
        uint32_t found[AT_ONCE];
        const uint32_t count = world->kernel->find_quick_pairs(&step->solver, world->pair_cache->pairs.at, tests, first,
                                                               minu(first + AT_ONCE, groups), found);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t start = tests[found[i]].first;
            while (i + 1 < count && found[i + 1] == found[i] + 1) i++;
            uint32_t next = found[i] + 1;
            while (next < groups && !tests[next].general) next++;
            watch_pieces(self, NULL, start, next < groups ? tests[next].first : step->ordered_pairs, ORR_WATCH_CROWD);
        }
    }
    watch_pieces(self, NULL, step->ordered_pairs, step->piece_pairs.count, ORR_WATCH_CROWD);
}

static void watch_shapes(toi_search *self, const orr_constraint_graph *graph) {
    if (self->step->has_crowds) watch_crowds(self);
    watch_pieces(self, graph->supported_pairs.at, 0, graph->supported_pairs.count, ORR_WATCH_SUPPORTED);
    watch_pieces(self, graph->exact_pairs.at, 0, graph->exact_pairs.count, ORR_WATCH_EXACT);
}

void orr_queue_first_impacts(orr_world *world, orr_step *step, const orr_constraint_graph *graph, orr_ccd *ccd) {
    if (ccd->fast_bodies.count > 0) queue_for_fast_bodies(world, step, ccd);
    toi_search self = begin_search(step, ccd, -step->solver.h);
    for (uint32_t i = 0; i < graph->circle_packs; i++) {
        uint64_t eight_packs;
        memcpy(&eight_packs, graph->ccd_candidates.at + i, sizeof eight_packs);
        if (i + 8 <= graph->circle_packs && eight_packs == 0) i += 7;
        const orr_pack *pack = &step->solver.packs[i];
        for (unsigned ccd_candidates = graph->ccd_candidates.at[i]; ccd_candidates != 0;) {
            const uint32_t lane = take_bit(&ccd_candidates);
            if (!orr_lane_repeats(pack, lane))
                test_contact(&self, orr_slot_in(pack->a[lane]), orr_slot_in(pack->b[lane]), 0);
        }
    }
    for (uint32_t i = 0; i < graph->circle_shape_contacts.count; i++) {
        const orr_contact *contact = &step->contacts.at[graph->circle_shape_contacts.at[i]];
        if (!is_resting(step, contact)) test_contact(&self, contact->a, contact->b, contact->feature);
    }
    if (step->paired_flags & BODY_NON_CIRCULAR) watch_shapes(&self, graph);
    report(step, ccd, &self);
}
