#include "ccd/impact_site.h"

#include "ccd/convex_impact.h"
#include "narrow_phase/narrow_phase.h"

#define PIVOT_SPEED 0.25 ///< An end that is slower than this fraction of an impact is a pivot.

static bool is_round(const orr_placed_pair *placed, const orr_manifold *manifold) {
    return manifold->half_width == 0.0 && placed->convex[0].radius + placed->convex[1].radius > 0.0;
}

// Round corners get the normal at which they will meet or pass. If that does not part them, it tells nothing of how
// they stand now.
orr_manifold orr_swept_manifold(const orr_placed_pair *placed, orr_pos *move) {
    const int smaller = placed->slot[0] == 0 || placed->piece[1]->outer_radius <= placed->piece[0]->outer_radius;
    *move = pos_scale(orr_relative_vel_at(placed, placed->convex[smaller].centre), -(double)placed->instant.time);
    const orr_manifold manifold = orr_manifold_of(placed, *move);
    if (manifold.clearance > (double)ORR_TOUCHING || !is_round(placed, &manifold)) return manifold;
    *move = (orr_pos){0};
    return orr_manifold_of(placed, *move);
}

/// The ends of a manifold that touch, as their places along the tangent.
typedef struct stretch {
    double low, high;
} stretch;

/// The ends that set off an impact: how high the highest may be, and how fast the fastest comes in.
typedef struct first_touch {
    double level, approach;
} first_touch;

static first_touch first_touch_of(const orr_placed_pair *placed, const orr_manifold *manifold) {
    first_touch first = {maxd(orr_least_separation(manifold), 0.0) + (double)ORR_TOUCHING, 0.0};
    for (int end = 0; end < 2; end++) {
        if (manifold->separation[end] <= first.level)
            first.approach = maxd(first.approach, orr_approach_at(placed, manifold, end));
    }
    return first;
}

#define NO_STRETCH ((stretch){INFINITY, -INFINITY})

static stretch stretch_union(stretch a, stretch b) {
    return (stretch){mind(a.low, b.low), maxd(a.high, b.high)};
}

/// The ends of some manifolds. A face that topples lands with its pivot, which hovers within the slop because its path
/// curves away.
typedef struct face_ends {
    stretch all, touching, pivots;
} face_ends;

static face_ends ends_of(const orr_placed_pair *placed, const orr_manifold *manifold, first_touch first, orr_pos from,
                         orr_pos tangent) {
    face_ends found = {NO_STRETCH, NO_STRETCH, NO_STRETCH};
    for (int end = 0; end < 2; end++) {
        const orr_pos point = pos_add(manifold->on_a, orr_toward_end(manifold, end));
        const double along = pos_dot(pos_add(pos_sub(placed->origin, from), point), tangent);
        const stretch own = {along, along};
        found.all = stretch_union(found.all, own);
        if (manifold->separation[end] <= first.level) {
            found.touching = stretch_union(found.touching, own);
        } else if (manifold->separation[end] <= (double)ORR_SLOP &&
                   fabs(orr_approach_at(placed, manifold, end)) < PIVOT_SPEED * first.approach) {
            found.pivots = stretch_union(found.pivots, own);
        }
    }
    return found;
}

/// Returns the stretch that takes an impact. A seam in the middle of a face is no pivot, however slow it is.
static stretch stretch_of(face_ends ends) {
    return (stretch){ends.pivots.low <= ends.all.low + (double)ORR_SLOP ? mind(ends.pivots.low, ends.touching.low)
                                                                        : ends.touching.low,
                     ends.pivots.high >= ends.all.high - (double)ORR_SLOP ? maxd(ends.pivots.high, ends.touching.high)
                                                                          : ends.touching.high};
}

static orr_impact_site site_of(const orr_placed_pair *placed, const orr_manifold *manifold, stretch touching) {
    const orr_pos tangent = pos_perp(manifold->normal);
    const orr_pos middle =
        pos_step(manifold->on_a, tangent, (touching.low + touching.high) / 2 - pos_dot(manifold->on_a, tangent));
    return (orr_impact_site){
        {vec_of(pos_sub(middle, placed->centre_of_mass[0])), vec_of(pos_sub(middle, placed->centre_of_mass[1]))},
        (float)((touching.high - touching.low) / 2)};
}

orr_impact_site orr_site_of_manifold(const orr_placed_pair *placed, const orr_manifold *manifold) {
    const first_touch first = first_touch_of(placed, manifold);
    return site_of(placed, manifold,
                   stretch_of(ends_of(placed, manifold, first, placed->origin, pos_perp(manifold->normal))));
}

typedef struct widening {
    const orr_step *step;
    const orr_toi_event *impact;
    orr_pos origin;
    uint32_t a, b; ///< The pair that is being looked at.
    float sign;    ///< It turns that pair's normal into the impact's.
    first_touch first;
    face_ends ends;
    orr_site_parts *parts;
} widening;

static bool part_before(const orr_site_part *x, const orr_site_part *y) {
    if (x->a != y->a) return x->a < y->a;
    return x->b != y->b ? x->b < y->b : x->feature < y->feature;
}

