// Runs the rod kernel until every rod is at its length, and sees that rods never add energy.
#include <assert.h>

#include "joints/joints.h"

/// The kernel takes slot 0 to be at the origin, so a rod to an anchor needs its offset corrected.
static void measure_from_anchor(const orr_world *world, orr_link_cache *link_cache, uint32_t position) {
    const orr_link *link = &world->state.links.at[link_cache->rods.chain_links.at[position]];
    if (link->b != 0) return;
    orr_rod_row *row = &link_cache->rods.rows.at[link->place / 8];
    const uint32_t lane = link->place % 8;
    const orr_vec2 offset = vec_of(pos_sub(link->def.anchor, world->state.pos[link->a]));
    row->offset_x[lane] = row->body[lane] == 0 ? offset.x : -offset.x;
    row->offset_y[lane] = row->body[lane] == 0 ? offset.y : -offset.y;
}

void orr_prepare_rods(orr_step *step, orr_link_cache *link_cache) {
    const orr_world *world = step->world;
    const orr_rods *rods = &link_cache->rods;
    if (rods->rows.count == 0) return;
    world->kernel->prepare_rods(&step->solver, rods->rows.at, rods->rows.count);
    for (const orr_rod_chain *chain = rods->chains.at; chain < rods->chains.at + rods->chains.count; chain++) {
        measure_from_anchor(world, link_cache, chain->first);
        measure_from_anchor(world, link_cache, chain->first + chain->count - 1);
    }
}

float orr_next_force(const orr_step *step, const orr_link_cache *link_cache, const orr_link *link) {
    assert(orr_link_is_active(step->world, link));
    if (link->joint_place != 0) return orr_next_joint_force(step, link_cache, link);
    if (link->place == 0) return link_cache->next_force.at[link - step->world->state.links.at];
    const orr_rod_row *row = &link_cache->rods.rows.at[link->place / 8];
    return fabsf(
        orr_clamp_force((row->total_pull[link->place % 8] + row->pull[link->place % 8]) * step->solver.mean_force));
}

void orr_commit_rods(orr_step *step, orr_link_cache *link_cache) {
    if (link_cache->rods.rows.count > 0)
        step->world->kernel->store_rods(&step->solver, link_cache->rods.rows.at, link_cache->rods.rows.count);
}

// Had a component's impulses been s times as large, they would have added the energy
//     s (work - 2 change) + s^2 change,      change = sum of m |dv|^2 / 2.
// That may not exceed what its compliant rods had stored. @return The fraction of the impulses that exceeds it.
static float excess_of(const orr_rod_component *component) {
    if (component->work - component->change <= component->stored || component->change <= 0.0) return 0.0f;
    const double slope = component->work - 2 * component->change;
    const double allowed =
        (sqrt(slope * slope + 4 * component->change * component->stored) - slope) / (2 * component->change);
    return 1.0f - (float)clampd(allowed, 0.0, 1.0);
}

static void measure_excess_energy(const orr_step *step, orr_link_cache *link_cache) {
    orr_rods *rods = &link_cache->rods;
    for (orr_rod_component *each = rods->components.at; each < rods->components.at + rods->components.count; each++)
        each->work = each->stored = each->change = 0.0;
    for (uint32_t i = 0; i < rods->chain_packs.count; i++) {
        const orr_chain_pack *chain_pack = &rods->chain_packs.at[i];
        for (uint32_t lane = 0; lane < 8; lane++) {
            rods->components.at[chain_pack->component[lane]].work += (double)chain_pack->work[lane];
            rods->components.at[chain_pack->component[lane]].stored += (double)chain_pack->stored[lane];
        }
    }
    const orr_velocity *velocity = step->velocity;
    const orr_rod_node *end = rods->nodes.at + rods->nodes.count;
    for (orr_rod_node *node = rods->nodes.at; node < end;) {
        const uint32_t component = node->component;
        double change = 0.0;
        for (; node < end && node->component == component; node++) {
            const orr_vec2 gained = node->vel = vec_sub(velocity[node->slot].vel, node->vel);
            change += (double)(step->world->derived.solver_mass[node->slot].mass * vec_dot(gained, gained));
        }
        rods->components.at[component].change += change / 2;
    }
    rods->in_excess = false;
    for (uint32_t i = 0; i < rods->components.count; i++) {
        rods->components.at[i].excess = excess_of(&rods->components.at[i]);
        rods->in_excess |= rods->components.at[i].excess > 0.0f;
    }
}

void orr_solve_rods(orr_step *step, orr_link_cache *link_cache) {
    orr_rods *rods = &link_cache->rods;
    for (uint32_t i = 0; i < rods->nodes.count; i++) rods->nodes.at[i].vel = step->velocity[rods->nodes.at[i].slot].vel;
    bool corrected = true;
    for (int iteration = 0; corrected; iteration++) {
        corrected = false;
        for (uint32_t i = 0; i < rods->chain_packs.count; i++) {
            corrected |= step->world->kernel->solve_rods(&step->solver, &rods->chain_packs.at[i], rods->rows.at,
                                                         rods->factors.at, iteration,
                                                         iteration < step->world->state.settings.iterations);
        }
    }
    measure_excess_energy(step, link_cache);
}

// The excess has moved the bodies to where the rods want them. It must not stay with them as speed.
void orr_remove_excess_rod_energy(orr_step *step, const orr_ccd *ccd, orr_link_cache *link_cache) {
    orr_rods *rods = &link_cache->rods;
    for (uint32_t i = 0; rods->in_excess && i < rods->nodes.count; i++) {
        const orr_rod_node *node = &rods->nodes.at[i];
        const orr_fast_body *fast = orr_fast_body_of(step, ccd, node->slot);
        if (fast && fast->supported) continue; // An impact with a non-dynamic body has taken that speed since.
        orr_velocity *velocity = &step->velocity[node->slot];
        velocity->vel = vec_sub(velocity->vel, vec_scale(node->vel, rods->components.at[node->component].excess));
    }
    orr_restore_rod_spin(step, rods);
}
