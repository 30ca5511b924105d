// Conservative advancement. The separating axis test gives a plane on one piece that the other is beyond. The height of
// each vertex over that plane has a known slope and a bounded curvature, so time can be moved on as far as no vertex
// can have reached it. With no spin that takes one step, and with spin the steps converge quadratically.
#define ORR_WIDE_SCALAR
#include "ccd/convex_impact.h"

#include "ccd/impact_site.h"
#include "kernel/ccd_limits.h"
#include "narrow_phase/narrow_phase.h"
#include "narrow_phase/near_pieces.h"
#include "narrow_phase/placed_pair.h"

#define TOUCHING ((double)ORR_TOUCHING)
#define EXACTLY 2e-6 ///< m. A lone pair is brought this near, since an impact can set it spinning fast.

/// m. Pieces of a lone pair that touch, or have just missed, are looked at again before they are this much deeper. That
/// holds for the first SHORT_STRIDES advances, which leaves enough of them to get through the substep.
#define STRIDE 5e-4

#define BLUR_TURN 12.0 ///< rad.

enum { SHORT_STRIDES = 24, ADVANCES_MAX = 64, CROWD_ADVANCES_MAX = 12 };

static wide_ccd_limits limits_of(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_extent *extent = world->derived.extent;
    return ccd_limits(minf(extent[a].size, extent[b].size), !orr_is_dynamic(world, a) || !orr_is_dynamic(world, b));
}

static double spin_of(const orr_step *step, uint32_t slot) {
    return step->world->state.flags[slot] & BODY_NON_CIRCULAR ? (double)step->velocity[slot].spin : 0.0;
}

/// Returns for how long no vertex can reach its target: `surface` if it is more than `near` above that, and otherwise
/// `depth` or a little deeper than it is.
static double safe_time(const orr_placed_pair *placed, const orr_manifold *manifold, double surface, double near,
                        double depth) {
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
        const double gap =
            height > surface + near ? height - surface : maxd(height + depth, maxd(0.25 * depth, -0.5 * height));
        const double slope = rise + turning * pos_cross(arm, normal);
        const double curvature = bend + turning * turning * (fabs(arm.x) + fabs(arm.y));
        const double pace = sqrt(slope * slope + 2.0 * curvature * gap) - slope;
        if (2.0 * gap < soonest * pace) soonest = 2.0 * gap / pace;
    }
    return soonest;
}

typedef struct convex_sweep {
    const orr_step *step;
    uint32_t a, b;
    wide_ccd_limits limits;
    bool may_bounce, is_lone; ///< A pair that is in no crowd is lone.
    bool goes_deep;           ///< Whether the last sweep may have left the pieces deep in each other.
} convex_sweep;

/// The solver knows nothing of what an impact has done to a body in this substep.
static bool has_fast_body(const orr_step *step, uint32_t a, uint32_t b) {
    return step->fast_index[a] != 0 || step->fast_index[b] != 0;
}

/// An approach is not firm if the solver has slowed it to arrive just as the substep ends. A fast body may have no
/// contact where it lands, so less is firm for it. `depth` is how deep it would get.
static bool is_firm(const convex_sweep *path, float approach, float depth) {
    const float least = has_fast_body(path->step, path->a, path->b) ? 2.0f * ORR_TOUCHING : ORR_FIRM_MOVE;
    return approach * path->step->solver.h > least && depth > 2.0f * ORR_TOUCHING;
}

/// Returns the height at which the ends of a manifold land. A body that topples lands when its face is level with its
/// pivot, which may have sunk a little, and not when the first cut or seam along that face reaches the surface.
static double landing_height(const orr_manifold *manifold, orr_touch_place place) {
    const double lowest = place == ORR_AT_SEAM ? manifold->clearance : orr_least_separation(manifold);
    return maxd(mind(lowest, 0.0), -(double)ORR_SLOP);
}

static bool is_impact(const convex_sweep *path, const orr_placed_pair *placed, const orr_manifold *manifold,
                      double surface, const orr_toi_event *impact) {
    const orr_step *step = path->step;
    const float noise = orr_speed_noise(step, path->a, path->b);
    const double level = path->is_lone ? surface + EXACTLY : TOUCHING;
    if (orr_least_separation(manifold) > level) return false;
    const float lead =
        orr_turning_lead(step, impact, vec_of(pos_sub(placed->centre_of_mass[1], placed->centre_of_mass[0])));
    for (int end = 0; end < 2; end++) {
        if (manifold->separation[end] > level) continue;
        const float approach = (float)orr_approach_at(placed, manifold, end) + lead;
        const float depth = -approach * impact->time - (float)manifold->separation[end];
        if (path->is_lone && is_firm(path, approach, depth)) return true;
        const bool is_fast = approach * step->solver.h > path->limits.move;
        if (approach > noise && depth > (is_fast ? path->limits.depth : path->limits.crushing_depth)) return true;
    }
    if (!path->may_bounce) return false;
    const orr_impact_response response = orr_compute_response(step, impact, orr_site_of_manifold(placed, manifold));
    return response.restitution_speed > 0.0f && response.approach > noise;
}

/// Pieces that are deep in each other are left to the solver. But nothing is inside a segment, and a body that lies
/// across one must still be kept from going through.
static bool is_tangled(const orr_placed_pair *placed, const orr_manifold *manifold) {
    for (int side = 0; side < 2; side++) {
        if (placed->convex[side].count == 2 && placed->convex[side].radius == 0.0 && placed->slot[side] != 0)
            return false;
    }
    return orr_least_separation(manifold) <
           -(double)orr_tangled_depth(placed->instant.world, placed->slot[0], placed->slot[1]);
}