/// The parts are kept in order, so that it does not matter in which order the BVH offers them.
static void add_part(widening *self, uint32_t feature, face_ends ends) {
    self->ends = (face_ends){stretch_union(self->ends.all, ends.all), stretch_union(self->ends.touching, ends.touching),
                             stretch_union(self->ends.pivots, ends.pivots)};
    const stretch own = stretch_union(ends.touching, ends.pivots);
    if (own.low > own.high) return;
    const orr_site_part part = {self->a, self->b, feature, self->sign, (float)own.low, (float)own.high};
    orr_site_parts *parts = self->parts;
    uint32_t place = parts->count;
    for (; place > 0 && part_before(&part, &parts->at[place - 1]); place--) {
        if (place < ORR_SITE_PARTS_MAX) parts->at[place] = parts->at[place - 1];
    }
    if (place < ORR_SITE_PARTS_MAX) parts->at[place] = part;
    parts->count = minu(parts->count + 1, ORR_SITE_PARTS_MAX);
}

/// Two faces that meet may be a little askew. A round corner that is touched along another normal is touched at another
/// point, and so does not lie flat.
static bool is_level_with(const orr_placed_pair *placed, const orr_manifold *manifold, orr_pos normal) {
    return pos_dot(manifold->normal, normal) > 0.0 &&
           fabs(pos_cross(manifold->normal, normal)) < (is_round(placed, manifold) ? 1e-4 : 0.014);
}

static void widen_by_feature(void *context, uint32_t feature) {
    widening *self = context;
    const orr_toi_event *impact = self->impact;
    if (self->a == impact->a && self->b == impact->b && feature == impact->feature) return;
    orr_placed_pair placed;
    orr_place_pair(orr_instant_in(self->step, impact->time), self->a, self->b, feature, &placed);
    orr_manifold manifold = orr_manifold_of(&placed, (orr_pos){0});
    const orr_pos normal = pos_of(impact->normal);
    if (manifold.clearance > (double)ORR_SLOP || !orr_mend_seams(&placed, (orr_pos){0}, &manifold) ||
        !manifold.overlaps || !is_level_with(&placed, &manifold, pos_scale(normal, (double)self->sign)) ||
        orr_lets_through(&placed, &manifold))
        return;
    add_part(self, feature, ends_of(&placed, &manifold, self->first, self->origin, pos_perp(normal)));
}

static void widen_by_static_body(void *context, uint32_t slot) {
    widening *self = context;
    const orr_world *world = self->step->world;
    const orr_toi_event *impact = self->impact;
    const uint32_t dynamic = orr_is_dynamic(world, impact->a) ? impact->a : impact->b;
    if (orr_is_dynamic(world, slot) || slot == impact->a || slot == impact->b ||
        !orr_should_collide(world, slot, dynamic))
        return;
    if (!orr_same_quads(&self->step->velocity[slot], &self->step->velocity[impact->a + impact->b - dynamic])) return;
    self->a = minu(slot, dynamic);
    self->b = maxu(slot, dynamic);
    self->sign = (dynamic == self->a) == (dynamic == impact->a) ? 1.0f : -1.0f;
    orr_visit_features(self->step, self->a, self->b, impact->time, false, widen_by_feature, self);
}

orr_impact_site orr_convex_site_of(const orr_step *step, const orr_toi_event *impact, orr_site_parts *parts) {
    const orr_world *world = step->world;
    orr_placed_pair placed;
    orr_place_pair(orr_instant_in(step, impact->time), impact->a, impact->b, impact->feature, &placed);
    orr_pos move;
    orr_manifold manifold = orr_swept_manifold(&placed, &move);
    orr_mend_seams(&placed, move, &manifold);

    widening self = {step,
                     impact,
                     placed.origin,
                     impact->a,
                     impact->b,
                     1.0f,
                     first_touch_of(&placed, &manifold),
                     {NO_STRETCH, NO_STRETCH, NO_STRETCH},
                     parts};
    parts->count = 0;
    add_part(&self, impact->feature, ends_of(&placed, &manifold, self.first, placed.origin, pos_perp(manifold.normal)));
    orr_visit_features(step, impact->a, impact->b, impact->time, false, widen_by_feature, &self);
    if (impact->a != 0 && !(orr_is_dynamic(world, impact->a) && orr_is_dynamic(world, impact->b))) {
        const uint32_t dynamic = orr_is_dynamic(world, impact->a) ? impact->a : impact->b;
        const orr_aabb aabb =
            aabb_around(orr_centre_at(step, dynamic, impact->time), orr_outer_radius(world, dynamic) + ORR_SLOP);
        orr_bvh_query(&world->bvh, aabb, widen_by_static_body, &self);
    }
    const stretch touching = stretch_of(self.ends);
    const float middle = (float)((touching.low + touching.high) / 2);
    for (orr_site_part *part = parts->at; part < parts->at + parts->count; part++) {
        part->low -= middle;
        part->high -= middle;
    }
    return site_of(&placed, &manifold, touching);
}

// The ends of the parts bear the impulse as equal springs would, which for two points is the law of the lever.
void orr_share_impulse(const orr_site_parts *parts, float centre, float *shares) {
    const orr_site_part *const end = parts->at + parts->count;
    const float ends = 2.0f * (float)parts->count;
    float mean = 0.0f;
    for (const orr_site_part *part = parts->at; part < end; part++) mean += (part->low + part->high) / ends;
    float variance = ORR_TOUCHING * ORR_TOUCHING;
    for (const orr_site_part *part = parts->at; part < end; part++)
        variance += ((part->low - mean) * (part->low - mean) + (part->high - mean) * (part->high - mean)) / ends;
    const float slope = (centre - mean) / variance;
    float total = 0.0f;
    for (uint32_t i = 0; i < parts->count; i++) {
        shares[i] = maxf(1.0f + slope * (parts->at[i].low - mean), 0.0f) +
                    maxf(1.0f + slope * (parts->at[i].high - mean), 0.0f);
        total += shares[i];
    }
    for (uint32_t i = 0; i < parts->count; i++) shares[i] /= total;
}
