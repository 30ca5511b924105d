// Sorts the links into springs, joints and rods, and lists the pairs of bodies that they keep from colliding.
#include <string.h>

#include "core/sort.h"
#include "joints/joints.h"
#include "joints/travel.h"
#include "narrow_phase/narrow_phase.h"

static bool is_excluding(const orr_world *world, const orr_link *link) {
    const uint32_t either = world->state.flags[link->a] | world->state.flags[link->b];
    const uint32_t both = world->state.flags[link->a] & world->state.flags[link->b];
    return !link->def.collide && link->b != 0 && !(both & BODY_PARTICLE) &&
           (!(either & BODY_PARTICLE) || (either & BODY_NON_DYNAMIC));
}

typedef enum link_class { IDLE, IDLE_HINGE, SPRING, ROD, RING_ROD, JOINT, GEAR, LINK_CLASSES } link_class;

static link_class class_of(const orr_world *world, const orr_link *link) {
    if (!orr_link_is_active(world, link)) {
        const bool is_carried = (world->state.flags[link->a] | world->state.flags[link->b]) & ORR_BODY_KINEMATIC;
        return is_carried && orr_counts_turns(&link->def) ? IDLE_HINGE : IDLE;
    }
    if (link->def.kind == ORR_SPRING && link->def.stiffness == 0.0f) return SPRING;
    if (orr_is_chain_link(world, link)) return link->def.area > 0.0f ? RING_ROD : ROD;
    return link->def.kind == ORR_GEAR ? GEAR : JOINT;
}

void orr_recall_links(orr_world *world) {
    orr_link_cache *link_cache = world->link_cache;
    for (orr_link *link = world->state.links.at; link < world->state.links.at + world->state.links.count; link++) {
        if ((link->place | link->joint_place) != 0) orr_recall_link(world, link);
    }
    orr_rods *rods = &link_cache->rods;
    rods->chains.count = rods->chain_links.count = rods->chain_packs.count = rods->rows.count = 0;
    rods->factors.count = rods->nodes.count = rods->components.count = 0;
    orr_clear_joint_set(&link_cache->joints);
    orr_clear_joint_set(&link_cache->pressed);
    link_cache->assembly_of.count = link_cache->gears.count = link_cache->idle_hinges.count = 0;
    link_cache->any_touched = true;
}

/// Rods become members only if there are joints for them to hang from.
static bool fits_lists(orr_world *world, orr_link_cache *link_cache, bool *takes_rods) {
    uint32_t counts[LINK_CLASSES] = {0};
    uint32_t excluded_pairs = 0;
    uint32_t pulleys = 0;
    for (const orr_link *link = world->state.links.at; link < world->state.links.at + world->state.links.count;
         link++) {
        if (link->gone) continue;
        counts[class_of(world, link)]++;
        excluded_pairs += is_excluding(world, link);
        pulleys += link->def.kind == ORR_PULLEY;
    }
    *takes_rods = counts[JOINT] + counts[GEAR] > 0;
    const uint32_t members = *takes_rods ? counts[JOINT] + 2 * counts[GEAR] + pulleys + counts[ROD] : 0;
    const uint32_t forces = counts[SPRING] > 0 ? world->state.links.count : 0;
    orr_memory *memory = &world->memory;
    if (!(ORR_FITS(memory, link_cache->springs, counts[SPRING]) & ORR_FITS(memory, link_cache->next_force, forces) &
          ORR_FITS(memory, link_cache->joints.members, members) & ORR_FITS(memory, link_cache->gears, counts[GEAR]) &
          ORR_FITS(memory, link_cache->idle_hinges, counts[IDLE_HINGE]) &
          ORR_FITS(memory, link_cache->assembly_of, members > 0 ? world->state.slot_count : 0) &
          ORR_FITS(memory, world->awake_set.excluded_pairs, excluded_pairs) &
          ORR_FITS(memory, world->scratch.keys, excluded_pairs)))
        return false;
    link_cache->next_force.count = forces;
    return true;
}

static bool classify_links(orr_world *world, orr_link_cache *link_cache) {
    bool takes_rods;
    if (!fits_lists(world, link_cache, &takes_rods)) return false;
    orr_keys *excluded = &world->awake_set.excluded_pairs;
    orr_joint_set *joints = &link_cache->joints;
    link_cache->springs.count = excluded->count = 0;
    link_cache->has_breakable_links = false;
    for (uint32_t slot = 0; slot < world->state.slot_count; slot++)
        world->state.flags[slot] &= ~(uint32_t)(BODY_LINKED | BODY_IN_LARGE_ASSEMBLY);
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        const orr_link *link = &world->state.links.at[i];
        if (link->gone) continue;
        link_cache->has_breakable_links |= link->def.break_force != ORR_UNSET;
        world->state.flags[link->a] |= BODY_LINKED;
        world->state.flags[link->b] |= BODY_LINKED;
        if (is_excluding(world, link))
            excluded->at[excluded->count++] = orr_pair_key(minu(link->a, link->b), maxu(link->a, link->b));
        const link_class sort = class_of(world, link);
        if (sort == SPRING) link_cache->springs.at[link_cache->springs.count++].link = i;
        if (sort == IDLE_HINGE) link_cache->idle_hinges.at[link_cache->idle_hinges.count++] = i;
        if (sort == GEAR) link_cache->gears.at[link_cache->gears.count++] = i;
        if (sort < JOINT && !(sort == ROD && takes_rods)) continue;
        orr_member *members = joints->members.at + joints->members.count;
        const uint32_t count = orr_members_of(world, link, members);
        joints->members.count += count;
        members[0].source = members[count - 1].source = i;
        members->is_optional = sort == ROD;
    }
    orr_sort_pairs(excluded->at, world->scratch.keys.at, excluded->count, world->state.slot_count);
    excluded->count = orr_unique(excluded->at, excluded->count);
    uint32_t span = 0;
    for (uint32_t i = 0; i < excluded->count; i++)
        span = maxu(span, (uint32_t)excluded->at[i] - (uint32_t)(excluded->at[i] >> 32));
    world->awake_set.excluded_span = span;
    return true;
}

static bool build_joints(orr_world *world, orr_link_cache *link_cache) {
    orr_joint_set *joints = &link_cache->joints;
    if (joints->members.count == 0) return true;
    if (!orr_find_assemblies(world->step, joints, true) || !orr_pack_assemblies(world->step, joints)) return false;
    link_cache->assembly_of.count = world->state.slot_count;
    memset(link_cache->assembly_of.at, 0, link_cache->assembly_of.count * sizeof *link_cache->assembly_of.at);
    FOR_ASSEMBLIES(assembly, joints) {
        FOR_MEMBERS(member, joints, assembly)
        world->state.links.at[member->source].joint_place = 1 + orr_place_of(joints, assembly, member);
        const orr_joint_plan *plan = &joints->plans.at[assembly->plan];
        if (plan->is_part || plan->dynamic_count > ORR_FEW_BODIES) {
            FOR_MEMBERS(member, joints, assembly) {
                FOR_ENDS(slot, member)
                world->state.flags[slot] |= orr_is_movable(world, slot) ? BODY_IN_LARGE_ASSEMBLY : 0;
            }
        }
        if (!plan->is_part) orr_weigh_assembly(world, link_cache, assembly);
    }
    return true;
}

orr_pass_result orr_update_active_links(orr_world *world, orr_link_cache *link_cache) {
    orr_recall_links(world);
    return orr_result_if_fits(classify_links(world, link_cache) && build_joints(world, link_cache) &&
                              orr_build_rod_chains(world, link_cache) && orr_find_area_constraints(world, link_cache));
}