/// A piece that turns whole circles in a substep is a blur, which a crowd's few advances would not get through.
static int most_advances(const convex_sweep *path) {
    const double spin = maxd(fabs(spin_of(path->step, path->a)), fabs(spin_of(path->step, path->b)));
    const bool is_blur = spin * (double)path->step->solver.h > BLUR_TURN;
    return path->is_lone ? ADVANCES_MAX : is_blur ? 2 : CROWD_ADVANCES_MAX;
}

static bool sweep_outlines(convex_sweep *path, uint32_t feature, float now, orr_toi_event *impact) {
    const orr_step *step = path->step;
    const orr_world *world = step->world;
    const bool has_restitution = (world->state.flags[path->a] | world->state.flags[path->b]) & BODY_RESTITUTION;
    const float restitution = has_restitution ? orr_mix_materials(world, path->a, path->b, feature).restitution : 0.0f;
    path->may_bounce = path->is_lone
                           ? restitution > 0.0f
                           : restitution >= ORR_LIVELY_RESTITUTION && orr_may_be_lively(step, path->a, path->b);
    const double depth = (double)path->limits.depth;
    const double near = path->is_lone ? EXACTLY : TOUCHING;
    float time = now;
    for (int advance = 0, most = most_advances(path); advance < most; advance++) {
        orr_placed_pair placed;
        orr_place_pair(orr_instant_in(step, time), path->a, path->b, feature, &placed);
        orr_pos move;
        orr_manifold manifold = orr_swept_manifold(&placed, &move);
        const bool stays_shallow = !path->may_bounce && !path->is_lone && manifold.clearance > -0.75 * depth &&
                                   safe_time(&placed, &manifold, -depth, near, depth) >= (double)-time;
        if (stays_shallow) return false;
        const orr_touch_place place =
            manifold.clearance <= near ? orr_mend_seams(&placed, move, &manifold) : ORR_NOWHERE;
        path->goes_deep |= manifold.clearance < -0.5 * (double)path->limits.crushing_depth;
        const bool touches = place != ORR_NOWHERE && manifold.overlaps && orr_least_separation(&manifold) <= near;
        const double surface = touches && path->is_lone ? landing_height(&manifold, place) : 0.0;
        if (touches) {
            if (is_tangled(&placed, &manifold) || orr_lets_through(&placed, &manifold)) return false;
            *impact = (orr_toi_event){
                .time = time, .a = path->a, .b = path->b, .feature = feature, .normal = vec_of(manifold.normal)};
            if (is_impact(path, &placed, &manifold, surface, impact)) return true;
        }
        const double stride = path->is_lone && advance < SHORT_STRIDES
                                  ? mind(depth, STRIDE - 2.0 * mind(manifold.clearance, 0.0))
                                  : depth;
        const double next = (double)time + safe_time(&placed, &manifold, surface, near, stride);
        if (!(next < 0.0)) return false;
        time = maxf((float)next, time * (1.0f - 2e-7f));
    }
    path->goes_deep = path->limits.crushing_depth < ORR_NEVER;
    return false;
}

static bool sweep_feature(convex_sweep *path, uint32_t feature, float now, orr_toi_event *impact) {
    if (orr_may_walk_into(path->step, path->a, path->b, feature)) return false;
    path->goes_deep = false;
    const bool hits = sweep_outlines(path, feature, now, impact);
    orr_toi_event of_core;
    if (!path->goes_deep || path->a == 0 ||
        !orr_core_time_of_impact(path->step, path->a, path->b, feature, now, &of_core))
        return hits;
    if (!hits || of_core.time < impact->time) *impact = of_core;
    return true;
}

static orr_moving_body moving_body(const orr_step *step, uint32_t slot, float now, orr_vec2 vel) {
    return (orr_moving_body){slot, orr_proxy_at(step, slot, now), vec_scale(vel, -now),
                             (float)spin_of(step, slot) * now};
}

void orr_visit_features(const orr_step *step, uint32_t a, uint32_t b, float now, bool moving,
                        orr_feature_visitor *visit, void *context) {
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
    uint32_t sweeps;
} earliest_impact;

/// Bodies that are pressed together most often have an impact at once. Only a lower feature can come before that one.
static void keep_earliest(void *context, uint32_t feature) {
    earliest_impact *self = context;
    if (self->impact.time <= self->now && feature > self->impact.feature) return;
    self->sweeps++;
    orr_toi_event impact;
    if (sweep_feature(&self->path, feature, self->now, &impact) && orr_impact_before(&impact, &self->impact))
        self->impact = impact;
}

bool orr_convex_time_of_impact(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature, float now,
                               orr_toi_event *impact, uint32_t *sweeps) {
    earliest_impact self = {{step, a, b, limits_of(step->world, a, b), false,
                             !orr_in_crowd(step, a, b) && !orr_solver_takes_impacts(step, a, b), false},
                            now,
                            {.time = INFINITY},
                            0};
    if (feature != ORR_ANY_FEATURE) return sweep_feature(&self.path, feature, now, impact);
    orr_visit_features(step, a, b, now, true, keep_earliest, &self);
    *impact = self.impact;
    *sweeps = self.sweeps;
    return impact->time <= 0.0f;
}
