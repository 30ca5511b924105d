// Rays and swept circles.
#include "broad_phase/broad_phase.h"
#include "geometry/sweep.h"
#include "geometry/walls.h"
#include "world/input_checks.h"

#define NO_WAY 1e-6 ///< m. A circle that starts against a surface, and hits within this, has not moved.

enum { FEW_IGNORED = 16 }; ///< A list of more is made into a bit for each slot.

typedef struct cast {
    const orr_world *world;
    const orr_ray *ray;
    orr_pos move;
    const uint64_t *ignored; ///< The bits, or NULL.
    double limit;            ///< No hit beyond this fraction is wanted.
    orr_ray_hit *hits;
    uint32_t capacity, count;
} cast;

/// Hits are in order of distance, then of body and shape; and of two walls, the one at the side comes first.
static bool comes_before(const cast *self, const orr_ray_hit *a, const orr_ray_hit *b) {
    if (a->fraction != b->fraction) return a->fraction < b->fraction;
    // On a long line, the points tell apart what a float cannot.
    const double lead = self->ray->radius == 0.0f ? pos_dot(pos_sub(b->point, a->point), self->move) : 0.0;
    if (lead != 0.0) return lead > 0.0;
    if (a->body != b->body) return a->body < b->body;
    return a->shape != b->shape ? a->shape < b->shape : fabsf(a->normal.x) > fabsf(b->normal.x);
}

static void sift_down(const cast *self, uint32_t parent, uint32_t count) {
    orr_ray_hit *hits = self->hits;
    const orr_ray_hit sinking = hits[parent];
    for (uint32_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && comes_before(self, &hits[child], &hits[child + 1]);
        if (!comes_before(self, &sinking, &hits[child])) break;
        hits[parent] = hits[child];
    }
    hits[parent] = sinking;
}

/// This is a heapsort, since qsort may allocate.
static void sort_hits(const cast *self) {
    for (uint32_t parent = self->count / 2; parent-- > 0;) sift_down(self, parent, self->count);
    for (uint32_t count = self->count; count-- > 1;) {
        const orr_ray_hit last = self->hits[0];
        self->hits[0] = self->hits[count];
        self->hits[count] = last;
        sift_down(self, 0, count);
    }
}

/// `found` has its normal in the world's frame.
static inline orr_ray_hit make_hit(const cast *self, uint32_t slot, int32_t shape, orr_sweep_hit found, double radius) {
    if (radius < (double)self->ray->radius && found.fraction * pos_length(self->move) < NO_WAY) found.fraction = 0.0;
    return (orr_ray_hit){.hit = true,
                         .body = self->world->state.id[slot],
                         .point =
                             pos_step(pos_step(self->ray->from, self->move, found.fraction), found.normal, -radius),
                         .normal = vec_add(vec_of(found.normal), (orr_vec2){0}),
                         .fraction = (float)found.fraction + 0.0f,
                         .shape = shape};
}

/// Returns a fraction beyond which no hit can tie with this one.
static double limit_after(const cast *self, const orr_ray_hit *hit) {
    const double slack = hit->fraction == 0.0f ? NO_WAY / pos_length(self->move) : 2e-7 * (double)hit->fraction;
    return mind((double)hit->fraction + slack, 1.0);
}

static inline void keep(cast *self, orr_ray_hit hit) {
    if (self->ray->all) {
        if (self->count < self->capacity) self->hits[self->count] = hit;
        self->count++;
    } else if (self->count == 0 || comes_before(self, &hit, self->hits)) {
        self->hits[0] = hit;
        self->count = 1;
        self->limit = limit_after(self, &hit);
    }
}

static void cast_at_walls(cast *self) {
    const orr_bounds *bounds = &self->world->state.settings.bounds;
    for (uint32_t wall = 0; bounds->enabled && wall < ORR_WALL_COUNT; wall++) {
        if (!orr_has_wall(bounds, wall)) continue;
        const double height = orr_height_over_wall(bounds, wall, self->ray->from);
        const double radius = mind((double)self->ray->radius, height);
        const double fall = -pos_dot(self->move, orr_wall_normal(wall));
        if (height < 0.0 || fall <= 0.0 || height - radius > fall) continue;
        const orr_sweep_hit found = {.fraction = (height - radius) / fall, .normal = orr_wall_normal(wall)};
        keep(self, make_hit(self, 0, ORR_NO_SHAPE, found, radius));
    }
}

