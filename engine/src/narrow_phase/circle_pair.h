/// A circle and a body that it is measured against exactly, in each substep: another circle, or anything that is not
/// dynamic.
#ifndef ORRERY_NARROW_PHASE_CIRCLE_PAIR_H
#define ORRERY_NARROW_PHASE_CIRCLE_PAIR_H

#include "world/substep.h"

typedef struct orr_circle_pair {
    uint32_t circle, other; ///< The circle is dynamic.
    float sign;           ///< It is 1 if the circle is b, or -1: it turns a normal out of `other` into one from a to b.
    float radius;         ///< The circle's radius.
    float touch_distance; ///< The distance from the circle's centre to the other's piece, less its radius, when they
                          ///< touch.
    float size;           ///< The radius that depth and speed are compared with.
} orr_circle_pair;

/// Returns whether no dynamic body of a pair is other than a circle or a particle.
static inline bool orr_has_only_circles(const orr_world *world, uint32_t a, uint32_t b) {
    const uint32_t kind = BODY_NON_CIRCULAR | BODY_NON_DYNAMIC;
    return (world->state.flags[a] & kind) != BODY_NON_CIRCULAR && (world->state.flags[b] & kind) != BODY_NON_CIRCULAR;
}

/// Returns whether a pair is a circle pair in this tick. Two dull circles of a crowd are not.
static inline bool orr_is_circle_pair(const orr_step *step, uint32_t a, uint32_t b) {
    const uint32_t either = step->world->state.flags[a] | step->world->state.flags[b];
    if (either & (BODY_NON_CIRCULAR | BODY_NON_DYNAMIC)) return orr_has_only_circles(step->world, a, b);
    return !step->has_crowds || (either & (BODY_LIVELY | BODY_ONE_WAY_OR_CONVEYOR)) || !orr_in_crowd(step, a, b);
}

static inline orr_circle_pair orr_make_circle_pair(const orr_world *world, uint32_t a, uint32_t b) {
    const float margin = 1e-3f; // A point must stay clear of a line to know which side it is on.
    const bool circle_is_b = orr_is_dynamic(world, b);
    orr_circle_pair pair = {
        .circle = circle_is_b ? b : a, .other = circle_is_b ? a : b, .sign = circle_is_b ? 1.0f : -1.0f};
    const float other_radius = world->derived.solver_mass[pair.other].radius;
    pair.size = pair.radius = world->derived.solver_mass[pair.circle].radius;
    pair.touch_distance = pair.radius + other_radius;
    if (a != 0 && pair.touch_distance < margin) pair.size = pair.touch_distance = margin;
    if (orr_is_dynamic(world, pair.other)) pair.size = minf(pair.size, other_radius);
    return pair;
}

/// Returns the point where the circle touches, from each centre of mass, for a normal from a to b.
static inline orr_arms orr_arms_at(const orr_step *step, const orr_circle_pair *pair, orr_vec2 normal, float time) {
    const orr_world *world = step->world;
    const orr_vec2 inward = vec_scale(normal, -pair->sign);
    const orr_vec2 on_circle = vec_scale(inward, pair->radius);
    orr_vec2 on_other = vec_scale(inward, -world->derived.solver_mass[pair->other].radius);
    if (world->state.flags[pair->other] & BODY_NON_CIRCULAR) {
        const orr_pos point = pos_add(orr_pos_at(step, pair->circle, time), pos_of(on_circle));
        on_other = vec_of(pos_sub(point, orr_centre_at(step, pair->other, time)));
    }
    return pair->sign > 0.0f ? (orr_arms){on_other, on_circle} : (orr_arms){on_circle, on_other};
}

/// Checks a touch of the circle at `time` against seams and one-way shapes. `output` is in the frame of the other body,
/// and may be moved from a vertex to an edge. `closes` tells that the circle is not at rest on it.
/// @return False if there is no such touch.
bool orr_admit_circle(const orr_step *step, const orr_circle_pair *pair, uint32_t feature, float time, bool closes,
                      orr_cast_output *output);

#endif
