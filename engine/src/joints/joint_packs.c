// Deals assemblies into packs: those of one colour and one plan, eight to a pack.
#include <string.h>

#include "core/sort.h"
#include "joints/joints.h"

enum { PLAN_BITS = 26 };

typedef struct lane_totals {
    uint64_t packs, joints, bodies, blocks;
} lane_totals;

/// Gives the sorted assemblies their places. With `fill` false, it only counts what they need.
static lane_totals deal(orr_joint_set *set, const uint64_t *keys, bool fill) {
    lane_totals totals = {0};
    for (uint32_t i = 0, lane = 8; i < set->assemblies.count; i++, lane++) {
        orr_assembly *assembly = &set->assemblies.at[(uint32_t)keys[i]];
        if (lane == 8 || keys[i] >> 32 != keys[i - 1] >> 32 || assembly->colour == ORR_ASSEMBLY_COLOURS - 1) {
            const orr_joint_plan *plan = &set->plans.at[assembly->plan];
            if (fill) {
                set->packs.at[totals.packs] = (orr_joint_pack){.plan = assembly->plan,
                                                               .colour = assembly->colour,
                                                               .first_joint = (uint32_t)totals.joints,
                                                               .first_body = (uint32_t)totals.bodies,
                                                               .first_block = (uint32_t)totals.blocks};
            }
            totals = (lane_totals){totals.packs + 1, totals.joints + plan->node_count, totals.bodies + plan->body_count,
                                   totals.blocks + plan->block_count};
            lane = 0;
        }
        assembly->place = 8 * (uint32_t)(totals.packs - 1) + lane;
        if (!fill) continue;
        orr_joint_pack *pack = &set->packs.at[totals.packs - 1];
        pack->is_woven[lane] = assembly->is_woven ? 1.0f : 0.0f;
        pack->is_live[pack->lane_count++] = 1.0f;
    }
    return totals;
}

/// What a joint does not use is 0, and so is all of a lane that has no assembly. A pin does not reach past its rows.
static void clear_pack(const orr_joint_set *set, const orr_joint_pack *pack) {
    const orr_joint_plan *plan = &set->plans.at[pack->plan];
    memset(set->bodies.at + pack->first_body, 0, plan->body_count * sizeof *set->bodies.at);
    for (uint32_t index = 0; index < plan->node_count; index++) {
        const bool is_short = set->nodes.at[plan->first_node + index].geometry == ORR_PIN && pack->lane_count == 8;
        memset(&set->joints.at[pack->first_joint + index], 0,
               is_short ? offsetof(orr_joint_lanes, rows) : sizeof(orr_joint_lanes));
    }
}

static void load_member(const orr_world *world, const orr_joint_set *set, const orr_assembly *assembly,
                        const orr_member *member) {
    const orr_joint_pack *pack = &set->packs.at[assembly->place / 8];
    const orr_joint_node *node = &set->nodes.at[set->plans.at[assembly->plan].first_node + member->node];
    const uint32_t lane = assembly->place % 8;
    orr_joint_lanes *joint = &set->joints.at[pack->first_joint + member->node];
    for (int side = 0; side < 2; side++)
        set->bodies.at[pack->first_body + node->body[side]].ref[lane] = orr_ref_of(member->slot[side]);
    joint->source[lane] = member->source;
    if (member->geometry == ORR_CONTACT) return;
    orr_load_settings(world, member, joint, lane, set->h);
    const orr_link_memory memory = orr_memory_of(world, &world->state.links.at[member->source]);
    for (int row = 0; row < ORR_JOINT_ROWS; row++) joint->load[row][lane] = memory.loads[row];
    joint->force[lane] = memory.force;
    joint->turn[lane] = memory.turn;
}

bool orr_pack_assemblies(orr_step *step, orr_joint_set *set) {
    const uint32_t count = set->assemblies.count;
    orr_keys *keys = &step->scratch->keys;
    if (!ORR_FITS(step->memory, *keys, 2 * count)) return false;
    for (uint32_t i = 0; i < count; i++)
        keys->at[i] = orr_pair_key(set->assemblies.at[i].colour << PLAN_BITS | set->assemblies.at[i].plan, i);
    orr_sort(keys->at, keys->at + count, count, 32, set->has_parts ? 64 : 32 + bits_for(set->plans.count));

    const lane_totals totals = deal(set, keys->at, false);
    if (!(ORR_FITS(step->memory, set->packs, totals.packs) & ORR_FITS(step->memory, set->joints, totals.joints) &
          ORR_FITS(step->memory, set->bodies, totals.bodies) & ORR_FITS(step->memory, set->blocks, totals.blocks)))
        return false;
    deal(set, keys->at, true);
    set->packs.count = (uint32_t)totals.packs;
    set->joints.count = (uint32_t)totals.joints;
    set->bodies.count = (uint32_t)totals.bodies;
    set->blocks.count = (uint32_t)totals.blocks;
    set->h = step->dt / (float)step->world->state.settings.substeps;
    for (uint32_t i = 0; i < count; i++) {
        const orr_assembly *assembly = &set->assemblies.at[(uint32_t)keys->at[i]];
        if (assembly->place % 8 == 0) clear_pack(set, &set->packs.at[assembly->place / 8]);
        FOR_MEMBERS(member, set, assembly) {
            load_member(step->world, set, assembly, member);
            if (member->has_other_side) load_member(step->world, set, assembly, member + 1);
        }
    }
    return true;
}