static bool is_ignored(const cast *self, uint32_t slot) {
    if (self->ignored) return self->ignored[slot / 64] >> slot % 64 & 1;
    for (uint32_t i = 0; i < self->ray->ignore_count; i++) {
        if (self->ray->ignore[i] == self->world->state.id[slot]) return true;
    }
    return false;
}

/// A body that the line comes near.
typedef struct target {
    const cast *cast;
    uint32_t slot;
    orr_rot rot;
    orr_sweep sweep;
} target;

static bool stops_ray(const void *context, uint32_t shape) {
    const target *body = context;
    const orr_filter filter = orr_filter_of(body->cast->world, body->slot, shape);
    return !filter.sensor && (filter.category & body->cast->ray->mask) != 0;
}

static inline orr_ray_hit hit_on(const target *body, orr_sweep_hit found) {
    found.normal = pos_rotate(found.normal, body->rot);
    const int32_t shape = body->sweep.geometry->compound ? (int32_t)found.piece->shape : ORR_NO_SHAPE;
    return make_hit(body->cast, body->slot, shape, found, body->sweep.radius);
}

static void keep_first_hit(cast *self, const target *body) {
    orr_ray_hit first = {0};
    orr_sweep_hit found;
    double limit = self->limit;
    for (uint32_t cursor = 0; orr_next_sweep_hit(&body->sweep, limit, &cursor, &found);) {
        const orr_ray_hit hit = hit_on(body, found);
        if (!first.hit || comes_before(self, &hit, &first)) first = hit;
        limit = mind(limit, limit_after(self, &first));
    }
    if (first.hit) keep(self, first);
}

/// Finds which shapes are hit, and then, if there is room for them, where each is first hit.
static void keep_hit_on_each_shape(cast *self, const target *body) {
    enum { WORDS_MAX = ORR_SHAPES_MAX / 64 + 1 };
    uint64_t is_hit[WORDS_MAX];
    uint16_t hits_before[WORDS_MAX];
    const uint32_t words = body->sweep.geometry->shape_count / 64 + 1;
    memset(is_hit, 0, words * sizeof *is_hit);
    orr_sweep_hit found;
    for (uint32_t cursor = 0; orr_next_sweep_hit(&body->sweep, 1.0, &cursor, &found);)
        is_hit[found.piece->shape / 64] |= (uint64_t)1 << found.piece->shape % 64;

    const uint32_t first = self->count;
    for (uint32_t word = 0; word < words; word++) {
        hits_before[word] = (uint16_t)(self->count - first);
        self->count += count_bits(is_hit[word]);
    }
    if (self->count > self->capacity || self->count == first) return;
    for (uint32_t i = first; i < self->count; i++) self->hits[i].hit = false;
    for (uint32_t cursor = 0; orr_next_sweep_hit(&body->sweep, 1.0, &cursor, &found);) {
        const uint32_t shape = found.piece->shape;
        const uint64_t earlier = is_hit[shape / 64] & (((uint64_t)1 << shape % 64) - 1);
        orr_ray_hit *kept = &self->hits[first + hits_before[shape / 64] + count_bits(earlier)];
        const orr_ray_hit hit = hit_on(body, found);
        if (!kept->hit || comes_before(self, &hit, kept)) *kept = hit;
    }
}

static void cast_at_circle(cast *self, uint32_t slot) {
    const orr_pos from = pos_sub(self->ray->from, self->world->state.pos[slot]);
    const double own = (double)self->world->derived.solver_mass[slot].radius;
    double radius = (double)self->ray->radius;
    if (pos_dot(from, from) <= (own + radius) * (own + radius)) {
        if (pos_dot(from, from) <= own * own) return;
        radius = maxd(pos_length(from) - own - ORR_SWEEP_HAIR, 0.0);
    }
    orr_cast_output output;
    if (orr_cast_at_circle(from, self->move, own + radius, &output) && output.fraction <= self->limit)
        keep(self, make_hit(self, slot, ORR_NO_SHAPE, (orr_sweep_hit){output.fraction, output.normal, NULL}, radius));
}

