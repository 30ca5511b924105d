// Hard meetings are events. Within a substep every body moves in a straight line; the first two lines to meet get the
// exact two-body impulse, both bodies look along their new lines, and so on in order of time.
#include "ccd/toi_solver.h"

#include "edit/edit.h"

/// Blows that a body may take in one substep from bodies no lighter than itself; after that it is jammed. A dull blow
/// counts as several, since a jam gives what a run of them is heading for.
enum { BLOWS_MAX = 64, DULL_BLOW = 8 };

enum { QUEUE_WORK = 16 }; ///< See ORR_IMPACT_WORK_MAX.

static bool enlist(orr_world *world, uint32_t slot) {
    if (world->actor_of[slot] != 0 || !orr_is_dynamic(world, slot)) return true;
    if (!ORR_FITS_ANOTHER(world, world->impacts.actors)) return false;
    const uint32_t index = world->impacts.actors.count++;
    world->impacts.actors.at[index] = (orr_actor){.slot = slot, .jam = index};
    world->actor_of[slot] = index + 1;
    return true;
}

void orr_dismiss_actors(orr_world *world) {
    orr_impacts *impacts = &world->impacts;
    while (impacts->actors.count > 0) world->actor_of[impacts->actors.at[--impacts->actors.count].slot] = 0;
}

static bool is_waiting(const orr_world *world, uint32_t slot) {
    const orr_actor *actor = orr_actor_of(world, slot);
    return actor && actor->waits;
}

/// A body that is only early or late still has the right contacts. One that has left its line, or has been jolted
/// since its contacts were judged, has not.
static bool is_stray(const orr_world *world, uint32_t slot) {
    const orr_reach *reach = &world->reach[slot];
    const orr_shift *shift = &world->shift[slot];
    const float along = vec_dot(shift->moved, reach->move) / maxf(vec_dot(reach->move, reach->move), 1e-20f);
    const orr_vec2 off = vec_sub(shift->moved, vec_scale(reach->move, clampf(along, 0.0f, 1.0f)));
    const orr_vec2 jolt = vec_scale(vec_sub(world->velocity[slot].vel, shift->settled), world->solver.h);
    return maxf(vec_dot(off, off), vec_dot(jolt, jolt)) > reach->tolerance * reach->tolerance;
}

static void give_impulse(orr_world *world, uint32_t slot, orr_vec2 impulse, orr_vec2 arm, float time) {
    if (!orr_is_dynamic(world, slot)) return;
    const orr_bulk *bulk = &world->bulk[slot];
    orr_redirect(world, slot, vec_scale(impulse, bulk->inv_mass), vec_cross(arm, impulse) * bulk->inv_inertia, time);
}

static void give_impulses(orr_world *world, const orr_impact *impact, orr_arms arms, orr_vec2 impulse) {
    give_impulse(world, impact->a, vec_scale(impulse, -1.0f), arms.a, impact->time);
    give_impulse(world, impact->b, impulse, arms.b, impact->time);
}

/// @return The impulse along the normal.
static float strike(orr_world *world, const orr_impact *impact, const orr_blow *blow) {
    const uint32_t a = impact->a;
    const uint32_t b = impact->b;
    const orr_vec2 tangent = vec_perp(impact->normal);
    const float change = blow->rebound > 0.0f ? maxf(blow->speed + blow->rebound, blow->approach) : blow->approach;
    const float push = change * orr_mass_along(world, a, b, blow->arms, impact->normal);
    give_impulses(world, impact, blow->arms, vec_scale(impact->normal, push));
    const float slip = vec_dot(orr_relative_vel(world, a, b, blow->arms), tangent) + blow->surface.speed;
    const float grip = blow->surface.friction * push;
    const float drag = clampf(-slip * orr_mass_along(world, a, b, blow->arms, tangent), -grip, grip);
    give_impulses(world, impact, blow->arms, vec_scale(tangent, drag));
    return push;
}

