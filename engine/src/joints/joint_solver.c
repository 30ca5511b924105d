// Runs the joint kernel's passes over the packs, and keeps what the links need from tick to tick.
#include "joints/joints.h"
#include "joints/travel.h"
#include "world/parallel_for.h"

enum { JOINT_GRAIN = 48 }; ///< Fewer joints of eight lanes than this are not worth handing to another thread.

/// How many times the chains of a mesh are relaxed. Over-relaxing them an even number of times is not stable.
enum { MESH_SWEEPS = 3 };

typedef struct joint_run {
    orr_joint_view view;
    int pass;
    uint32_t first; ///< The first pack.
} joint_run;

/// One lane is quicker alone, and gives the same bits.
static void run_pack(const orr_step *step, const joint_run *run, orr_joint_pack *pack) {
    const bool is_last = step->solver.is_last_substep;
    if (pack->is_idle && run->pass != ORR_PREPARE && run->pass != ORR_STORE) return;
    if (run->pass == ORR_RELAX && !is_last && !pack->relaxes) return;
    orr_joint_pass *pass = pack->lane_count == 1 ? orr_kernel_scalar.run_joints : step->world->kernel->run_joints;
    pack->has_turned = pass(&step->solver, &run->view, pack, run->pass);
}

static void run_some_packs(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const joint_run *run = context;
    for (uint32_t i = first; i < last; i++) run_pack(step, run, &run->view.packs[run->first + i]);
}

void orr_run_joints(orr_step *step, const orr_joint_set *set, int pass) {
    joint_run run = {{set->plans.at, set->nodes.at, set->later.at, set->packs.at, set->joints.at, set->bodies.at,
                      set->blocks.at, step->world->state.settings.iterations},
                     pass,
                     0};
    const orr_joint_pack *packs = set->packs.at;
    if (set->packs.count == 1 && pass != ORR_WARM_START && pass != ORR_RELAX_AGAIN) {
        run_pack(step, &run, set->packs.at);
        return;
    }
    for (uint32_t end = 0; run.first < set->packs.count; run.first = end) {
        const uint32_t colour = packs[end++].colour;
        while (end < set->packs.count && packs[end].colour == colour && colour != ORR_ASSEMBLY_COLOURS - 1) end++;
        const orr_joint_plan *plan = &set->plans.at[packs[run.first].plan];
        if (pass == ORR_WARM_START && !plan->is_part && !plan->has_contacts) continue;
        if (pass == ORR_RELAX_AGAIN && !plan->is_part) continue;
        const uint32_t joints =
            (end < set->packs.count ? packs[end].first_joint : set->joints.count) - packs[run.first].first_joint;
        orr_parallel_for(step, run_some_packs, &run, end - run.first,
                         1 + (uint32_t)((uint64_t)JOINT_GRAIN * (end - run.first) / joints));
    }
}

void orr_reload_joint(const orr_world *world, orr_link_cache *link_cache, const orr_link *link) {
    orr_joint_set *set = &link_cache->joints;
    orr_member member[2];
    orr_members_of(world, link, member);
    member->source = (uint32_t)(link - world->state.links.at);
    orr_load_settings(world, member, orr_lanes_of(link_cache, link), orr_lane_of(link), set->h);
}

static void retune_springs(const orr_world *world, orr_link_cache *link_cache, float h) {
    orr_joint_set *set = &link_cache->joints;
    set->h = h;
    FOR_ASSEMBLIES(assembly, set) FOR_MEMBERS(member, set, assembly) {
        if ((member->roles[0] | member->roles[ORR_TURN_ROW]) & ROW_SPRUNG)
            orr_reload_joint(world, link_cache, &world->state.links.at[member->source]);
    }
}

