// Conservative advancement. The separating axis test gives a plane on one piece that the other is beyond. The height of
// each vertex over that plane has a known slope and a bounded curvature, so time can be moved on as far as no vertex
// can have reached it. With no spin that takes one step, and with spin the steps converge quadratically.
#define ORR_WIDE_SCALAR
#include "ccd/convex_impact.h"

#include "kernel/ccd_limits.h"
#include "narrow_phase/narrow_phase.h"
#include "narrow_phase/near_pieces.h"
#include "narrow_phase/placed_pair.h"

#define TOUCHING ((double)ORR_TOUCHING)

enum { ADVANCES_MAX = 48 };

static wide_ccd_limits limits_of(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_extent *extent = world->derived.extent;
    return ccd_limits(minf(extent[a].size, extent[b].size), !orr_is_dynamic(world, a) || !orr_is_dynamic(world, b));
}

static double spin_of(const orr_step *step, uint32_t slot) {
    return step->world->state.flags[slot] & BODY_NON_CIRCULAR ? (double)step->velocity[slot].spin : 0.0;
}

/// Returns for how long no vertex can reach its target: `surface` if it is above that, and otherwise `depth` or a
/// little deeper than it is.
static double safe_time(const orr_placed_pair *placed, const orr_manifold *manifold, double surface, double depth) {
    const orr_step *step = placed->instant.step;
    const int owner = manifold->of_b != 0;
    const orr_convex *other = &placed->convex[!owner];
    const orr_pos normal = pos_scale(manifold->normal, owner ? -1.0 : 1.0);
    const double plane = other->radius - orr_lowest_along(&placed->convex[owner], pos_scale(normal, -1.0));
    const double spin = spin_of(step, placed->slot[owner]);
    const double turning = spin_of(step, placed->slot[!owner]) - spin;
    const orr_pos vel =
        pos_sub(pos_of(step->velocity[placed->slot[!owner]].vel), pos_of(step->velocity[placed->slot[owner]].vel));
    const orr_pos apart = pos_sub(placed->centre_of_mass[!owner], placed->centre_of_mass[owner]);
    const double rise = pos_dot(normal, vel) + spin * pos_cross(normal, apart);
    const double speed = spin == 0.0 ? 0.0 : pos_length(vel);
    const double bend = spin == 0.0 ? 0.0
                                    : spin * spin * (pos_length(apart) - speed * (double)placed->instant.time) +
                                          2.0 * fabs(spin) * speed;

    double soonest = INFINITY;
    for (const orr_corner *corner = other->corners; corner < other->corners + other->count; corner++) {
        const orr_pos arm = pos_sub(corner->at, placed->centre_of_mass[!owner]);
        const double height = pos_dot(corner->at, normal) - plane;
        const double gap = height > surface + TOUCHING ? height - surface : maxd(height + depth, 0.25 * depth);
        const double slope = rise + turning * pos_cross(arm, normal);
        const double curvature = bend + turning * turning * (fabs(arm.x) + fabs(arm.y));
        const double pace = sqrt(slope * slope + 2.0 * curvature * gap) - slope;
        if (2.0 * gap < soonest * pace) soonest = 2.0 * gap / pace;
    }
    return soonest;
}

/// Returns the move of b relative to a over the rest of the substep.
static orr_pos move_of(const orr_placed_pair *placed) {
    const int smaller = placed->slot[0] == 0 || placed->piece[1]->outer_radius <= placed->piece[0]->outer_radius;
    return pos_scale(orr_relative_vel_at(placed, placed->convex[smaller].centre), -(double)placed->instant.time);
}

static bool is_touching(const orr_manifold *manifold) {
    return manifold->overlaps && orr_least_separation(manifold) <= TOUCHING;
}

/// The ends of a manifold that touch, as their places along the tangent.
typedef struct stretch {
    double low, high;
} stretch;

/// An end counts if it is as near as the other, or as good as touching.
static stretch stretch_of(const orr_placed_pair *placed, const orr_manifold *manifold, orr_pos from, orr_pos tangent) {
    const double level = maxd(orr_least_separation(manifold), 0.0) + TOUCHING;
    stretch found = {INFINITY, -INFINITY};
    for (int end = 0; end < 2; end++) {
        if (manifold->separation[end] > level) continue;
        const orr_pos point = pos_add(manifold->on_a, orr_toward_end(manifold, end));
        const double along = pos_dot(pos_add(pos_sub(placed->origin, from), point), tangent);
        found = (stretch){mind(found.low, along), maxd(found.high, along)};
    }
    return found;
}

static orr_impact_site site_of(const orr_placed_pair *placed, const orr_manifold *manifold, stretch touching) {
    const orr_pos tangent = pos_perp(manifold->normal);
    const orr_pos middle =
        pos_step(manifold->on_a, tangent, (touching.low + touching.high) / 2 - pos_dot(manifold->on_a, tangent));
    return (orr_impact_site){
        {vec_of(pos_sub(middle, placed->centre_of_mass[0])), vec_of(pos_sub(middle, placed->centre_of_mass[1]))},
        (float)((touching.high - touching.low) / 2)};
}

