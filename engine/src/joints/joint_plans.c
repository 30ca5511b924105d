// Plans the direct solve of an assembly: it numbers the joints and bodies, and finds the blocks that factoring will
// fill. Assemblies whose joints are alike and hold their bodies alike share one plan.
#include <string.h>

#include "joints/joint_set.h"

/// A plan is too dense if some column has more blocks than this, or if its factoring takes more updates of a block than
/// so many in all and so many for each joint.
enum { COLUMN_MAX = 32, UPDATES_MAX = 600, PRESSED_UPDATES_MAX = 6000, UPDATES_PER_JOINT = 20 };

/// Numbers the bodies of an assembly's nodes. The second scratch longs hold the number of each movable one meanwhile.
static void number_bodies(const orr_step *step, const orr_joint_set *set, const orr_assembly *assembly,
                          orr_joint_plan *plan) {
    uint64_t *number = step->scratch->longs2;
    uint32_t others = 0;
    FOR_MEMBERS(member, set, assembly) FOR_ENDS(slot, member) number[slot] = 0;
    FOR_MEMBERS(member, set, assembly) {
        FOR_ENDS(slot, member) {
            const bool is_movable = orr_is_movable(step->world, slot);
            if (is_movable && number[slot] == 0) number[slot] = ++plan->dynamic_count;
            others += !is_movable && slot != 0;
            plan->is_grounded |= !is_movable;
        }
    }
    plan->body_count = plan->dynamic_count + others + 1;
    uint32_t next_other = plan->dynamic_count;
    FOR_MEMBERS(member, set, assembly) {
        for (uint32_t end = 0; end < (member->has_other_side ? 4u : 2u); end++) {
            const uint32_t slot = member[end / 2].slot[end % 2];
            set->nodes.at[plan->first_node + member[end / 2].node].body[end % 2] = number[slot] != 0
                                                                                       ? (uint32_t)number[slot] - 1
                                                                                   : slot != 0 ? next_other++
                                                                                               : plan->body_count - 1;
        }
    }
    FOR_MEMBERS(member, set, assembly) FOR_ENDS(slot, member) number[slot] = 0;
}

static uint32_t form_of(const orr_member *member) {
    const uint8_t *roles = member->roles;
    if (member->geometry == ORR_PIN && roles[0] == ROW_FIXED)
        return (roles[ORR_TURN_ROW] & ~ROW_COUNTED) == ROW_STEADIED ? ORR_FREE_HINGE : ORR_RIGID_PIN;
    return member->geometry == ORR_AXIS && roles[ORR_TURN_ROW] == ROW_FIXED ? ORR_RAIL : ORR_ANY_JOINT;
}

static orr_joint_node node_of(const orr_member *member) {
    return (orr_joint_node){
        member->geometry, {member->roles[0], member->roles[1], member->roles[2]}, .form = form_of(member)};
}

/// Writes an assembly's nodes, with no blocks yet, after those of the set.
static orr_joint_plan describe(const orr_step *step, const orr_joint_set *set, const orr_assembly *assembly,
                               bool is_part) {
    orr_joint_plan plan = {set->nodes.count, assembly->count, assembly->count, .is_part = is_part};
    orr_joint_node *nodes = set->nodes.at + plan.first_node;
    uint32_t index = 0;
    FOR_MEMBERS(member, set, assembly) {
        orr_joint_node *node = &nodes[member->node = index++];
        *node = node_of(member);
        member->first_child = 0;
        plan.has_contacts |= member->geometry == ORR_CONTACT;
        plan.has_choices |= (node->roles[0] | node->roles[ORR_TURN_ROW]) & (ROW_LIMITED | ROW_DRIVEN);
        plan.has_motors |=
            member->geometry != ORR_CONTACT && ((node->roles[0] | node->roles[ORR_TURN_ROW]) & ROW_DRIVEN);
        if (!member->has_other_side) continue;
        node->other_side = member[1].node = plan.node_count++;
        nodes[node->other_side] = node_of(member + 1);
    }
    number_bodies(step, set, assembly, &plan);
    plan.has_loops = !is_part && plan.joint_count >= plan.dynamic_count + plan.is_grounded;
    return plan;
}

static uint32_t hash_of(const orr_joint_set *set, const orr_joint_plan *plan) {
    uint64_t hash = 0;
    for (const orr_joint_node *node = set->nodes.at + plan->first_node, *end = node + plan->node_count; node < end;
         node++) {
        uint32_t kind;
        memcpy(&kind, node, sizeof kind);
        hash = (hash + (kind ^ (uint64_t)node->body[0] << 24 ^ (uint64_t)node->body[1] << 40)) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 32;
    }
    return (uint32_t)hash;
}

