// Finds the assemblies of a set of joints. All the joints that dynamic bodies connect are one, unless they have so many
// loops that it would cost too much to factor. Such a mesh is covered with chains, as cloth is: a grid with its rows
// and columns. The scratch ints hold the first end on each movable body.
#include <string.h>

#include "joints/endpoints.h"
#include "joints/joint_set.h"

enum { CHOICES_MAX = 16 };

typedef struct finder {
    orr_step *step;
    const orr_world *world;
    orr_joint_set *set;
    uint32_t *first_end;
    uint64_t *seen; ///< For each body, the latest search or chain that came to it.
    uint64_t search;
} finder;

void orr_clear_joint_set(orr_joint_set *set) {
    set->members.count = set->order.count = set->assemblies.count = set->plan_table.count = set->plans.count = 0;
    set->nodes.count = set->later.count = set->packs.count = set->joints.count = set->bodies.count = set->blocks.count =
        0;
    set->has_parts = false;
}

static void list_ends(const finder *self) {
    orr_member *members = self->set->members.at;
    for (uint32_t end = 0; end < 2 * self->set->members.count; end++) {
        const uint32_t slot = members[end / 2].slot[end % 2];
        self->first_end[slot] = 0;
        self->seen[slot] = self->step->scratch->longs2[slot] = 0;
    }
    for (uint32_t end = 2 * self->set->members.count; end-- > 0;) {
        const uint32_t slot = members[end / 2].slot[end % 2];
        if (!orr_is_movable(self->world, slot)) continue;
        members[end / 2].next[end % 2] = self->first_end[slot];
        self->first_end[slot] = end + 1;
    }
}

static void take(orr_joint_set *set, uint32_t member) {
    set->members.at[member].is_taken = true;
    set->order.at[set->order.count++] = member;
}

static void reverse_from(orr_indices *order, uint32_t first) {
    for (uint32_t low = first, high = order->count; low + 1 < high; low++, high--) {
        const uint32_t swapped = order->at[low];
        order->at[low] = order->at[high - 1];
        order->at[high - 1] = swapped;
    }
}

/// Takes all that a member is connected to. A search by breadth, reversed, puts the leaves of a tree first, and keeps
/// the front of a ladder or ring narrow.
static orr_assembly take_connected(finder *self, uint32_t seed) {
    orr_joint_set *set = self->set;
    const uint32_t first = set->order.count;
    self->search++;
    take(set, seed);
    for (uint32_t i = first; i < set->order.count; i++) {
        FOR_ENDS(slot, &set->members.at[set->order.at[i]]) {
            if (self->seen[slot] == self->search) continue;
            self->seen[slot] = self->search;
            for (uint32_t end = self->first_end[slot]; end != 0; end = orr_next_end(set, end)) {
                if (!set->members.at[orr_owner_of(set, end)].is_taken) take(set, orr_owner_of(set, end));
            }
        }
    }
    reverse_from(&set->order, first);
    return (orr_assembly){.first = first, .count = set->order.count - first};
}

/// Leaves the rods of an assembly to the rod solver, and its other members to be taken again. @return Whether it had
/// rods.
static bool give_up(const finder *self, const orr_assembly *assembly) {
    orr_joint_set *set = self->set;
    bool had_rods = false;
    FOR_MEMBERS(member, set, assembly) had_rods |= member->is_taken = member->is_optional;
    FOR_MEMBERS(member, set, assembly) {
        for (int side = 0; side < 2 && member->is_optional; side++) {
            if (self->seen[member->slot[side]] != self->search) continue;
            self->seen[member->slot[side]] = 0;
            for (uint32_t *end = &self->first_end[member->slot[side]]; *end != 0;) {
                orr_member *listed = &set->members.at[(*end - 1) / 2];
                if (listed->is_optional) {
                    *end = orr_next_end(set, *end);
                } else {
                    end = &listed->next[(*end - 1) % 2];
                }
            }
        }
    }
    return had_rods;
}

/// Returns the way in which a link leaves the body on one of its sides.
static orr_pos way_out(const finder *self, const orr_member *member, uint32_t side) {
    const orr_link *link = &self->world->state.links.at[member->source];
    const bool is_b = link->b != 0 && side == 1;
    const orr_pos own = orr_local_arm(self->world, member->slot[side], is_b ? link->def.at_b : link->def.at_a);
    const orr_pos other = orr_local_arm(self->world, member->slot[1 - side], is_b ? link->def.at_a : link->def.at_b);
    if (pos_dot(own, own) > 0.0) return own;
    return pos_dot(other, other) > 0.0 ? pos_scale(other, -1.0) : pos_scale(pos_of(link->heading), is_b ? -1.0 : 1.0);
}