typedef struct convex_sweep {
    const orr_step *step;
    uint32_t a, b;
    wide_ccd_limits limits;
    bool may_bounce, is_lone; ///< A pair that is in no crowd is lone.
} convex_sweep;

/// The solver knows nothing of what an impact has done to a body in this substep.
static bool has_fast_body(const orr_step *step, uint32_t a, uint32_t b) {
    return step->fast_index[a] != 0 || step->fast_index[b] != 0;
}

/// `has_arrived` tells that the pieces have come together during the sweep.
static bool is_impact(const convex_sweep *path, const orr_placed_pair *placed, const orr_manifold *manifold,
                      const orr_toi_event *impact, bool has_arrived) {
    const orr_step *step = path->step;
    const float noise = orr_speed_noise(step, path->a, path->b);
    for (int end = 0; end < 2; end++) {
        if (manifold->separation[end] > TOUCHING) continue;
        const orr_pos point = pos_add(manifold->on_a, orr_toward_end(manifold, end));
        const float approach = (float)-pos_dot(orr_relative_vel_at(placed, point), manifold->normal);
        const float depth = -approach * impact->time - (float)manifold->separation[end];
        // An approach is not firm if the solver has slowed it to arrive just as the substep ends.
        const bool is_firm = approach * step->solver.h > ORR_FIRM_MOVE && depth > 2.0f * ORR_TOUCHING;
        if (path->is_lone && is_firm && (has_arrived || has_fast_body(step, path->a, path->b))) return true;
        const bool is_fast = approach * step->solver.h > path->limits.move;
        if (approach > noise && depth > (is_fast ? path->limits.depth : path->limits.crushing_depth)) return true;
    }
    if (!path->may_bounce) return false;
    const stretch touching = stretch_of(placed, manifold, placed->origin, pos_perp(manifold->normal));
    const orr_impact_response response = orr_compute_response(step, impact, site_of(placed, manifold, touching));
    return response.restitution_speed > 0.0f && response.approach > noise;
}

static bool sweep_feature(convex_sweep *path, uint32_t feature, float now, orr_toi_event *impact) {
    const orr_step *step = path->step;
    const orr_world *world = step->world;
    const bool has_restitution = (world->state.flags[path->a] | world->state.flags[path->b]) & BODY_RESTITUTION;
    const float restitution = has_restitution ? orr_mix_materials(world, path->a, path->b, feature).restitution : 0.0f;
    path->may_bounce = path->is_lone ? restitution > 0.0f : restitution >= ORR_LIVELY_RESTITUTION;
    const double depth = (double)path->limits.depth;
    float time = now;
    for (int advance = 0; advance < ADVANCES_MAX; advance++) {
        orr_placed_pair placed;
        orr_place_pair(orr_instant_in(step, time), path->a, path->b, feature, &placed);
        const orr_pos move = move_of(&placed);
        orr_manifold manifold = orr_manifold_of(&placed, move);
        const bool stays_shallow = !path->may_bounce && !path->is_lone && manifold.clearance > -0.75 * depth &&
                                   safe_time(&placed, &manifold, -depth, depth) >= (double)-time;
        if (stays_shallow) return false;
        const bool touches =
            manifold.clearance <= TOUCHING && orr_mend_seams(&placed, move, &manifold) && is_touching(&manifold);
        if (touches) {
            if (orr_lets_through(&placed, &manifold)) return false;
            *impact = (orr_toi_event){
                .time = time, .a = path->a, .b = path->b, .feature = feature, .normal = vec_of(manifold.normal)};
            if (is_impact(path, &placed, &manifold, impact, advance > 0)) return true;
        }
        // Corners that have just missed each other may yet meet.
        const double stride = touches ? depth : mind(depth, maxd((double)ORR_SLOP, -4.0 * manifold.clearance));
        const double next = (double)time + safe_time(&placed, &manifold, 0.0, stride);
        if (!(next < 0.0)) return false;
        time = maxf((float)next, time * (1.0f - 2e-7f));
    }
    return false;
}

static orr_moving_body moving_body(const orr_step *step, uint32_t slot, float now, orr_vec2 vel) {
    return (orr_moving_body){slot, orr_proxy_at(step, slot, now), vec_scale(vel, -now),
                             (float)spin_of(step, slot) * now};
}

typedef void feature_visitor(void *context, uint32_t feature);