static bool are_alike(const orr_joint_set *set, const orr_joint_plan *one, const orr_joint_plan *other) {
    if (one->node_count != other->node_count || one->dynamic_count != other->dynamic_count ||
        one->body_count != other->body_count || one->is_part != other->is_part)
        return false;
    for (uint32_t i = 0; i < one->node_count; i++) {
        if (memcmp(&set->nodes.at[one->first_node + i], &set->nodes.at[other->first_node + i],
                   offsetof(orr_joint_node, first_block)) != 0)
            return false;
    }
    return true;
}

/// The later joints that one has blocks with, in rising order. `count` stops one past COLUMN_MAX.
typedef struct column {
    uint32_t own, count;
    uint32_t later[COLUMN_MAX + 1];
} column;

static void insert(column *into, uint32_t node) {
    uint32_t place = into->count;
    while (place > 0 && into->later[place - 1] > node) place--;
    if (node <= into->own || (place > 0 && into->later[place - 1] == node) || into->count > COLUMN_MAX) return;
    memmove(into->later + place + 1, into->later + place, (into->count++ - place) * sizeof *into->later);
    into->later[place] = node;
}

/// A column has the later joints on its own bodies, and those that its children in the elimination tree have.
static void find_column(const orr_step *step, const orr_joint_set *set, const orr_assembly *assembly,
                        const orr_joint_plan *plan, column *found) {
    const uint32_t *order = set->order.at + assembly->first;
    const orr_member *member = &set->members.at[order[found->own]];
    FOR_ENDS(slot, member) {
        for (uint32_t end = step->scratch->ints[slot]; end != 0 && found->count <= COLUMN_MAX;
             end = orr_next_end(set, end))
            insert(found, set->members.at[orr_owner_of(set, end)].node);
    }
    for (uint32_t child = member->first_child; child != 0; child = set->members.at[order[child - 1]].sibling) {
        const orr_joint_node *node = &set->nodes.at[plan->first_node + child - 1];
        for (uint32_t block = node->first_block; block < node->end_block; block++)
            insert(found, set->later.at[plan->first_block + block]);
    }
}

/// Lists a plan's blocks after those of the set, or finds it too dense. @return False if there is no capacity.
static bool find_blocks(const orr_step *step, orr_joint_set *set, const orr_assembly *assembly, orr_joint_plan *plan) {
    const uint32_t *order = set->order.at + assembly->first;
    uint64_t updates = 0;
    plan->first_block = set->later.count;
    for (uint32_t index = 0; index < plan->joint_count; index++) {
        column found = {.own = index};
        if (!plan->is_part) find_column(step, set, assembly, plan, &found);
        if (plan->is_part && index + 1 < plan->joint_count) insert(&found, index + 1);
        updates += found.count * (found.count + 1) / 2;
        plan->too_dense =
            found.count > COLUMN_MAX || updates > (plan->has_contacts ? PRESSED_UPDATES_MAX : UPDATES_MAX) +
                                                      (uint64_t)UPDATES_PER_JOINT * plan->joint_count;
        if (plan->too_dense) return true;
        if (!ORR_FITS_SO_FAR(step->memory, set->later,
                             (uint64_t)plan->first_block + plan->block_count + found.count + plan->joint_count))
            return false;
        orr_joint_node *node = &set->nodes.at[plan->first_node + index];
        node->first_block = plan->block_count;
        for (uint32_t i = 0; i < found.count; i++)
            set->later.at[plan->first_block + plan->block_count++] = found.later[i];
        node->end_block = plan->block_count;
        if (found.count == 0) continue;
        orr_member *parent = &set->members.at[order[found.later[0]]];
        set->members.at[order[index]].sibling = parent->first_child;
        parent->first_child = index + 1;
    }
    set->later.count += plan->block_count;
    return true;
}

bool orr_plan_assembly(orr_step *step, orr_joint_set *set, orr_assembly *assembly, bool is_part) {
    if (!ORR_FITS_SO_FAR(step->memory, set->nodes, set->nodes.count + 2 * (uint64_t)assembly->count) ||
        !ORR_FITS_ANOTHER(step->memory, set->plans))
        return false;
    orr_joint_plan plan = describe(step, set, assembly, is_part);
    const uint32_t mask = set->plan_table.count - 1;
    uint32_t place = hash_of(set, &plan) & mask;
    for (; set->plan_table.at[place] != 0; place = (place + 1) & mask) {
        assembly->plan = set->plan_table.at[place] - 1;
        if (are_alike(set, &plan, &set->plans.at[assembly->plan])) return true;
    }
    if (!find_blocks(step, set, assembly, &plan)) return false;
    assembly->plan = set->plans.count;
    set->plans.at[set->plans.count++] = plan;
    if (plan.too_dense) return true;
    set->nodes.count += plan.node_count;
    set->plan_table.at[place] = set->plans.count;
    return true;
}
