#include "broad_phase/broad_phase.h"
#include "core/sort.h"
#include "geometry/walls.h"
#include "world/input_checks.h"

static bool is_in_mask(const orr_world *world, uint32_t slot, uint32_t mask) {
    return (mask & (world->state.flags[slot] & BODY_FILTERED ? world->state.props[slot].category : 1)) != 0;
}

typedef struct search {
    orr_world *world;
    orr_shape_proxy region;
    float within;
    uint32_t mask, except, count;
} search;

static void collect_if_overlapping(void *context, uint32_t slot) {
    search *self = context;
    if (slot == self->except || !is_in_mask(self->world, slot, self->mask)) return;
    const orr_shape_proxy proxy = orr_proxy_of(self->world, slot);
    if (orr_proxies_overlap(&proxy, (orr_pos){0}, &self->region, self->within)) {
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

typedef struct ray {
    const orr_world *world;
    orr_pos from, move;
    uint32_t mask;
    bool hit;
    uint32_t slot;
    double fraction;
    orr_pos normal;
} ray;

static void keep_if_first(ray *self, uint32_t slot, double fraction, orr_pos normal) {
    if (fraction > self->fraction || (fraction == self->fraction && self->hit && slot >= self->slot)) return;
    self->hit = true;
    self->slot = slot;
    self->fraction = fraction;
    self->normal = normal;
}

static void cast_at_body(void *context, uint32_t slot) {
    ray *self = context;
    __builtin_prefetch(&self->world->state.pos[slot]);
    __builtin_prefetch(&self->world->derived.solver_mass[slot]);
    if ((self->world->state.flags[slot] & BODY_SENSOR) || !is_in_mask(self->world, slot, self->mask)) return;
    const orr_shape_proxy proxy = orr_proxy_of(self->world, slot);
    orr_cast_output output;
    if (orr_cast_at_proxy(&proxy, self->from, self->move, 0.0f, &output) && output.fraction > 0.0) {
        keep_if_first(self, slot, output.fraction, output.normal);
    }
}

static void cast_at_walls(ray *self) {
    const orr_bounds *bounds = &self->world->state.settings.bounds;
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
        if (!orr_has_wall(bounds, wall)) continue;
        const double height = orr_height_over_wall(bounds, wall, self->from);
        const double fall = -pos_dot(self->move, orr_wall_normal(wall));
        if (height >= 0.0 && fall > 0.0) keep_if_first(self, 0, height / fall, orr_wall_normal(wall));
    }
}

orr_status orr_world_raycast(orr_world *world, orr_pos from, orr_pos to, uint32_t mask, orr_ray_hit *hit) {
    if (!world) return ORR_BAD_VALUE;
    if (!hit) return orr_refuse(world, "hit", "must not be NULL");
    ORR_TRY(orr_check_pos(world, "from", from));
    ORR_TRY(orr_check_pos(world, "to", to));
    ray self = {.world = world, .from = from, .move = pos_sub(to, from), .mask = mask, .fraction = 1.0};
    cast_at_walls(&self);
    orr_rebuild_bvh_if_needed(world);
    orr_bvh_raycast(&world->bvh, from, self.move, ORR_DRIFT_MAX, &self.fraction, cast_at_body, &self);
    *hit = (orr_ray_hit){0};
    if (self.hit) {
        *hit = (orr_ray_hit){true,
                             world->state.id[self.slot],
                             pos_step(from, self.move, self.fraction),
                             vec_add(vec_of(self.normal), (orr_vec2){0}),
                             (float)self.fraction,
                             ORR_NO_SHAPE};
    }
    return ORR_OK;
}