/// Most bodies are one piece, and most rays start outside them. @return False if this one does not.
static bool cast_at_lone_piece(cast *self, const target *body) {
    const orr_sweep *sweep = &body->sweep;
    const orr_piece *piece = sweep->geometry->pieces;
    if (!aabb_overlaps(piece->aabb, aabb_between(sweep->from, pos_step(sweep->from, sweep->move, self->limit), 1e-6f)))
        return true;
    orr_cast_output output;
    const bool hit =
        orr_cast_at_piece(sweep->geometry, piece, sweep->from, sweep->move, (double)piece->radius, &output);
    if (!hit || output.fraction == 0.0) return !hit;
    if (output.fraction <= self->limit)
        keep(self, hit_on(body, (orr_sweep_hit){output.fraction, output.normal, piece}));
    return true;
}

static void cast_at_body(void *context, uint32_t slot) {
    cast *self = context;
    const orr_world *world = self->world;
    __builtin_prefetch(&world->state.pos[slot]);
    __builtin_prefetch(&world->derived.solver_mass[slot]);
    const uint32_t flags = world->state.flags[slot];
    target body;
    body.cast = self;
    body.slot = slot;
    if ((!(flags & BODY_OWN_FILTERS) && !stops_ray(&body, 0)) || is_ignored(self, slot)) return;
    if (!(flags & BODY_NON_CIRCULAR)) {
        cast_at_circle(self, slot);
        return;
    }
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    body.rot = proxy.rot;
    body.sweep = (orr_sweep){.geometry = proxy.geometry,
                             .from = orr_to_local(&proxy, self->ray->from),
                             .move = pos_inv_rotate(self->move, proxy.rot),
                             .radius = (double)self->ray->radius,
                             .wants = flags & BODY_OWN_FILTERS ? stops_ray : NULL,
                             .context = &body};
    if (proxy.geometry->piece_count == 1 && !body.sweep.wants && self->ray->radius == 0.0f &&
        cast_at_lone_piece(self, &body))
        return;
    if (!orr_begin_sweep(&body.sweep)) return;
    if (self->ray->all && proxy.geometry->shape_count > 1) {
        keep_hit_on_each_shape(self, &body);
    } else {
        keep_first_hit(self, &body);
    }
}

static const uint64_t *mark_ignored(orr_world *world, const orr_ray *ray) {
    uint64_t *bits = world->scratch.longs;
    memset(bits, 0, (world->state.slot_count + 63) / 64 * sizeof *bits);
    for (uint32_t i = 0; i < ray->ignore_count; i++) {
        const uint32_t slot = orr_slot_of(world, ray->ignore[i]);
        bits[slot / 64] |= (uint64_t)1 << slot % 64;
    }
    return bits;
}

orr_status orr_world_cast(orr_world *world, const orr_ray *ray, orr_ray_hit *hits, uint32_t capacity, uint32_t *count) {
    if (!world) return ORR_BAD_VALUE;
    if (!ray) return orr_refuse(world, "ray", "must not be NULL");
    if (!count || (!hits && capacity > 0)) return orr_refuse(world, "hits", "needs somewhere to put its answer");
    ORR_TRY(orr_check_pos(world, "from", ray->from));
    ORR_TRY(orr_check_pos(world, "to", ray->to));
    if (!(ray->radius >= 0.0f && ray->radius <= ORR_RADIUS_MAX))
        return orr_refuse(world, "radius", "must be from 0 to 10 km");
    if (!ray->ignore && ray->ignore_count > 0) return orr_refuse(world, "ignore", "must not be NULL");

    orr_ray_hit unwanted;
    cast self = {world, ray, pos_sub(ray->to, ray->from), NULL, 1.0, capacity > 0 ? hits : &unwanted, capacity, 0};
    orr_rebuild_bvh_if_needed(world);
    if (ray->ignore_count > FEW_IGNORED) self.ignored = mark_ignored(world, ray);
    cast_at_walls(&self);
    orr_bvh_raycast(&world->bvh, ray->from, self.move, ORR_DRIFT_MAX + ray->radius, &self.limit, cast_at_body, &self);
    if (self.count > 1 && self.count <= capacity) sort_hits(&self);
    *count = self.count;
    return ORR_OK;
}

orr_status orr_world_raycast(orr_world *world, orr_pos from, orr_pos to, uint32_t mask, orr_ray_hit *hit) {
    if (world && !hit) return orr_refuse(world, "hit", "must not be NULL");
    uint32_t count = 0;
    ORR_TRY(orr_world_cast(world, &(orr_ray){.from = from, .to = to, .mask = mask}, hit, 1, &count));
    if (count == 0) *hit = (orr_ray_hit){.shape = ORR_NO_SHAPE};
    return ORR_OK;
}