orr_pass_result orr_prepare_joints(orr_step *step, orr_link_cache *link_cache) {
    const orr_world *world = step->world;
    orr_joint_set *set = &link_cache->joints;
    if (step->has_pressed) FOR_AWAKE(slot) step->pressed[slot] = false;
    step->has_pressed = false;
    if (set->packs.count == 0) return ORR_PASS_OK;
    if (set->h != step->solver.h) retune_springs(world, link_cache, step->solver.h);
    for (uint32_t i = 0; i < link_cache->gears.count; i++)
        orr_reload_joint(world, link_cache, &world->state.links.at[link_cache->gears.at[i]]);
    if (!orr_press_joints(step, link_cache)) return ORR_PASS_NEEDS_ROOM;
    orr_run_joints(step, set, ORR_PREPARE);
    return ORR_PASS_OK;
}

void orr_solve_joints(orr_step *step, orr_link_cache *link_cache) {
    if (link_cache->pressed.packs.count > 0) orr_run_joints(step, &link_cache->pressed, ORR_WARM_START);
    if (link_cache->joints.has_parts) orr_run_joints(step, &link_cache->joints, ORR_WARM_START);
    if (link_cache->joints.packs.count > 0) orr_run_joints(step, &link_cache->joints, ORR_SOLVE);
}

void orr_relax_joints(orr_step *step, orr_link_cache *link_cache) {
    const bool has_work = step->solver.is_last_substep || link_cache->any_touched || link_cache->joints.has_parts;
    if (has_work && link_cache->joints.packs.count > 0) orr_run_joints(step, &link_cache->joints, ORR_RELAX);
    for (int sweep = 1; sweep < MESH_SWEEPS && link_cache->joints.has_parts; sweep++)
        orr_run_joints(step, &link_cache->joints, ORR_RELAX_AGAIN);
}

float orr_next_joint_force(const orr_step *step, const orr_link_cache *link_cache, const orr_link *link) {
    const orr_joint_lanes *joint = orr_lanes_of(link_cache, link);
    const uint32_t lane = orr_lane_of(link);
    const bool is_line = link->def.kind <= ORR_SPRING || link->def.kind == ORR_PULLEY;
    const float last = vec_length((orr_vec2){joint->impulse[0][lane], is_line ? 0.0f : joint->impulse[1][lane]});
    return minf((joint->total_force[lane] + last) / step->dt, ORR_LINK_FORCE_MAX);
}

static void count_turns(orr_world *world, orr_link_cache *link_cache, const orr_joint_pack *pack) {
    const orr_joint_set *set = &link_cache->joints;
    for (uint32_t index = 0; index < set->plans.at[pack->plan].joint_count; index++) {
        const orr_joint_lanes *joint = &set->joints.at[pack->first_joint + index];
        for (uint32_t lane = 0; lane < pack->lane_count; lane++) {
            if (joint->turns[lane] == 0.0f) continue;
            orr_link *link = &world->state.links.at[joint->source[lane]];
            link->turns = clampd(link->turns + (double)joint->turns[lane], -ORR_TURNS_MAX, ORR_TURNS_MAX);
            if (link->def.limited || link->def.sprung) orr_reload_joint(world, link_cache, link);
        }
    }
}

void orr_commit_joints(orr_world *world, orr_step *step, orr_link_cache *link_cache) {
    const orr_joint_set *set = &link_cache->joints;
    if (set->packs.count > 0) orr_run_joints(step, set, ORR_STORE);
    for (const orr_joint_pack *pack = set->packs.at; pack < set->packs.at + set->packs.count; pack++) {
        if (pack->has_turned) count_turns(world, link_cache, pack);
    }
    for (uint32_t i = 0; i < link_cache->idle_hinges.count; i++) {
        orr_link *link = &world->state.links.at[link_cache->idle_hinges.at[i]];
        const double turned = (double)step->velocity[link->b].delta_angle - (double)step->velocity[link->a].delta_angle;
        if (turned != 0.0) orr_set_turns(link, orr_travel_of(world, link) + (link->b != 0 ? turned : -turned));
    }
}
