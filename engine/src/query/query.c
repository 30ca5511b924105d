#include "broad_phase/broad_phase.h"
#include "core/sort.h"
#include "world/input_checks.h"

typedef struct search {
    orr_world *world;
    orr_shape_proxy region;
    float within;
    uint32_t mask, except, count;
} search;

/// Tests the pieces of a body whose shapes have categories of their own, each as a geometry of one piece.
static bool any_piece_overlaps(const search *self, uint32_t slot, orr_shape_proxy proxy) {
    orr_shape_proxy region = self->region;
    region.pos = orr_to_local(&proxy, region.pos);
    const orr_pos turn = pos_inv_rotate((orr_pos){region.rot.cos, region.rot.sin}, proxy.rot);
    region.rot = (orr_rot){turn.x, turn.y};
    const orr_aabb aabb = aabb_inflated(orr_proxy_aabb(&region), self->within);

    const orr_geometry *whole = proxy.geometry;
    orr_geometry part = *whole;
    orr_piece_node leaf = {.after = 1};
    part.nodes = &leaf;
    part.node_count = part.piece_count = 1;
    proxy.geometry = &part;
    for (uint32_t cursor = 0; (part.pieces = orr_next_piece(whole, aabb, &cursor)) != NULL;) {
        if (!(orr_filter_of(self->world, slot, part.pieces->shape).category & self->mask)) continue;
        leaf.aabb = part.pieces->aabb;
        if (orr_proxies_overlap(&proxy, (orr_pos){0}, &self->region, self->within)) return true;
    }
    return false;
}

static void collect_if_overlapping(void *context, uint32_t slot) {
    search *self = context;
    const bool mixed = self->world->state.flags[slot] & BODY_OWN_FILTERS;
    if (slot == self->except || !(mixed || (orr_filter_of(self->world, slot, 0).category & self->mask))) return;
    const orr_shape_proxy proxy = orr_proxy_of(self->world, slot);
    if (mixed ? any_piece_overlaps(self, slot, proxy)
              : orr_proxies_overlap(&proxy, (orr_pos){0}, &self->region, self->within)) {
        self->world->scratch.longs[self->count++] = slot;
    }
}

static orr_status find_region(search *self, const orr_query *query, orr_rectangle *rectangle) {
    orr_world *world = self->world;
    self->region = (orr_shape_proxy){&orr_point_geometry, 0.0f, query->pos, {1.0, 0.0}};
    switch (query->kind) {
    case ORR_QUERY_CIRCLE:
        self->region.radius = query->radius;
        if (!(query->radius >= 0.0f && query->radius <= 3e5f))
            return orr_refuse(world, "radius", "must be from 0 to 300 km");
        return orr_check_pos(world, "pos", query->pos);
    case ORR_QUERY_BOX:
        ORR_TRY(orr_check_pos(world, "box", query->min));
        ORR_TRY(orr_check_pos(world, "box", query->max));
        if (query->min.x > query->max.x || query->min.y > query->max.y) {
            return orr_refuse(world, "box", "must not have min above max");
        }
        // With no width, a rectangle would have edges of no length and so no inside.
        const orr_pos half = pos_scale(pos_sub(query->max, query->min), 0.5);
        self->region.geometry = orr_make_rectangle(rectangle, (orr_pos){maxd(half.x, 1e-12), maxd(half.y, 1e-12)});
        self->region.pos = pos_add(query->min, half);
        return ORR_OK;
    case ORR_QUERY_TOUCHING:
        self->except = orr_slot_of(world, query->body);
        self->region = orr_proxy_of(world, self->except);
        self->within = 1e-3f;
        return self->except == 0 ? ORR_NOT_FOUND : ORR_OK;
    }
    return orr_refuse(world, "kind", "is not a kind of query");
}

orr_status orr_world_query(orr_world *world, const orr_query *query, orr_body_id *ids, uint32_t capacity,
                           uint32_t *count) {
    if (!world) return ORR_BAD_VALUE;
    if (!query || !count || (!ids && capacity > 0))
        return orr_refuse(world, "query", "needs somewhere to put its answer");
    search self = {.world = world, .mask = query->mask};
    orr_rectangle rectangle;
    ORR_TRY(find_region(&self, query, &rectangle));

    orr_rebuild_bvh_if_needed(world);
    orr_bvh_query(&world->bvh, aabb_inflated(orr_proxy_aabb(&self.region), ORR_DRIFT_MAX + self.within),
                  collect_if_overlapping, &self);
    *count = self.count;
    if (self.count > capacity) return ORR_OK;
    orr_sort(world->scratch.longs, world->scratch.longs2, self.count, 0, bits_for(world->state.slot_count));
    for (uint32_t i = 0; i < self.count; i++) ids[i] = world->state.id[world->scratch.longs[i]];
    return ORR_OK;
}
