/// Quick tests that spare most pairs a sweep. Like the sweep, they depend on the state alone. A file that includes this
/// must define ORR_WIDE_SCALAR.
#ifndef ORRERY_CCD_TOI_FILTER_H
#define ORRERY_CCD_TOI_FILTER_H

#include "kernel/ccd_limits.h"
#include "world/substep.h"

/// Returns whether two circles, or a circle and the outer circle of a body, stay apart or are moving apart.
static inline bool orr_circles_cannot_hit(const orr_step *step, uint32_t a, uint32_t b, float now) {
    const orr_world *world = step->world;
    if (a == 0) return false;
    const orr_pos vel = pos_sub(pos_of(step->velocity[b].vel), pos_of(step->velocity[a].vel));
    const orr_pos apart = pos_sub(orr_pos_at(step, b, now), orr_pos_at(step, a, now));
    const double closing = -pos_dot(apart, vel);
    const double touch_distance = (double)(orr_outer_radius(world, a) + orr_outer_radius(world, b)) + 1.1e-3;
    if (closing < 0.0 && !((world->state.flags[a] | world->state.flags[b]) & BODY_NON_CIRCULAR)) return true;
    return pos_dot(apart, apart) + 2.0 * maxd(closing, 0.0) * (double)now > touch_distance * touch_distance;
}

/// Returns whether two dynamic bodies of a crowd are too slow for an impact.
static inline bool orr_is_too_slow(const orr_step *step, uint32_t a, uint32_t b) {
    const orr_extent *extent = step->world->derived.extent;
    const float slowest = slowest_impact((wide_record){0.0f, extent[a].size, extent[a].sweeping_radius, 0.0f},
                                         (wide_record){0.0f, extent[b].size, extent[b].sweeping_radius, 0.0f},
                                         step->velocity[a].spin, step->velocity[b].spin, step->solver.inv_h);
    const orr_vec2 vel = vec_sub(step->velocity[b].vel, step->velocity[a].vel);
    return slowest > 0.0f && vec_dot(vel, vel) <= slowest * slowest;
}

/// Returns whether a circle about the guest's path stays out of the host's AABB in the host's own frame. `apart` is
/// from the host's centre of mass to the middle of that path.
static inline bool orr_misses_host(const orr_step *step, uint32_t host, orr_vec2 apart, float radius, float now) {
    const orr_world *world = step->world;
    const orr_geometry *geometry = world->state.geometry[host];
    const orr_vec2 rot = world->derived.pose[host].rot;
    const float half_turn = 0.5f * step->velocity[host].spin * now;
    const float angle = step->velocity[host].delta_angle + half_turn;
    const orr_vec2 start = {vec_dot(rot, apart), vec_cross(rot, apart)};
    const orr_vec2 local =
        vec_add(vec_sub(start, vec_scale(vec_perp(start), angle)), vec_of(geometry->mass_data->centre));
    const float distance = fabsf(apart.x) + fabsf(apart.y);
    const float range = radius + distance * (fabsf(half_turn) + 0.5f * angle * angle + 1e-6f);
    return !aabb_overlaps(geometry->nodes->aabb, (orr_aabb){local.x, local.y, -local.x, -local.y} - range);
}

static inline bool orr_shapes_cannot_hit(const orr_step *step, uint32_t a, uint32_t b, float now) {
    const orr_world *world = step->world;
    if (a == 0) return false;
    const uint32_t either = world->state.flags[a] | world->state.flags[b];
    const bool is_dull_crowd = !(either & (BODY_NON_DYNAMIC | BODY_LIVELY)) && orr_in_crowd(step, a, b);
    if (is_dull_crowd && orr_is_too_slow(step, a, b)) return true;

    const float radii[] = {orr_outer_radius(world, a), orr_outer_radius(world, b)};
    const orr_vec2 move = vec_scale(vec_sub(step->velocity[b].vel, step->velocity[a].vel), -now);
    const orr_vec2 origins = vec_add(vec_of(pos_sub(world->state.pos[b], world->state.pos[a])),
                                     vec_sub(step->delta[b].delta_pos, step->delta[a].delta_pos));
    const orr_vec2 end = vec_add(origins, vec_sub(world->derived.pose[b].centre, world->derived.pose[a].centre));
    const float back = clampf(vec_dot(end, move) / maxf(vec_dot(move, move), 1e-20f), 0.0f, 1.0f);
    const orr_vec2 nearest = vec_sub(end, vec_scale(move, back));
    const float depth =
        is_dull_crowd ? ccd_limits(minf(world->derived.extent[a].size, world->derived.extent[b].size), false).depth
                      : 0.0f;
    const float touch_distance = (radii[0] + radii[1]) * 1.00001f + ORR_SLOP - depth;
    if (vec_dot(nearest, nearest) > touch_distance * touch_distance) return true;

    const bool b_is_host = radii[1] > radii[0];
    const uint32_t host = b_is_host ? b : a;
    if (!(world->state.flags[host] & BODY_NON_CIRCULAR)) return false;
    const orr_vec2 middle = vec_scale(vec_sub(end, vec_scale(move, 0.5f)), b_is_host ? -1.0f : 1.0f);
    return orr_misses_host(step, host, middle, radii[!b_is_host] + 0.5f * vec_length(move) + ORR_SLOP - depth, now);
}

#endif