static bool note_hit(orr_world *world, const orr_impact *impact, const orr_pairing *pair, const orr_blow *blow,
                     float push) {
    if (blow->rebound > 0.0f && !world->report_contacts) return true;
    if (!ORR_FITS_ANOTHER(world, world->impacts.hits)) return false;
    const orr_vec2 arm = pair->ball == impact->a ? blow->arms.a : blow->arms.b;
    world->impacts.hits.at[world->impacts.hits.count++] =
        (orr_hit){impact->a,
                  impact->b,
                  impact->feature,
                  blow->rebound > 0.0f,
                  pos_add(orr_centre_at(world, pair->ball, impact->time), pos_of(arm)),
                  impact->normal,
                  maxf(blow->speed, 0.0f),
                  push,
                  false};
    return true;
}

/// Sensors follow a body round each corner of its path.
static bool note_bend(orr_world *world, uint32_t slot, float time) {
    if (world->roster.sensors.count == 0) return true;
    if (!ORR_FITS_ANOTHER(world, world->impacts.bends)) return false;
    const float when =
        ((float)world->substep + 1.0f + time * world->solver.inv_h) / (float)world->tally.settings.substeps;
    const orr_vec2 moved = vec_add(world->shift[slot].moved, vec_scale(world->velocity[slot].vel, time));
    world->impacts.bends.at[world->impacts.bends.count++] = (orr_bend){slot, when, moved};
    return true;
}

/// Wakes the sleeper of an impact, and all that the blow might carry it into, so that few attempts are needed.
static void rouse(orr_world *world, const orr_impact *impact, const orr_blow *blow) {
    const uint32_t sleeper = orr_is_asleep(world, impact->a) ? impact->a : impact->b;
    const float radius = orr_outer_radius(world, sleeper);
    const float carry = clampf(2.0f * blow->approach * world->dt, 0.0f, 16.0f * radius);
    orr_wake_island(world, sleeper, ORR_STILL_TIME);
    orr_wake_within(world, box_around(orr_centre_of(world, sleeper), radius + carry), ORR_STILL_TIME);
    world->roused = true;
}

static bool resolve(orr_world *world, const orr_impact *impact) {
    const uint32_t ends[] = {impact->a, impact->b};
    const orr_pairing pair = orr_pair_up(world, impact->a, impact->b);
    const orr_blow blow = orr_judge_blow(world, &pair, impact);
    if (orr_is_asleep(world, impact->a) || orr_is_asleep(world, impact->b)) {
        rouse(world, impact, &blow);
        return false;
    }
    if (!enlist(world, impact->a) || !enlist(world, impact->b)) return false;
    const uint32_t lighter = world->bulk[impact->a].mass < world->bulk[impact->b].mass ? impact->a : impact->b;
    uint32_t *blows = &orr_actor_of(world, lighter)->blows;
    *blows += blow.rebound > 0.0f ? 1 : DULL_BLOW;
    const bool waited[] = {is_waiting(world, impact->a), is_waiting(world, impact->b)};
    if (waited[0] || waited[1] || *blows > BLOWS_MAX) {
        orr_jam(world, impact, &blow);
    } else if (!note_hit(world, impact, &pair, &blow, strike(world, impact, &blow))) {
        return false;
    }
    if (pair.ground != ORR_NO_GROUND) {
        const bool ground_is_a = pair.ground == impact->a;
        const orr_velocity *ground = &world->velocity[pair.ground];
        orr_actor *actor = orr_actor_of(world, ends[ground_is_a]);
        actor->grounded = true;
        actor->ground_normal = vec_scale(impact->normal, ground_is_a ? 1.0f : -1.0f);
        actor->ground_vel =
            vec_add(ground->vel, vec_scale(vec_perp(ground_is_a ? blow.arms.a : blow.arms.b), ground->spin));
    }
    for (int i = 0; i < 2; i++) {
        if (!orr_is_dynamic(world, ends[i]) || waited[i]) continue;
        orr_actor_of(world, ends[i])->stamp++;
        orr_show_path(world, ends[i], impact->time);
        if (!note_bend(world, ends[i], impact->time)) return false;
    }
    for (int i = 0; i < 2; i++) {
        if (orr_is_dynamic(world, ends[i]) && !waited[i]) orr_seek(world, ends[i], impact->time);
    }
    return true;
}