/// Returns the end that best continues a chain that came to a body by the end `last`, or 0.
static uint32_t next_in_chain(const finder *self, uint32_t last) {
    const orr_joint_set *set = self->set;
    const orr_member *from = &set->members.at[(last - 1) / 2];
    const orr_pos back = way_out(self, from, (last - 1) % 2);
    uint32_t *first = &self->first_end[from->slot[(last - 1) % 2]];
    while (*first != 0 && set->members.at[orr_owner_of(set, *first)].is_taken) *first = orr_next_end(set, *first);
    uint32_t best = 0;
    double straightest = -2.0;
    for (uint32_t end = *first, choices = 0; end != 0 && choices < CHOICES_MAX;
         end = orr_next_end(set, end), choices++) {
        const orr_member *member = &set->members.at[orr_owner_of(set, end)];
        const uint32_t far_slot = member->slot[end % 2];
        const bool closes_loop = orr_is_movable(self->world, far_slot) && self->seen[far_slot] == self->search;
        if (member->is_taken || member->has_other_side || closes_loop) continue;
        const orr_pos out = way_out(self, member, (end - 1) % 2);
        const double straightness = -pos_dot(back, out) / maxd(pos_length(back) * pos_length(out), 1e-30);
        if (straightness <= straightest) continue;
        straightest = straightness;
        best = end;
    }
    return straightest > 0.5 || (best == *first && best != 0 && orr_next_end(set, best) == 0 && straightest != 0.0)
               ? best
               : 0;
}

static void extend_chain(const finder *self, uint32_t last) {
    for (uint32_t end; (end = next_in_chain(self, last)) != 0;) {
        take(self->set, (end - 1) / 2);
        last = end % 2 ? end + 1 : end - 1;
        self->seen[self->set->members.at[(last - 1) / 2].slot[(last - 1) % 2]] = self->search;
    }
}

static orr_assembly take_chain(finder *self, uint32_t seed) {
    orr_joint_set *set = self->set;
    const uint32_t first = set->order.count;
    self->search++;
    take(set, seed);
    FOR_ENDS(slot, &set->members.at[seed]) self->seen[slot] = self->search;
    if (!set->members.at[seed].has_other_side) {
        extend_chain(self, 2 * seed + 1);
        reverse_from(&set->order, first);
        extend_chain(self, 2 * seed + 2);
    }
    return (orr_assembly){.first = first, .count = set->order.count - first};
}

/// The second scratch longs hold the colours of the chains on each body, in all but their lowest bit.
static void colour_chain(const finder *self, orr_assembly *chain) {
    uint64_t *colours = self->step->scratch->longs2;
    uint64_t used = 1;
    FOR_MEMBERS(member, self->set, chain) FOR_ENDS(slot, member) used |= colours[slot];
    chain->colour = (uint32_t)__builtin_ctzll(~used | (uint64_t)1 << (ORR_ASSEMBLY_COLOURS - 1));
    FOR_MEMBERS(member, self->set, chain) {
        FOR_ENDS(slot, member) colours[slot] |= (uint64_t)orr_is_movable(self->world, slot) << chain->colour;
    }
}

static bool is_woven(const finder *self, const orr_assembly *chain) {
    FOR_MEMBERS(member, self->set, chain) FOR_ENDS(slot, member) {
        const uint64_t colours = self->step->scratch->longs2[slot];
        const uint64_t others = colours & (colours - 1);
        if ((others & (others - 1)) != 0) return false;
    }
    return true;
}

static bool add_assembly(const finder *self, orr_assembly assembly) {
    if (!ORR_FITS_ANOTHER(self->step->memory, self->set->assemblies)) return false;
    self->set->assemblies.at[self->set->assemblies.count++] = assembly;
    return true;
}

static bool is_seed(const orr_member *member) {
    return !member->is_taken && !member->is_other_side && !member->is_optional;
}

/// Covers with chains the members that are not taken.
static bool cover_meshes(finder *self) {
    orr_joint_set *set = self->set;
    const uint32_t first = set->assemblies.count;
    for (uint32_t seed = 0; seed < set->members.count; seed++) {
        if (!is_seed(&set->members.at[seed])) continue;
        orr_assembly chain = take_chain(self, seed);
        colour_chain(self, &chain);
        if (!add_assembly(self, chain)) return false;
    }
    for (uint32_t i = first; i < set->assemblies.count; i++)
        set->assemblies.at[i].is_woven = is_woven(self, &set->assemblies.at[i]);
    for (orr_assembly *chain = set->assemblies.at + first; chain < set->assemblies.at + set->assemblies.count;
         chain++) {
        if (!orr_plan_assembly(self->step, set, chain, true)) return false;
    }
    return true;
}

bool orr_find_assemblies(orr_step *step, orr_joint_set *set, bool covering) {
    const uint32_t table_size = 2u << bits_for(set->members.count);
    if (!(ORR_FITS(step->memory, set->order, set->members.count) & ORR_FITS(step->memory, set->plan_table, table_size)))
        return false;
    set->plan_table.count = table_size;
    memset(set->plan_table.at, 0, table_size * sizeof *set->plan_table.at);
    finder self = {step, step->world, set, step->scratch->ints, step->scratch->longs, 0};
    list_ends(&self);
    for (uint32_t seed = 0; seed < set->members.count; seed++) {
        while (is_seed(&set->members.at[seed])) {
            orr_assembly whole = take_connected(&self, seed);
            if (!orr_plan_assembly(step, set, &whole, false)) return false;
            if (!set->plans.at[whole.plan].too_dense) {
                if (!add_assembly(&self, whole)) return false;
                break;
            }
            if (!give_up(&self, &whole)) {
                FOR_MEMBERS(member, set, &whole) member->is_taken = member->is_in_mesh = set->has_parts = true;
            }
            set->order.count = whole.first;
        }
    }
    set->has_parts &= covering;
    if (!set->has_parts) return true;
    for (uint32_t i = 0; i < set->members.count; i++) set->members.at[i].is_taken &= !set->members.at[i].is_in_mesh;
    return cover_meshes(&self);
}
