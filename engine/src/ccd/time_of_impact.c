#include "ccd/time_of_impact.h"

#define FIRM_SHARE 0.1f ///< An approach by this much of the radius in a substep is an impact, even with no bounce,
#define FIRM_MAX 0.01f  ///< and so is one by this many metres.

orr_blow orr_judge_blow(const orr_world *world, const orr_pairing *pair, const orr_impact *impact) {
    const uint32_t a = impact->a;
    const uint32_t b = impact->b;
    const float h = world->solver.h;
    orr_blow blow = {orr_arms_at(world, pair, impact->normal, impact->time), orr_mix_surfaces(world, a, b), 0, 0, 0};
    blow.approach = -vec_dot(orr_relative_vel(world, a, b, blow.arms), impact->normal);

    // A substep's path is the chord of a parabola, and has the parabola's velocity halfway through.
    const float gain = -vec_dot(vec_sub(world->drive[b].accel, world->drive[a].accel), impact->normal);
    blow.speed = blow.approach + gain * (impact->time + h / 2);

    // What the solver has added in this substep, as when it pushes overlap apart, is not given back as a bounce.
    const orr_vec2 added_a = vec_sub(world->velocity[a].vel, world->shift[a].settled);
    const orr_vec2 added_b = vec_sub(world->velocity[b].vel, world->shift[b].settled);
    const float settled = blow.approach + vec_dot(vec_sub(added_b, added_a), impact->normal);
    const float elastic = minf(blow.speed, 1.05f * settled + 1.5f * fabsf(gain) * h);
    if (elastic > world->solver.bounce_threshold) blow.rebound = blow.surface.restitution * elastic;
    return blow;
}

/// The path of the ball over the rest of the substep, as the other body sees it.
typedef struct sweep {
    const orr_world *world;
    orr_pairing pair;
    uint32_t a, b;
    float now;
    orr_figure other;
    orr_pos from, move;
} sweep;

static bool cast_at_wall(const sweep *path, uint32_t wall, double reach, orr_meeting *meeting) {
    const double gap = orr_height_over_wall(&path->world->tally.settings.bounds, wall, path->from) - reach;
    const double fall = -pos_dot(path->move, orr_wall_normal(wall));
    if (fall <= 0.0 || gap > fall) return false;
    *meeting = (orr_meeting){mind(gap, 0.0) + reach, maxd(gap, 0.0) / fall, orr_wall_normal(wall), -1};
    return true;
}

/// Finds when the ball gets `depth` into one feature.
static bool find_meeting(const sweep *path, uint32_t feature, float depth, orr_impact *impact) {
    const double reach = (double)path->pair.reach - (double)depth;
    const orr_outline *outline = path->other.outline;
    orr_meeting meeting;
    if (path->a == 0) {
        if (!cast_at_wall(path, feature, reach, &meeting)) return false;
    } else if (outline == &orr_point_outline) {
        if (!orr_cast_round(path->from, path->move, reach, &meeting)) return false;
    } else {
        if (!orr_cast(outline, &outline->parts[feature], path->from, path->move, reach, &meeting)) return false;
        orr_smooth_seam(outline, &outline->parts[feature], path->move, reach, &meeting);
    }
    const orr_world *world = path->world;
    const float time = path->now * (1.0f - (float)meeting.fraction);
    const bool turns = outline != &orr_point_outline && world->velocity[path->pair.other].spin != 0.0f;
    const orr_turn turn = turns ? orr_turn_by(orr_angle_at(world, path->pair.other, time)) : path->other.turn;
    const orr_vec2 normal = vec_scale(vec_of(pos_turn(meeting.normal, turn)), path->pair.sign);
    *impact = (orr_impact){.time = time, .a = path->a, .b = path->b, .feature = feature, .normal = normal};
    if (!orr_has_one_way(world, path->a, path->b)) return true;
    const bool deep = (double)path->pair.reach - meeting.distance > (double)orr_one_way_depth(&path->pair);
    return !deep && !orr_passes_one_way(world, path->a, path->b, normal);
}

