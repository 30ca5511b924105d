/// Two bodies, seen as a circle and the other body. If neither is a circle, a dynamic one is represented by its core
/// circle at half the radius.
#ifndef ORRERY_NARROW_PHASE_CIRCLE_PAIR_H
#define ORRERY_NARROW_PHASE_CIRCLE_PAIR_H

#include "world/substep.h"

typedef struct orr_circle_pair {
    uint32_t circle, other;
    uint32_t non_dynamic; ///< The slot that is not dynamic, or ORR_BOTH_DYNAMIC.
    float sign;           ///< It is 1 if the circle is b, or -1: it turns a normal out of `other` into one from a to b.
    float radius;         ///< The circle's radius.
    float touch_distance; ///< The distance from the circle's centre to the other's geometry when they touch.
    float size;           ///< The radius that depth and speed are compared with.
} orr_circle_pair;

#define ORR_BOTH_DYNAMIC UINT32_MAX

static inline orr_circle_pair orr_make_circle_pair(const orr_world *world, uint32_t a, uint32_t b) {
    const float margin = 1e-3f; // A point must stay clear of a line to know which side it is on.
    const bool one_is_non_circular = a != 0 && ((world->state.flags[a] ^ world->state.flags[b]) & BODY_NON_CIRCULAR);
    const bool circle_is_b =
        one_is_non_circular ? (world->state.flags[a] & BODY_NON_CIRCULAR) != 0 : orr_is_dynamic(world, b);
    orr_circle_pair pair = {
        .circle = circle_is_b ? b : a, .other = circle_is_b ? a : b, .sign = circle_is_b ? 1.0f : -1.0f};
    pair.non_dynamic = !orr_is_dynamic(world, a) ? a : !orr_is_dynamic(world, b) ? b : ORR_BOTH_DYNAMIC;
    pair.size = pair.radius =
        orr_inner_radius(world, pair.circle) * (world->state.flags[pair.circle] & BODY_NON_CIRCULAR ? 0.5f : 1.0f);
    pair.touch_distance = pair.radius + world->derived.solver_mass[pair.other].radius;
    if (a != 0 && pair.touch_distance < margin) pair.size = pair.touch_distance = margin;
    if (orr_is_dynamic(world, pair.other)) pair.size = minf(pair.size, orr_inner_radius(world, pair.other));
    return pair;
}

static inline orr_pos orr_circle_centre_at(const orr_step *step, const orr_circle_pair *pair, float time) {
    if (!(step->world->state.flags[pair->circle] & BODY_NON_CIRCULAR)) return orr_pos_at(step, pair->circle, time);
    const orr_shape_proxy proxy = orr_proxy_at(step, pair->circle, time);
    return orr_to_world(&proxy, proxy.geometry->mass_data->core);
}

/// Returns the point where the circle touches, from each centre of mass, for a normal from a to b.
static inline orr_arms orr_arms_at(const orr_step *step, const orr_circle_pair *pair, orr_vec2 normal, float time) {
    const orr_world *world = step->world;
    const orr_vec2 inward = vec_scale(normal, -pair->sign);
    orr_vec2 on_circle = vec_scale(inward, pair->radius);
    orr_vec2 on_other = vec_scale(inward, -world->derived.solver_mass[pair->other].radius);
    if ((world->state.flags[pair->circle] | world->state.flags[pair->other]) & BODY_NON_CIRCULAR) {
        const orr_pos point = pos_add(orr_circle_centre_at(step, pair, time), pos_of(on_circle));
        if (world->state.flags[pair->circle] & BODY_NON_CIRCULAR)
            on_circle = vec_of(pos_sub(point, orr_centre_at(step, pair->circle, time)));
        if (world->state.flags[pair->other] & BODY_NON_CIRCULAR)
            on_other = vec_of(pos_sub(point, orr_centre_at(step, pair->other, time)));
    }
    return pair->sign > 0.0f ? (orr_arms){on_other, on_circle} : (orr_arms){on_circle, on_other};
}

#endif
