// The time of impact of a circle, in closed form: its centre is cast at the other body, grown by its radius.
#include <assert.h>

#include "ccd/time_of_impact.h"
#include "geometry/walls.h"

#include "narrow_phase/narrow_phase.h"
#include "narrow_phase/placed_pair.h"

#define FIRM_FRACTION                                                                                                  \
    0.1f               ///< An approach by this fraction of the radius in a substep is an impact, even with no bounce.
#define FIRM_MAX 0.01f ///< m. An approach by this distance is one too.

enum { CHORDS_MAX = 32 };

static orr_impact_response response_of(const orr_step *step, const orr_circle_pair *pair, const orr_toi_event *impact) {
    return orr_compute_response(step, impact,
                                (orr_impact_site){orr_arms_at(step, pair, impact->normal, impact->time), 0.0f});
}

/// The path of the circle from `now` to `end`, in the frame of the other body.
typedef struct sweep {
    const orr_step *step;
    orr_circle_pair pair;
    uint32_t a, b;
    float now, end;
    orr_shape_proxy other;
    orr_pos from, move;
} sweep;

static bool cast_at_wall(const sweep *path, uint32_t wall, double touch_distance, orr_cast_output *output) {
    const double separation =
        orr_height_over_wall(&path->step->world->state.settings.bounds, wall, path->from) - touch_distance;
    const double fall = -pos_dot(path->move, orr_wall_normal(wall));
    if (fall <= 0.0 || separation > fall) return false;
    *output = (orr_cast_output){mind(separation, 0.0) + touch_distance, maxd(separation, 0.0) / fall,
                                orr_wall_normal(wall), -1};
    return true;
}

/// Finds when the circle gets `depth` into one feature.
static bool cast_at_feature(const sweep *path, uint32_t feature, float depth, orr_toi_event *impact) {
    const orr_geometry *geometry = path->other.geometry;
    const float surface = path->pair.touch_distance + (path->a == 0 ? 0.0f : geometry->pieces[feature].radius);
    const double touch_distance = (double)surface - (double)depth;
    orr_cast_output output;
    if (path->a == 0) {
        if (!cast_at_wall(path, feature, touch_distance, &output)) return false;
    } else if (geometry == &orr_point_geometry) {
        if (!orr_cast_at_circle(path->from, path->move, touch_distance, &output)) return false;
    } else {
        if (!orr_cast_at_piece(geometry, &geometry->pieces[feature], path->from, path->move, touch_distance, &output))
            return false;
    }
    const orr_step *step = path->step;
    const float time = path->end + (path->now - path->end) * (1.0f - (float)output.fraction);
    const bool closes = pos_dot(path->move, output.normal) < ORR_CLOSING_SPEED * (double)(path->now - path->end);
    if (path->a != 0 && !orr_admit_circle(step, &path->pair, feature, time, closes, &output)) return false;
    const bool turns = geometry != &orr_point_geometry && step->velocity[path->pair.other].spin != 0.0f;
    const orr_rot rot = turns ? orr_make_rot(orr_angle_at(step, path->pair.other, time)) : path->other.rot;
    const orr_vec2 normal = vec_scale(vec_of(pos_rotate(output.normal, rot)), path->pair.sign);
    *impact = (orr_toi_event){.time = time, .a = path->a, .b = path->b, .feature = feature, .normal = normal};
    return true;
}

/// A bounce or a firm approach is an impact at the surface. A gentler approach is left to the soft solver, except that
/// a non-dynamic or much heavier body is never let past the circle's core depth.
static bool sweep_feature(const sweep *path, uint32_t feature, orr_toi_event *impact) {
    if (!cast_at_feature(path, feature, 0.0f, impact)) return false;
    const orr_step *step = path->step;
    const orr_world *world = step->world;
    const orr_circle_pair *pair = &path->pair;
    const orr_impact_response response = response_of(step, pair, impact);
    const orr_vec2 circle_vel = step->velocity[pair->circle].vel;
    const orr_vec2 other_vel = step->velocity[pair->other].vel;
    const float noise = orr_speed_noise(step, path->a, path->b);
    if (response.approach <= noise) return false;

    const bool supported = !orr_is_dynamic(world, pair->other);
    const bool skims =
        supported && vec_length(vec_sub(circle_vel, other_vel)) * step->solver.h > orr_fast_move(pair->size);
    // Bodies that already overlap have a contact to part them, so they need a faster approach. An approach is not firm
    // if the solver has slowed it to arrive just as the substep ends.
    const float firm_move =
        impact->time == path->now ? orr_fast_move(pair->size) : minf(FIRM_FRACTION * pair->size, FIRM_MAX);
    const bool firm = response.approach * step->solver.h > firm_move && response.approach * -impact->time > 1e-4f;
    if (response.restitution_speed > 0.0f || firm || skims) return true;

    const float heavy =
        minf(world->derived.solver_mass[path->a].inv_mass, world->derived.solver_mass[path->b].inv_mass);
    const float light =
        maxf(world->derived.solver_mass[path->a].inv_mass, world->derived.solver_mass[path->b].inv_mass);
    const float depth =
        light > ORR_CRUSHING_RATIO * heavy ? orr_core_depth(pair->size) : ORR_UNEQUAL_FRACTION * pair->size;
    return light > ORR_UNEQUAL_RATIO * heavy && cast_at_feature(path, feature, depth, impact) &&
           response_of(step, pair, impact).approach > noise;
}

