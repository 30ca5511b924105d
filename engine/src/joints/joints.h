/// Everything that links and grabs do in a tick. There are four solvers:
/// - joints (hinge, weld, slider, wheel, and rods or ropes off a centre of mass), by sequential impulses;
/// - rods and ropes between centres of mass, by a direct solve along each chain;
/// - springs and grabs, by one impulse in each substep;
/// - area constraints, for closed rings of links.
#ifndef ORRERY_JOINTS_JOINTS_H
#define ORRERY_JOINTS_JOINTS_H

#include "ccd/ccd.h"
#include "joints/rod_nets.h"
#include "world/link.h"

/// A spring, tuned for this tick. With an `implicit_factor` of 1 it pulls from where its bodies will be after the
/// substep.
typedef struct orr_spring {
    uint32_t link;
    float stiffness, damping, implicit_factor;
} orr_spring;

typedef enum orr_row_kind { ROW_EXACT, ROW_LIMIT, ROW_MOTOR, ROW_SPRING } orr_row_kind;

/// One row of a joint's Jacobian. Its speed is `linear` . (vb - va) + `lever_a` * spin of a + `lever_b` * spin of b.
typedef struct orr_joint_row {
    orr_row_kind kind;
    orr_pos linear;
    double lever_a, lever_b;
    double error;         ///< The position error, to be brought to 0. A limit only keeps it from falling below 0.
    double velocity_bias; ///< What the error gains in a second if the speed is 0. For a motor, it is minus the motor's
                          ///< speed.
    double softness;      ///< Compliance over h squared.
    double mass, lowest, highest;
} orr_joint_row;

typedef struct orr_joint {
    uint32_t link, row_count;
    orr_spring spring;
    orr_joint_row rows[ORR_JOINT_ROWS];
    double impulses[ORR_JOINT_ROWS];
} orr_joint;

/// A ring of `count` bodies from `first` in `ring_bodies`, and the area that it keeps.
typedef struct orr_area_constraint {
    uint32_t first, count;
    double area;
    uint32_t net; ///< The index of the rod net that keeps the area in this tick, or ORR_NO_INDEX.
} orr_area_constraint;

/// A chain of rods: `count` links from `first` in `chain_links`, starting at the body in slot `start`.
typedef struct orr_rod_chain {
    uint32_t first, count, start, colour;
    uint32_t place; ///< 8 * its pack + its lane.
    uint32_t next;  ///< The next chain of the same component, or ORR_NO_INDEX.
} orr_rod_chain;

/// A dynamic body that rods pull on. `vel` is its velocity before they are solved, and afterwards the change.
typedef struct orr_rod_node {
    uint32_t slot, component;
    orr_vec2 vel;
} orr_rod_node;

/// A set of bodies that rods connect, and the energy that the rods have added to it in one substep.
typedef struct orr_rod_component {
    double work, stored, change;
    float excess;
    uint32_t first_chain, chain_count, rod_count;
    uint32_t first_bearing, ring; ///< What would make it a rod net in this tick. Each is an index, or ORR_NO_INDEX.
} orr_rod_component;

/// The rods and ropes that join centres of mass, arranged in chains for the kernel.
typedef struct orr_rods {
    ORR_ARRAY(uint32_t) ends;        ///< The rods at each body, which are needed only while chains are built.
    ORR_ARRAY(uint32_t) chain_links; ///< The indices of the links along each chain.
    ORR_ARRAY(orr_rod_chain) chains;
    ORR_ARRAY(orr_chain_pack) chain_packs;
    ORR_ARRAY(orr_rod_row) rows;
    ORR_ARRAY(orr_rod_factor) factors;
    ORR_ARRAY(orr_rod_node) nodes;
    ORR_ARRAY(orr_rod_component) components;
    bool in_excess; ///< Whether some component has excess energy in this substep.
} orr_rods;

/// The links that have an awake body, sorted by solver. It is rebuilt when orr_awake_set.links_stale is set.
struct orr_link_cache {
    orr_rods rods;
    orr_rod_nets nets;
    ORR_ARRAY(orr_spring) springs;
    ORR_ARRAY(orr_joint) joints;
    ORR_ARRAY(orr_area_constraint) area_constraints;
    ORR_ARRAY(uint32_t) ring_bodies; ///< The slots around each area constraint.
    ORR_ARRAY(float) next_force;     ///< By index of link, the mean force so far in this tick of each spring and joint.
    bool has_breakable_links;
};

/// Returns a copy of a link with its tension and force up to date.
static inline orr_link orr_link_now(const orr_world *world, const orr_link *link) {
    orr_link now = *link;
    if (link->place == 0) return now;
    now.tension = world->link_cache->rods.rows.at[link->place / 8].tension[link->place % 8];
    now.force = world->link_cache->rods.rows.at[link->place / 8].force[link->place % 8];
    now.place = 0;
    return now;
}

// ---- When links or their bodies have changed

/// Rebuilds the link cache. In the world it writes BODY_LINKED, the excluded pairs and each link's `place`.
orr_pass_result orr_update_active_links(orr_world *world, orr_link_cache *link_cache);

/// These are the parts of orr_update_active_links. @return False, having requested capacity, if there is none.
bool orr_build_rod_chains(orr_world *world, orr_link_cache *link_cache);
bool orr_find_area_constraints(orr_world *world, orr_link_cache *link_cache);

/// Takes every rod out of its chain, and moves its tension and force back to its orr_link.
void orr_clear_rod_chains(orr_world *world);

// ---- Before the substeps

void orr_prepare_rods(orr_step *step, orr_link_cache *link_cache);
void orr_prepare_springs(orr_step *step, orr_link_cache *link_cache);
void orr_prepare_joints(const orr_step *step, orr_link_cache *link_cache);

// ---- In each substep

void orr_solve_springs(orr_step *step, orr_link_cache *link_cache);
void orr_solve_grabs(orr_step *step);
void orr_solve_joints(orr_step *step, orr_link_cache *link_cache);
void orr_solve_rods(orr_step *step, orr_link_cache *link_cache);
void orr_solve_area_constraints(orr_step *step, const orr_link_cache *link_cache);

/// Slows the wobble and the rolling of each ring that keeps an area. It runs before any impulse of the substep.
void orr_damp_rings(orr_step *step, const orr_link_cache *link_cache);

typedef struct orr_ring_size {
    double area, perimeter;
    double mobility; ///< The area that a unit of impulse along its gradient adds in a second.
} orr_ring_size;

orr_ring_size orr_measure_ring(orr_step *step, const orr_link_cache *link_cache, const orr_area_constraint *ring);

/// Takes back the speed that gave the rods more energy than they had stored. It runs after the bodies have moved.
void orr_remove_excess_rod_energy(orr_step *step, const orr_ccd *ccd, const orr_link_cache *link_cache);

/// Solves the joints again with no position bias, after the bodies have moved.
void orr_relax_joints(orr_step *step, orr_link_cache *link_cache);

// ---- After the substeps

/// Returns the mean force in an active link over this tick.
float orr_next_force(const orr_step *step, const orr_link_cache *link_cache, const orr_link *link);

/// These store each link's force, and its impulses for the next tick's warm start.
void orr_commit_rods(orr_step *step, orr_link_cache *link_cache);
void orr_commit_springs(orr_world *world, const orr_link_cache *link_cache);
void orr_commit_joints(orr_world *world, const orr_step *step, const orr_link_cache *link_cache);

#endif
