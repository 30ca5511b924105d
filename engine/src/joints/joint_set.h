/// A set of joints, made ready for the joint kernel in three steps. assemblies.c finds the joints that are solved at
/// once, joint_plans.c gives each such assembly a plan, and joint_packs.c deals those of one plan into packs.
#ifndef ORRERY_JOINTS_JOINT_SET_H
#define ORRERY_JOINTS_JOINT_SET_H

#include "world/link.h"
#include "world/step_context.h"

/// A link or a contact as the solver sees it. A gear or pulley is two members in a row, one for each side.
typedef struct orr_member {
    uint32_t source;  ///< The index of its link, or of its contact.
    uint32_t slot[2]; ///< Its second body moves against its first. A fixed point is on slot 0, and comes first.
    uint8_t geometry, roles[ORR_JOINT_ROWS];
    bool has_other_side, is_other_side;
    bool is_optional; ///< Whether it is a rod that the rod solver can take instead.
    bool is_in_mesh;  ///< Whether it is to be covered with chains.
    bool is_taken;    ///< Whether it is in an assembly.
    uint32_t next[2]; ///< The next end on the body of each. An end is 1 + 2 * member + side, and 0 ends a list.
    uint32_t node;    ///< Its index in its assembly's plan.
    uint32_t first_child, sibling; ///< Its place in the elimination tree, as one more than a node.
} orr_member;

/// Joints that are solved at once: all that dynamic bodies connect, or one chain of a mesh that is too dense for that.
typedef struct orr_assembly {
    uint32_t first, count; ///< A range of `order`.
    uint32_t plan;
    uint32_t colour; ///< Assemblies of one colour share no dynamic body.
    uint32_t place;  ///< 8 * its pack + its lane.
    bool is_woven;   ///< See orr_joint_pack.

    // See pressed_joints.c.
    float lightest;              ///< The least mass of its bodies.
    uint32_t first_slot;         ///< The lowest slot of its dynamic bodies.
    uint32_t presses;            ///< How many reasons it has to be solved together with its contacts.
    uint32_t contacts, supports; ///< How many contacts it has in this tick: in all, and with what is not dynamic.
    bool is_pressed;
} orr_assembly;

typedef struct orr_joint_set {
    ORR_ARRAY(orr_member) members;
    orr_indices order; ///< The members of each assembly, in the order of their nodes. Other sides are not listed.
    ORR_ARRAY(orr_assembly) assemblies;
    orr_indices plan_table; ///< A hash table of one more than the index of each plan.
    ORR_ARRAY(orr_joint_plan) plans;
    ORR_ARRAY(orr_joint_node) nodes;
    orr_indices later;
    ORR_ARRAY(orr_joint_pack) packs; ///< They are in order of colour.
    ORR_ARRAY(orr_joint_lanes) joints;
    ORR_ARRAY(orr_body_lanes) bodies;
    ORR_ARRAY(orr_block_lanes) blocks;
    bool has_parts;
    float h; ///< The substep that its springs are tuned for.
} orr_joint_set;

/// The last colour is for the chains that find no other, and they get a pack each.
enum { ORR_ASSEMBLY_COLOURS = 64 };

/// Returns whether the joints can move a body in this tick.
static inline bool orr_is_movable(const orr_world *world, uint32_t slot) {
    return !(world->state.flags[slot] & (BODY_NON_DYNAMIC | ORR_BODY_ASLEEP));
}

/// Returns the index of the member that owns an end: for an other side, that of the first side.
static inline uint32_t orr_owner_of(const orr_joint_set *set, uint32_t end) {
    return (end - 1) / 2 - set->members.at[(end - 1) / 2].is_other_side;
}

static inline uint32_t orr_next_end(const orr_joint_set *set, uint32_t end) {
    return set->members.at[(end - 1) / 2].next[(end - 1) % 2];
}

/// This loops over the slots of a member's two ends, or four.
#define FOR_ENDS(body, member)                                                                                         \
    for (uint32_t end_ = 0, body;                                                                                      \
         end_ < ((member)->has_other_side ? 4u : 2u) && (body = (member)[end_ / 2].slot[end_ % 2], true); end_++)

void orr_clear_joint_set(orr_joint_set *set);

/// Writes the members of a link, but for their `source`. @return How many it has.
uint32_t orr_members_of(const orr_world *world, const orr_link *link, orr_member *members);

/// Groups the set's members into assemblies with plans. A mesh that is too dense is covered with chains if `covering`,
/// and otherwise left out. @return False, having requested capacity, if there is none.
bool orr_find_assemblies(orr_step *step, orr_joint_set *set, bool covering);

/// Gives an assembly its plan, which it shares with all that are like it. The first end on each movable body must be in
/// the scratch ints. @return False if there is no capacity.
bool orr_plan_assembly(orr_step *step, orr_joint_set *set, orr_assembly *assembly, bool is_part);

/// Deals the assemblies into packs, and fills in their lanes. @return False if there is no capacity.
bool orr_pack_assemblies(orr_step *step, orr_joint_set *set);

/// Writes what a member takes from its link's def to a lane.
void orr_load_settings(const orr_world *world, const orr_member *member, orr_joint_lanes *joint, uint32_t lane,
                       float h);

/// Sets the `least_mass` of the bodies of a packed assembly, whose whole `mass` is given.
void orr_limit_mass_ratios(orr_step *step, const orr_joint_set *set, const orr_assembly *assembly, float mass);

/// Returns 8 * the index of a member's lanes + its lane.
static inline uint32_t orr_place_of(const orr_joint_set *set, const orr_assembly *assembly, const orr_member *member) {
    return 8 * (set->packs.at[assembly->place / 8].first_joint + member->node) + assembly->place % 8;
}

/// These loop over the assemblies of a set, and over the members of one, but for their other sides.
#define FOR_ASSEMBLIES(assembly, set)                                                                                  \
    for (orr_assembly *assembly = (set)->assemblies.at; assembly < (set)->assemblies.at + (set)->assemblies.count;     \
         assembly++)
#define FOR_MEMBERS(member, set, assembly)                                                                             \
    for (const uint32_t *next_ = (set)->order.at + (assembly)->first, *last_ = next_ + (assembly)->count;              \
         next_ < last_; next_++)                                                                                       \
        for (orr_member *member = &(set)->members.at[*next_]; member; member = NULL)

#endif