/// Visits the features of two bodies that may touch between `now` and `now + duration`.
static void visit_features(const orr_step *step, uint32_t a, uint32_t b, float now, bool moving, feature_visitor *visit,
                           void *context) {
    const orr_world *world = step->world;
    const orr_geometry *geometry = world->state.geometry[b];
    if (a != 0 && world->state.geometry[a]->piece_count + geometry->piece_count == 2) {
        if (orr_shapes_collide(world, a, 0, b, 0)) visit(context, 0);
        return;
    }
    orr_moving_body bodies[] = {moving_body(step, a, now, (orr_vec2){0}),
                                moving_body(step, b, now, vec_sub(step->velocity[b].vel, step->velocity[a].vel))};
    if (!moving) bodies[0].turn = bodies[1].turn = bodies[1].move.x = bodies[1].move.y = 0.0f;
    if (a != 0) {
        orr_near_pieces near = orr_near_pieces_of(world, &bodies[0], &bodies[1], ORR_SLOP);
        for (uint32_t feature; orr_next_near_pieces(&near, &feature);) visit(context, feature);
        return;
    }
    const orr_bounds *bounds = &world->state.settings.bounds;
    const float range = ORR_SLOP + minf(fabsf(bodies[1].turn), 2.0f) * orr_outer_radius(world, b);
    for (uint32_t index = 0; index < geometry->piece_count; index++) {
        const orr_piece *piece = &geometry->pieces[index];
        const orr_pos centre = orr_to_world(&bodies[1].proxy, piece->centre);
        for (uint32_t wall = 0; piece->has_mass && wall < ORR_WALL_COUNT; wall++) {
            const double height = orr_height_over_wall(bounds, wall, centre) +
                                  mind(pos_dot(pos_of(bodies[1].move), orr_wall_normal(wall)), 0.0);
            if (orr_has_wall(bounds, wall) && height <= (double)(piece->outer_radius + range))
                visit(context, orr_feature_of(world, 0, b, (orr_piece_indices){wall, index}));
        }
    }
}

typedef struct earliest_impact {
    convex_sweep path;
    float now;
    orr_toi_event impact;
} earliest_impact;

static void keep_earliest(void *context, uint32_t feature) {
    earliest_impact *self = context;
    orr_toi_event impact;
    if (sweep_feature(&self->path, feature, self->now, &impact) && orr_impact_before(&impact, &self->impact))
        self->impact = impact;
}

bool orr_convex_time_of_impact(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature, float now,
                               orr_toi_event *impact) {
    earliest_impact self = {
        {step, a, b, limits_of(step->world, a, b), false, !orr_in_crowd(step, a, b) && !orr_is_pressed(step, a, b)},
        now,
        {.time = INFINITY}};
    if (feature != ORR_ANY_FEATURE) return sweep_feature(&self.path, feature, now, impact);
    visit_features(step, a, b, now, true, keep_earliest, &self);
    *impact = self.impact;
    return impact->time <= 0.0f;
}

/// A flat face may land on several pieces at once, of one body or of several static ones. They take one impulse
/// together, as one piece would.
typedef struct widening {
    const orr_step *step;
    const orr_toi_event *impact;
    orr_pos origin;
    uint32_t a, b; ///< The pair that is being looked at.
    float sign;    ///< It turns that pair's normal into the impact's.
    stretch touching;
} widening;

static void widen_by_feature(void *context, uint32_t feature) {
    widening *self = context;
    const orr_toi_event *impact = self->impact;
    if (self->a == impact->a && self->b == impact->b && feature == impact->feature) return;
    orr_placed_pair placed;
    orr_place_pair(orr_instant_in(self->step, impact->time), self->a, self->b, feature, &placed);
    orr_manifold manifold = orr_manifold_of(&placed, (orr_pos){0});
    if (!manifold.overlaps || orr_least_separation(&manifold) > 2.0 * TOUCHING ||
        !orr_mend_seams(&placed, (orr_pos){0}, &manifold))
        return;
    const orr_pos normal = pos_of(impact->normal);
    if (pos_dot(manifold.normal, normal) * (double)self->sign < 0.9999 ||
        orr_least_separation(&manifold) > 2.0 * TOUCHING || orr_lets_through(&placed, &manifold))
        return;
    const stretch more = stretch_of(&placed, &manifold, self->origin, pos_perp(normal));
    self->touching = (stretch){mind(self->touching.low, more.low), maxd(self->touching.high, more.high)};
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
    visit_features(self->step, self->a, self->b, impact->time, false, widen_by_feature, self);
}

orr_impact_site orr_convex_site_of(const orr_step *step, const orr_toi_event *impact) {
    const orr_world *world = step->world;
    orr_placed_pair placed;
    orr_place_pair(orr_instant_in(step, impact->time), impact->a, impact->b, impact->feature, &placed);
    const orr_pos move = move_of(&placed);
    orr_manifold manifold = orr_manifold_of(&placed, move);
    orr_mend_seams(&placed, move, &manifold);

    widening self = {step,
                     impact,
                     placed.origin,
                     impact->a,
                     impact->b,
                     1.0f,
                     stretch_of(&placed, &manifold, placed.origin, pos_perp(manifold.normal))};
    visit_features(step, impact->a, impact->b, impact->time, false, widen_by_feature, &self);
    if (impact->a != 0 && !(orr_is_dynamic(world, impact->a) && orr_is_dynamic(world, impact->b))) {
        const uint32_t dynamic = orr_is_dynamic(world, impact->a) ? impact->a : impact->b;
        const orr_aabb aabb =
            aabb_around(orr_centre_at(step, dynamic, impact->time), orr_outer_radius(world, dynamic) + ORR_SLOP);
        orr_bvh_query(&world->bvh, aabb, widen_by_static_body, &self);
    }
    return site_of(&placed, &manifold, self.touching);
}
