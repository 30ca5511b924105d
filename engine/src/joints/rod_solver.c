// Runs the rod kernel until every rod is at its length, and sees that rods never add energy.
#include "step/step.h"

/// The kernel takes the anchor of a path for the origin.
static void measure_from_anchor(orr_world *world, uint32_t step) {
    const orr_link *link = &world->links.at[world->rods.path_links.at[step]];
    if (link->b != 0) return;
    orr_rod_row *row = &world->rods.rows.at[link->place / 8];
    const uint32_t lane = link->place % 8;
    const orr_vec2 offset = vec_of(pos_sub(link->def.anchor, world->pos[link->a]));
    row->offset_x[lane] = row->body[lane] == 0 ? offset.x : -offset.x;
    row->offset_y[lane] = row->body[lane] == 0 ? offset.y : -offset.y;
}

void orr_load_rods(orr_world *world) {
    const orr_rods *rods = &world->rods;
    if (rods->rows.count == 0) return;
    world->kernel->load_rods(&world->solver, rods->rows.at, rods->rows.count);
    for (const orr_path *path = rods->paths.at; path < rods->paths.at + rods->paths.count; path++) {
        measure_from_anchor(world, path->first);
        measure_from_anchor(world, path->first + path->count - 1);
    }
}

float orr_next_force(const orr_world *world, const orr_link *link) {
    if (link->place == 0) return link->next_force;
    const orr_rod_row *row = &world->rods.rows.at[link->place / 8];
    return fabsf(
        orr_amount((row->total_pull[link->place % 8] + row->pull[link->place % 8]) * world->solver.mean_force));
}

void orr_commit_rods(orr_world *world) {
    if (world->rods.rows.count > 0)
        world->kernel->unload_rods(&world->solver, world->rods.rows.at, world->rods.rows.count);
}

// Had a net's impulses been s times as large, they would have added the energy
//     s (work - 2 change) + s^2 change,      change = sum of m |dv|^2 / 2.
// That may not exceed what its compliant rods held. @return The share of the impulses that does.
static float excess_of(const orr_net *net) {
    if (net->work - net->change <= net->stored || net->change <= 0.0) return 0.0f;
    const double slope = net->work - 2 * net->change;
    const double allowed = (sqrt(slope * slope + 4 * net->change * net->stored) - slope) / (2 * net->change);
    return 1.0f - (float)clampd(allowed, 0.0, 1.0);
}

static void audit_nets(orr_world *world) {
    orr_rods *rods = &world->rods;
    for (uint32_t i = 0; i < rods->nets.count; i++) rods->nets.at[i] = (orr_net){0};
    for (uint32_t i = 0; i < rods->bundles.count; i++) {
        const orr_bundle *bundle = &rods->bundles.at[i];
        for (uint32_t lane = 0; lane < 8; lane++) {
            rods->nets.at[bundle->net[lane]].work += (double)bundle->work[lane];
            rods->nets.at[bundle->net[lane]].stored += (double)bundle->stored[lane];
        }
    }
    const orr_velocity *velocity = world->velocity;
    const orr_knot *end = rods->knots.at + rods->knots.count;
    for (orr_knot *knot = rods->knots.at; knot < end;) {
        const uint32_t net = knot->net;
        double change = 0.0;
        for (; knot < end && knot->net == net; knot++) {
            const orr_vec2 gained = knot->vel = vec_sub(velocity[knot->slot].vel, knot->vel);
            change += (double)(world->bulk[knot->slot].mass * vec_dot(gained, gained));
        }
        rods->nets.at[net].change += change / 2;
    }
    rods->in_excess = false;
    for (uint32_t i = 0; i < rods->nets.count; i++) {
        rods->nets.at[i].excess = excess_of(&rods->nets.at[i]);
        rods->in_excess |= rods->nets.at[i].excess > 0.0f;
    }
}

void orr_pull_rods(orr_world *world) {
    orr_rods *rods = &world->rods;
    for (uint32_t i = 0; i < rods->knots.count; i++)
        rods->knots.at[i].vel = world->velocity[rods->knots.at[i].slot].vel;
    bool corrected = true;
    for (int pass = 0; corrected; pass++) {
        corrected = false;
        for (uint32_t i = 0; i < rods->bundles.count; i++) {
            corrected |= world->kernel->pull_rods(&world->solver, &rods->bundles.at[i], rods->rows.at, rods->factors.at,
                                                  pass, pass < world->tally.settings.iterations);
        }
    }
    audit_nets(world);
}

// The excess has moved the bodies to where the rods want them. It must not stay with them as speed.
void orr_drain_rods(orr_world *world) {
    const orr_rods *rods = &world->rods;
    for (uint32_t i = 0; rods->in_excess && i < rods->knots.count; i++) {
        const orr_knot *knot = &rods->knots.at[i];
        const uint32_t actor = world->actor_of[knot->slot];
        if (actor != 0 && world->impacts.actors.at[actor - 1].grounded) continue; // The ground has taken it since.
        orr_velocity *velocity = &world->velocity[knot->slot];
        velocity->vel = vec_sub(velocity->vel, vec_scale(knot->vel, rods->nets.at[knot->net].excess));
    }
}
