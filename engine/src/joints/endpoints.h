/// The points at which springs, grabs and joints hold their bodies. Box2D calls them anchors.
#ifndef ORRERY_JOINTS_ENDPOINTS_H
#define ORRERY_JOINTS_ENDPOINTS_H

#include "joints/joints.h"
#include "world/substep.h"

/// Returns the vector from a body's centre of mass to a local point, in the body's frame.
static inline orr_pos orr_local_arm(const orr_world *world, uint32_t slot, orr_vec2 local) {
    return world->state.flags[slot] & BODY_OFF_CENTRE ? pos_sub(pos_of(local), orr_mass_data_of(world, slot)->centre)
                                                      : pos_of(local);
}

/// Returns the vector from a body's centre of mass to a local point, as the body stands in the substep.
static inline orr_pos orr_arm_to(const orr_step *step, uint32_t slot, orr_vec2 local) {
    const orr_pos arm = orr_local_arm(step->world, slot, local);
    return arm.x == 0.0 && arm.y == 0.0 ? arm : pos_rotate(arm, orr_make_rot(orr_angle_at(step, slot, 0.0f)));
}

typedef struct orr_endpoints {
    orr_pos arm_a, arm_b;
    orr_pos span; ///< The vector from the point on a to the point on b.
} orr_endpoints;

static inline orr_endpoints orr_endpoints_of(const orr_step *step, const orr_link *link) {
    const orr_pos arm_a = orr_arm_to(step, link->a, link->def.at_a);
    const orr_pos arm_b = orr_arm_to(step, link->b, link->def.at_b);
    const orr_pos centres =
        pos_sub(pos_add(orr_centre_at(step, link->b, 0.0f), link->def.anchor), orr_centre_at(step, link->a, 0.0f));
    return (orr_endpoints){arm_a, arm_b, pos_add(centres, pos_sub(arm_b, arm_a))};
}

/// Returns the fractions of the error and of the speed that a spring takes away in each substep of `h`.
orr_spring orr_tune_spring(float frequency, float ratio, float h);

/// A spring for a unit of mass. Its impulse is -(stiffness * error / h + damping * speed after the substep).
typedef struct orr_spring_law {
    float stiffness, damping;
} orr_spring_law;

/// Returns the law that takes away those same fractions.
static inline orr_spring_law orr_ringing_law(float frequency, float ratio, float h) {
    const orr_spring spring = orr_tune_spring(frequency, ratio, h);
    const float kept = maxf(1.0f - spring.damping, 1e-5f);
    return (orr_spring_law){spring.stiffness / kept, spring.damping / kept};
}

#endif