static void keep_earliest(const sweep *path, uint32_t feature, orr_toi_event *earliest) {
    orr_toi_event impact;
    if (sweep_feature(path, feature, &impact) && orr_impact_before(&impact, earliest)) *earliest = impact;
}

static bool sweep_path(const sweep *path, uint32_t feature, orr_toi_event *impact) {
    const orr_world *world = path->step->world;
    const orr_geometry *geometry = path->other.geometry;
    if (feature != ORR_ANY_FEATURE) return sweep_feature(path, feature, impact);
    if (path->a != 0 && geometry == &orr_point_geometry) return sweep_feature(path, 0, impact);

    *impact = (orr_toi_event){.time = INFINITY};
    if (path->a == 0) {
        for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
            if (orr_has_wall(&world->state.settings.bounds, wall)) keep_earliest(path, wall, impact);
        }
    } else {
        const orr_aabb aabb = aabb_between(path->from, pos_add(path->from, path->move), path->pair.touch_distance);
        const orr_piece *piece;
        for (uint32_t cursor = 0; (piece = orr_next_piece(geometry, aabb, &cursor)) != NULL;) {
            if (!orr_shapes_collide(world, path->pair.circle, 0, path->pair.other, piece->shape)) continue;
            keep_earliest(path, (uint32_t)(piece - geometry->pieces), impact);
        }
    }
    return impact->time <= 0.0f;
}

/// Seen from a body that turns, the circle's path is curved. It is swept in chords so short that a circle which leaves
/// the surface at the start of one cannot be far into it by the end.
static bool sweep_chords(sweep *path, uint32_t feature, orr_toi_event *impact) {
    const orr_step *step = path->step;
    const uint32_t circle = path->pair.circle;
    const uint32_t other = path->pair.other;
    const float now = path->now;
    const float spin = fabsf(step->velocity[other].spin);
    const float speed = vec_length(vec_sub(step->velocity[circle].vel, step->velocity[other].vel));
    const float lever = (float)pos_length(pos_sub(path->from, path->other.geometry->mass_data->centre));
    const float bend = 0.5f * spin * (2.0f * speed + spin * lever) * now * now;
    const int chords = 1 + (int)minf(sqrtf(bend / minf(ORR_SLOP, 0.25f * path->pair.size)), CHORDS_MAX - 1);
    for (int left = chords - 1; left >= 0; left--) {
        path->end = now * (float)left / (float)chords;
        const orr_shape_proxy at_end = orr_proxy_at(step, other, path->end);
        const orr_pos to = orr_to_local(&at_end, orr_pos_at(step, circle, path->end));
        path->move = pos_sub(to, path->from);
        if (sweep_path(path, feature, impact)) return true;
        path->now = path->end;
        path->from = to;
    }
    return false;
}

bool orr_circle_time_of_impact(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature, float now,
                               orr_toi_event *impact) {
    assert(a < b);
    sweep path = {.step = step, .pair = orr_make_circle_pair(step->world, a, b), .a = a, .b = b, .now = now};
    const uint32_t circle = path.pair.circle;
    const uint32_t other = path.pair.other;
    path.other = orr_proxy_at(step, other, now);
    path.from = orr_to_local(&path.other, orr_pos_at(step, circle, now));
    if (path.other.geometry != &orr_point_geometry && step->velocity[other].spin != 0.0f)
        return sweep_chords(&path, feature, impact);
    const orr_pos vel = pos_sub(pos_of(step->velocity[circle].vel), pos_of(step->velocity[other].vel));
    path.move = pos_inv_rotate(pos_scale(vel, (double)-now), path.other.rot);
    return sweep_path(&path, feature, impact);
}