/// A shape sweeps its core, which the ground never lets through, if it moves or turns too fast for its contacts to be
/// trusted, or if one with the ground is giving way.
static bool enlist_shapes(orr_world *world) {
    FOR_SOME_MOVERS(slot, 0, world->roster.has_shapes ? world->roster.mover_count : 0) {
        const orr_velocity *velocity = &world->velocity[slot];
        const float move = (fabsf(velocity->vel.x) + fabsf(velocity->vel.y)) * world->dt;
        const bool wild = move > 2.0f * world->reach[slot].tolerance || fabsf(velocity->spin) * world->dt > 0.3f;
        if (wild && (world->flags[slot] & BODY_SHAPED) && !enlist(world, slot)) return false;
    }
    for (uint32_t i = 0; i < world->footings.count; i++) {
        const orr_contact *contact = &world->contacts.at[world->footings.at[i]];
        const uint32_t slot = orr_is_dynamic(world, contact->b) ? contact->b : contact->a;
        const orr_pack *pack = orr_pack_of(world, contact);
        const uint32_t lane = contact->lane % 8;
        const orr_vec2 vel = vec_sub(world->velocity[contact->b].vel, world->velocity[contact->a].vel);
        const float gap =
            pack->gap[lane] + (vel.x * pack->normal_x[lane] + vel.y * pack->normal_y[lane]) * world->solver.h;
        if (gap < -0.25f * orr_inner_radius(world, slot) && !enlist(world, slot)) return false;
    }
    return true;
}

static bool may_go_on(const orr_world *world) {
    return !world->room.wanting && world->impacts.work <= ORR_IMPACT_WORK_MAX;
}

bool orr_resolve_impacts(orr_world *world, uint32_t off_course) {
    orr_impacts *impacts = &world->impacts;
    if (world->substep == 0) {
        impacts->hits.count = impacts->bends.count = 0;
        impacts->room = orr_room_within_walls(&world->tally.settings.bounds);
    }
    impacts->queue.count = 0;
    for (uint32_t i = 0; i < off_course; i++) {
        const uint32_t slot = world->scratch[i];
        const orr_vec2 vel = world->velocity[slot].vel;
        if (!quad_is_finite(world->velocity[slot].all)) return false;
        if (vec_dot(vel, vel) > ORR_SPEED_MAX * ORR_SPEED_MAX) {
            const orr_vec2 allowed = vec_limit(vel, ORR_SPEED_MAX);
            world->shift[slot].moved =
                vec_add(world->shift[slot].moved, vec_scale(vec_sub(allowed, vel), world->solver.h));
            world->velocity[slot].vel = allowed;
        }
        if (is_stray(world, slot) && !enlist(world, slot)) return false;
    }
    if (!enlist_shapes(world)) return false;
    orr_queue_first_impacts(world);
    // Only a body that was not waiting adds to the queue, and each impact either counts toward the BLOWS_MAX of one
    // or makes one wait. No test of a float has a part in that bound.
    while (impacts->queue.count > 0 && may_go_on(world)) {
        impacts->work += QUEUE_WORK;
        const orr_impact impact = orr_next_impact(world);
        const bool holds =
            impact.stamp_a == orr_stamp_of(world, impact.a) && impact.stamp_b == orr_stamp_of(world, impact.b);
        if (holds && !resolve(world, &impact)) return false;
    }
    return may_go_on(world);
}
