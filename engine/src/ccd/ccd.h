/// Continuous collision detection (CCD). In a substep every body moves in a straight line. Afterwards, the lines are
/// searched for times of impact (TOI), and each impact is resolved exactly, in order of time. Times run from -h, when
/// the substep began, to 0.
#ifndef ORRERY_CCD_CCD_H
#define ORRERY_CCD_CCD_H

#include "solver/solver.h"

/// A tick whose impacts take more work than this, which is ten seconds or more, is dropped. A body that is in the way
/// of a search counts 1, and ORR_SWEEP_WORK for each pair of pieces that is swept beyond the first. An impact that is
/// taken from the queue counts 16, or 4,096 more if shapes take it. All these depend on the state alone.
#define ORR_IMPACT_WORK_MAX (1u << 30)
#define ORR_SWEEP_WORK 32u

/// A predicted impact of two bodies within a substep.
typedef struct orr_toi_event {
    float time;
    uint32_t a, b, feature;
    uint32_t stamp_a, stamp_b; ///< The event is void once either body's stamp has changed.
    orr_vec2 normal;
    bool at_core; ///< See core_impact.c.
} orr_toi_event;

/// An impact that took place.
typedef struct orr_toi_hit {
    uint32_t a, b, feature;
    bool bounced;
    orr_pos point;
    orr_vec2 normal;
    float speed, impulse;
    bool lacks_contact; ///< Whether it did not bounce and the solver had no contact for it.
} orr_toi_hit;

/// How a body is held after too many impacts. In a substep it only ever goes down this list.
typedef enum orr_freezing {
    ORR_FREE,
    ORR_FROZEN, ///< It stands still.
    ORR_RIDING, ///< It moves with a kinematic body, which would otherwise pass through it.
    ORR_PINNED, ///< It stands still against a body that does not move.
} orr_freezing;

/// A body that has been hit or has left its predicted line. It sweeps its own path for the rest of the tick, as a
/// bullet does in Box2D.
typedef struct orr_fast_body {
    uint32_t slot, stamp;
    uint32_t impact_count; ///< This member and all that follow cover the current substep only.
    float strayed;         ///< How far impacts have turned it from the path that it last searched.
    orr_freezing frozen;
    bool supported, inelastic;
    uint32_t carrier; ///< The kinematic body that it rides.
    uint32_t cluster; ///< The index of the fast body that this one is frozen against, or its own: a union-find.
    orr_velocity held;
    orr_vec2 support_normal, support_vel;
    double cluster_mass;
    orr_pos cluster_momentum;
    bool lies_flat, flat_support; ///< Whether it was frozen face to face with a body, and met its support so.
    float support_spin, support_friction;
    double cluster_inertia, cluster_angular_momentum; ///< These are of the bodies that lie flat.
} orr_fast_body;

/// A point at which an impact bent a body's path. Sensors use it to follow the path.
typedef struct orr_waypoint {
    uint32_t slot;
    float when; ///< The fraction of the tick, 0 to 1.
    orr_vec2 delta_pos;
} orr_waypoint;

struct orr_ccd {
    ORR_ARRAY(orr_toi_event) queue; ///< A binary heap of the impacts to come in this substep.
    ORR_ARRAY(orr_fast_body) fast_bodies;
    ORR_ARRAY(orr_toi_hit) hits; ///< The impacts of this tick, in order of time.
    orr_keys hit_order;          ///< Their indices, in the low halves, in the order of contacts.
    ORR_ARRAY(orr_waypoint) waypoints;
    orr_aabb interior;                    ///< An AABB that is clear of the walls.
    uint64_t work;                        ///< The work of this attempt at the tick. See ORR_IMPACT_WORK_MAX.
    uint64_t work_of_part[ORR_PARTS_MAX]; ///< The work of each part of a parallel search.
    uint32_t sleeper;                     ///< After ORR_PASS_HIT_SLEEPER, the sleeping body that was hit.
    orr_aabb wake_aabb;                   ///< The region that the impact may carry that body through.
};

/// Returns the fast body in a slot, or NULL.
static inline orr_fast_body *orr_fast_body_of(const orr_step *step, const orr_ccd *ccd, uint32_t slot) {
    return step->fast_index[slot] != 0 ? &ccd->fast_bodies.at[step->fast_index[slot] - 1] : NULL;
}

/// This is valid after orr_add_impact_contacts.
static inline const orr_toi_hit *orr_hit_in_order(const orr_ccd *ccd, uint32_t index) {
    return &ccd->hits.at[(uint32_t)ccd->hit_order.at[index]];
}

/// Finds and resolves the impacts of this substep. `off_course` lists the bodies that may have left their predicted
/// lines. In the world, it only enlarges the AABBs of the fast bodies.
orr_pass_result orr_solve_impacts(orr_world *world, orr_step *step, const orr_constraint_graph *graph, orr_ccd *ccd,
                                  orr_slot_list off_course);

/// Gives the bodies that were frozen in this substep their velocities back. See inelastic_collapse.c.
void orr_release_frozen(orr_step *step, orr_ccd *ccd);

/// Marks as touching the step's contacts that had an impact with no bounce. ORR_STORE must have run.
void orr_mark_impact_contacts(orr_step *step, orr_ccd *ccd);

/// Adds a contact for each such impact that had none, and orders the hits.
orr_pass_result orr_add_impact_contacts(orr_step *step, orr_ccd *ccd);

/// Ends an attempt at a tick, whatever its result.
void orr_clear_fast_bodies(orr_step *step, orr_ccd *ccd);

#endif
