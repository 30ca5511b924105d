/// Everything that links and grabs do in a tick. There are four solvers:
/// - joints, by a direct solve of each assembly (joint_set.h);
/// - rods and ropes between centres of mass that are in no such assembly, by a direct solve along each chain;
/// - springs and grabs, by one impulse in each substep;
/// - area constraints, for closed rings of links.
#ifndef ORRERY_JOINTS_JOINTS_H
#define ORRERY_JOINTS_JOINTS_H

#include "ccd/ccd.h"
#include "joints/joint_set.h"
#include "joints/rod_nets.h"

/// A spring, tuned for this tick. With an `implicit_factor` of 1 it pulls from where its bodies will be after the
/// substep.
typedef struct orr_spring {
    uint32_t link;
    float stiffness, damping, implicit_factor;
} orr_spring;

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

/// Sums over a set of bodies that rods connect, about `origin`.
typedef struct orr_rod_moments {
    orr_pos origin, moment, momentum;
    double mass, inertia, angular_momentum, energy;
    double twist; ///< The angular impulse that the rods gave in this substep.
    double spin, added_spin;
    double kept; ///< The share of its motion, apart from that as a rigid body, that the set keeps.
} orr_rod_moments;

/// A set of bodies that rods connect, and the energy that the rods have added to it in one substep.
typedef struct orr_rod_component {
    double work, stored, change;
    orr_rod_moments moments;
    float excess;
    bool is_grounded; ///< Whether a rod ties it to an anchor, or to a body that is not dynamic.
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
    orr_joint_set joints;
    orr_joint_set pressed;   ///< The assemblies that are solved with their contacts in this tick.
    orr_indices assembly_of; ///< By slot, one more than the index of a movable body's assembly; 0 if none, or a mesh.
    orr_indices gears;       ///< The indices of the gears in `joints`.
    orr_indices idle_hinges; ///< The hinges that only kinematic bodies turn, which must still count their turns.
    bool any_touched;        ///< Whether some assembly had a contact in the last attempt at a tick.
    ORR_ARRAY(orr_area_constraint) area_constraints;
    ORR_ARRAY(uint32_t) ring_bodies; ///< The slots around each area constraint.
    ORR_ARRAY(float) next_force;     ///< By index of link, the mean force so far in this tick of each spring.
    bool has_breakable_links;
};

/// These give where a link that has a `joint_place` is kept.
static inline orr_joint_lanes *orr_lanes_of(const orr_link_cache *link_cache, const orr_link *link) {
    return &link_cache->joints.joints.at[(link->joint_place - 1) / 8];
}
static inline uint32_t orr_lane_of(const orr_link *link) {
    return (link->joint_place - 1) % 8;
}

/// Returns the assembly of a body, or NULL.
static inline orr_assembly *orr_assembly_of(const orr_link_cache *link_cache, uint32_t slot) {
    const uint32_t number = slot < link_cache->assembly_of.count ? link_cache->assembly_of.at[slot] : 0;
    return number != 0 ? &link_cache->joints.assemblies.at[number - 1] : NULL;
}

static inline orr_assembly *orr_assembly_of_link(const orr_link_cache *link_cache, const orr_link *link) {
    orr_assembly *assembly = orr_assembly_of(link_cache, link->a);
    return assembly ? assembly : orr_assembly_of(link_cache, link->b);
}

/// Returns a link's memory, wherever it is kept.
static inline orr_link_memory orr_memory_of(const orr_world *world, const orr_link *link) {
    orr_link_memory now = link->memory;
    if (link->place != 0) {
        now.tension = world->link_cache->rods.rows.at[link->place / 8].tension[link->place % 8];
        now.force = world->link_cache->rods.rows.at[link->place / 8].force[link->place % 8];
    } else if (link->joint_place != 0) {
        const orr_joint_lanes *joint = orr_lanes_of(world->link_cache, link);
        for (int row = 0; row < ORR_JOINT_ROWS; row++) now.loads[row] = joint->load[row][orr_lane_of(link)];
        now.force = joint->force[orr_lane_of(link)];
        now.turn = joint->turn[orr_lane_of(link)];
    }
    return now;
}

/// Moves a link's memory back from the solver that keeps it. The link cache must then be rebuilt.
static inline void orr_recall_link(const orr_world *world, orr_link *link) {
    link->memory = orr_memory_of(world, link);
    link->place = link->joint_place = 0;
}

// ---- When links or their bodies have changed

/// Rebuilds the link cache. In the world it writes BODY_LINKED, the excluded pairs and each link's `place`.
orr_pass_result orr_update_active_links(orr_world *world, orr_link_cache *link_cache);

/// These are the parts of orr_update_active_links. @return False, having requested capacity, if there is none.
bool orr_build_rod_chains(orr_world *world, orr_link_cache *link_cache);
bool orr_find_area_constraints(orr_world *world, orr_link_cache *link_cache);

/// Recalls every link, and empties the rod chains and the joint sets.
void orr_recall_links(orr_world *world);

/// Finds what tells whether an assembly of `joints` is to be solved with its contacts, and lists its bodies.
void orr_weigh_assembly(const orr_world *world, orr_link_cache *link_cache, orr_assembly *assembly);

/// Returns whether a link can press a body of that mass into what it touches, by a motor or with another body.
bool orr_link_presses(const orr_world *world, const orr_link *link, float lightest);

/// Writes a joint's settings to its lane again. What acts on its rows must not have changed.
void orr_reload_joint(const orr_world *world, orr_link_cache *link_cache, const orr_link *link);

// ---- Before the substeps

void orr_prepare_rods(orr_step *step, orr_link_cache *link_cache);
void orr_prepare_springs(orr_step *step, orr_link_cache *link_cache);
orr_pass_result orr_prepare_joints(orr_step *step, orr_link_cache *link_cache);

/// These are parts of orr_prepare_joints. The first fills the pressed set, and returns false if there is no capacity.
bool orr_press_joints(orr_step *step, orr_link_cache *link_cache);
void orr_run_joints(orr_step *step, const orr_joint_set *set, int pass);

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

/// Takes back the speed that gave the rods more energy than they had stored, and gives back the angular momentum that
/// they took from a free set of bodies. It runs after the bodies have moved.
void orr_remove_excess_rod_energy(orr_step *step, const orr_ccd *ccd, orr_link_cache *link_cache);
void orr_restore_rod_spin(orr_step *step, orr_rods *rods);

/// Solves the joints again with no aim but to stop their errors changing, after the bodies have moved.
void orr_relax_joints(orr_step *step, orr_link_cache *link_cache);

/// Follows the contact solver's ORR_SOLVE or ORR_RELAX, if the pressed set has packs.
void orr_solve_pressed_joints(orr_step *step, orr_link_cache *link_cache, bool relaxing);

// ---- After the substeps

/// Returns the mean force in an active link over this tick.
float orr_next_force(const orr_step *step, const orr_link_cache *link_cache, const orr_link *link);
float orr_next_joint_force(const orr_step *step, const orr_link_cache *link_cache, const orr_link *link);

/// These store each link's force, and its impulses for the next tick's warm start.
void orr_commit_rods(orr_step *step, orr_link_cache *link_cache);
void orr_commit_springs(orr_world *world, const orr_link_cache *link_cache);
void orr_commit_joints(orr_world *world, orr_step *step, orr_link_cache *link_cache);

#endif