/// A bounce or a firm blow is an impact at the surface. A gentler meeting is left to the soft solver; but the ground,
/// or a much heavier body, is never let past the ball's core.
static bool sweep_feature(const sweep *path, uint32_t feature, orr_impact *impact) {
    if (!find_meeting(path, feature, 0.0f, impact)) return false;
    const orr_world *world = path->world;
    const orr_pairing *pair = &path->pair;
    const orr_blow blow = orr_judge_blow(world, pair, impact);
    const orr_vec2 ball_vel = world->velocity[pair->ball].vel;
    const orr_vec2 other_vel = world->velocity[pair->other].vel;
    const float noise =
        1e-4f + 1e-6f * (fabsf(ball_vel.x) + fabsf(ball_vel.y) + fabsf(other_vel.x) + fabsf(other_vel.y));
    if (blow.approach <= noise) return false;

    if (world->flags[pair->ball] & BODY_SHAPED) return true; // The solver has let its core reach the ground.
    const bool grounded = pair->ground != ORR_NO_GROUND;
    const bool skims =
        grounded && vec_length(vec_sub(ball_vel, other_vel)) * world->solver.h > orr_fast_move(pair->size);
    // Bodies that already overlap have a contact to part them, and so it takes more. Nor is it firm if the solver has
    // slowed them to arrive just as the substep ends.
    const float firm_move =
        impact->time == path->now ? orr_fast_move(pair->size) : minf(FIRM_SHARE * pair->size, FIRM_MAX);
    const bool firm = blow.approach * world->solver.h > firm_move && blow.approach * -impact->time > 1e-4f;
    if (blow.rebound > 0.0f || firm || skims) return true;

    const float heavy = minf(world->bulk[path->a].inv_mass, world->bulk[path->b].inv_mass);
    const float light = maxf(world->bulk[path->a].inv_mass, world->bulk[path->b].inv_mass);
    const float depth = light > ORR_CRUSHING * heavy ? orr_core_depth(pair->size) : ORR_UNEQUAL_SHARE * pair->size;
    return light > ORR_UNEQUAL * heavy && find_meeting(path, feature, depth, impact) &&
           orr_judge_blow(world, pair, impact).approach > noise;
}

static void keep_earliest(const sweep *path, uint32_t feature, orr_impact *earliest) {
    orr_impact impact;
    if (sweep_feature(path, feature, &impact) && impact.time < earliest->time) *earliest = impact;
}

bool orr_sweep(const orr_world *world, uint32_t a, uint32_t b, uint32_t feature, float now, orr_impact *impact) {
    sweep path = {.world = world, .pair = orr_pair_up(world, a, b), .a = a, .b = b, .now = now};
    const uint32_t ball = path.pair.ball;
    const uint32_t other = path.pair.other;
    path.other = orr_figure_at(world, other, now);

    path.from = orr_to_local(&path.other, orr_ball_at(world, &path.pair, now));
    if ((world->flags[ball] & BODY_SHAPED) ||
        (path.other.outline != &orr_point_outline && world->velocity[other].spin != 0.0f)) {
        const orr_figure end = orr_figure_at(world, other, 0.0f);
        path.move = pos_sub(orr_to_local(&end, orr_ball_at(world, &path.pair, 0.0f)), path.from);
    } else {
        const orr_pos vel = pos_sub(pos_of(world->velocity[ball].vel), pos_of(world->velocity[other].vel));
        path.move = pos_unturn(pos_scale(vel, (double)-now), path.other.turn);
    }
    if (feature != ORR_ANY_FEATURE) return sweep_feature(&path, feature, impact);
    if (a != 0 && path.other.outline == &orr_point_outline) return sweep_feature(&path, 0, impact);

    impact->time = INFINITY;
    if (a == 0) {
        for (uint32_t wall = 0; wall < ORR_WALL_COUNT; wall++) {
            if (orr_has_wall(&world->tally.settings.bounds, wall)) keep_earliest(&path, wall, impact);
        }
    } else {
        const orr_box box = box_between(path.from, pos_add(path.from, path.move), path.pair.reach);
        const orr_part *part;
        for (uint32_t cursor = 0; (part = orr_next_part(path.other.outline, box, &cursor)) != NULL;) {
            keep_earliest(&path, (uint32_t)(part - path.other.outline->parts), impact);
        }
    }
    return impact->time <= 0.0f;
}
