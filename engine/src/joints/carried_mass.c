// Floats cannot carry a load through a body that is a million times too light for it: its joints would give, and a
// chain of such bodies would not be steady. So a body counts as no lighter than a small share of what its joints carry.
// That adds next to nothing to the load, and leaves alone a light part that only hangs on a heavy one.
#include "joints/joints.h"

#define CARRIED_RATIO_MAX 2e4f
#define LOOP_RATIO_MAX 1.001e6f ///< What a joint of a loop carries is not known, and is taken to be everything.

/// A body, with all that the joints eliminated so far have hung on it.
typedef union branch {
    uint64_t stored;
    struct {
        float mass;
        uint32_t joints_left : 31;
        uint32_t is_grounded : 1;
    };
} branch;

static void raise_masses(const orr_joint_set *set, const orr_assembly *assembly, const orr_member *member,
                         float least) {
    const orr_joint_node *nodes = &set->nodes.at[set->plans.at[assembly->plan].first_node];
    orr_body_lanes *bodies = &set->bodies.at[set->packs.at[assembly->place / 8].first_body];
    for (int end = 0; end < (member->has_other_side ? 4 : 2); end++) {
        float *own = &bodies[nodes[member[end / 2].node].body[end % 2]].least_mass[assembly->place % 8];
        *own = maxf(*own, least);
    }
}

void orr_limit_mass_ratios(orr_step *step, const orr_joint_set *set, const orr_assembly *assembly, float mass) {
    const orr_world *world = step->world;
    const orr_joint_plan *plan = &set->plans.at[assembly->plan];
    if (mass <= CARRIED_RATIO_MAX * assembly->lightest) return;
    branch *branches = (branch *)step->scratch->longs;
    FOR_MEMBERS(member, set, assembly) {
        FOR_ENDS(slot, member) {
            const bool is_movable = orr_is_movable(world, slot);
            branches[slot] =
                (branch){.mass = is_movable ? world->derived.solver_mass[slot].mass : 0.0f, .is_grounded = !is_movable};
        }
    }
    FOR_MEMBERS(member, set, assembly) FOR_ENDS(slot, member) branches[slot].joints_left += orr_is_movable(world, slot);
    FOR_MEMBERS(member, set, assembly) {
        if (plan->has_loops || member->has_other_side) {
            raise_masses(set, assembly, member, mass / LOOP_RATIO_MAX);
            continue;
        }
        FOR_ENDS(slot, member) branches[slot].joints_left -= orr_is_movable(world, slot);
        const int outer_side = branches[member->slot[1]].joints_left == 0 &&
                               (branches[member->slot[0]].joints_left > 0 || orr_is_movable(world, member->slot[1]));
        const branch outer = branches[member->slot[outer_side]];
        const float rest = mass - outer.mass;
        const float carried = outer.is_grounded ? rest : plan->is_grounded ? outer.mass : minf(outer.mass, rest);
        raise_masses(set, assembly, member, carried / CARRIED_RATIO_MAX);
        branches[member->slot[1 - outer_side]].mass += outer.mass;
        branches[member->slot[1 - outer_side]].is_grounded |= outer.is_grounded;
    }
}
