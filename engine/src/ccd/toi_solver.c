// Hard meetings are events. Within a substep every body moves in a straight line; the first two lines to meet get the
// exact two-body impulse, both bodies look along their new lines, and so on in order of time.
#include "ccd/toi_solver.h"

#include "edit/edit.h"

/// Blows that a body may take in one substep from bodies no lighter than itself; after that it is jammed. A dull blow
/// counts as several, since a jam gives what a run of them is heading for.
enum { IMPACTS_MAX = 64, INELASTIC_WEIGHT = 8 };

enum { QUEUE_WORK = 16 }; ///< See ORR_IMPACT_WORK_MAX.

static bool mark_fast(orr_world *world, uint32_t slot) {
    if (world->fast_index[slot] != 0 || !orr_is_dynamic(world, slot)) return true;
    if (!ORR_FITS_ANOTHER(world, world->ccd.fast_bodies)) return false;
    const uint32_t index = world->ccd.fast_bodies.count++;
    world->ccd.fast_bodies.at[index] = (orr_fast_body){.slot = slot, .cluster = index};
    world->fast_index[slot] = index + 1;
    return true;
}

void orr_clear_fast_bodies(orr_world *world) {
    orr_ccd *ccd = &world->ccd;
    while (ccd->fast_bodies.count > 0) world->fast_index[ccd->fast_bodies.at[--ccd->fast_bodies.count].slot] = 0;
}

static bool is_frozen(const orr_world *world, uint32_t slot) {
    const orr_fast_body *fast = orr_fast_body_of(world, slot);
    return fast && fast->frozen;
}

/// A body that is only early or late still has the right contacts. One that has left its line, or has been jolted
/// since its contacts were judged, has not.
static bool has_left_prediction(const orr_world *world, uint32_t slot) {
    const orr_prediction *prediction = &world->prediction[slot];
    const orr_delta *delta = &world->delta[slot];
    const float along =
        vec_dot(delta->delta_pos, prediction->move) / maxf(vec_dot(prediction->move, prediction->move), 1e-20f);
    const orr_vec2 off = vec_sub(delta->delta_pos, vec_scale(prediction->move, clampf(along, 0.0f, 1.0f)));
    const orr_vec2 jolt = vec_scale(vec_sub(world->velocity[slot].vel, delta->presolve_vel), world->solver.h);
    return maxf(vec_dot(off, off), vec_dot(jolt, jolt)) > prediction->tolerance * prediction->tolerance;
}

static void apply_impulse(orr_world *world, uint32_t slot, orr_vec2 impulse, orr_vec2 arm, float time) {
    if (!orr_is_dynamic(world, slot)) return;
    const orr_solver_mass *solver_mass = &world->solver_mass[slot];
    orr_redirect(world, slot, vec_scale(impulse, solver_mass->inv_mass),
                 vec_cross(arm, impulse) * solver_mass->inv_inertia, time);
}

static void apply_impulses(orr_world *world, const orr_toi_event *impact, orr_arms arms, orr_vec2 impulse) {
    apply_impulse(world, impact->a, vec_scale(impulse, -1.0f), arms.a, impact->time);
    apply_impulse(world, impact->b, impulse, arms.b, impact->time);
}

/// @return The impulse along the normal.
static float apply_impact(orr_world *world, const orr_toi_event *impact, const orr_impact_response *response) {
    const uint32_t a = impact->a;
    const uint32_t b = impact->b;
    const orr_vec2 tangent = vec_perp(impact->normal);
    const float change = response->restitution_speed > 0.0f
                             ? maxf(response->speed + response->restitution_speed, response->approach)
                             : response->approach;
    const float normal_impulse = change * orr_mass_along(world, a, b, response->arms, impact->normal);
    apply_impulses(world, impact, response->arms, vec_scale(impact->normal, normal_impulse));
    const float slip = vec_dot(orr_relative_vel(world, a, b, response->arms), tangent) + response->material.speed;
    const float grip = response->material.friction * normal_impulse;
    const float tangent_impulse = clampf(-slip * orr_mass_along(world, a, b, response->arms, tangent), -grip, grip);
    apply_impulses(world, impact, response->arms, vec_scale(tangent, tangent_impulse));
    return normal_impulse;
}

static bool record_hit(orr_world *world, const orr_toi_event *impact, const orr_circle_pair *pair,
                       const orr_impact_response *response, float normal_impulse) {
    if (response->restitution_speed > 0.0f && !world->report_contacts) return true;
    if (!ORR_FITS_ANOTHER(world, world->ccd.hits)) return false;
    const orr_vec2 arm = pair->circle == impact->a ? response->arms.a : response->arms.b;
    world->ccd.hits.at[world->ccd.hits.count++] =
        (orr_toi_hit){impact->a,
                      impact->b,
                      impact->feature,
                      response->restitution_speed > 0.0f,
                      pos_add(orr_centre_at(world, pair->circle, impact->time), pos_of(arm)),
                      impact->normal,
                      maxf(response->speed, 0.0f),
                      normal_impulse,
                      false};
    return true;
}

/// Sensors follow a body round each corner of its path.
static bool record_waypoint(orr_world *world, uint32_t slot, float time) {
    if (world->awake_set.sensors.count == 0) return true;
    if (!ORR_FITS_ANOTHER(world, world->ccd.waypoints)) return false;
    const float when =
        ((float)world->substep + 1.0f + time * world->solver.inv_h) / (float)world->scalars.settings.substeps;
    const orr_vec2 delta_pos = vec_add(world->delta[slot].delta_pos, vec_scale(world->velocity[slot].vel, time));
    world->ccd.waypoints.at[world->ccd.waypoints.count++] = (orr_waypoint){slot, when, delta_pos};
    return true;
}

/// Wakes the sleeper of an impact, and all that the blow might carry it into, so that few attempts are needed.
static void wake_sleeper(orr_world *world, const orr_toi_event *impact, const orr_impact_response *response) {
    const uint32_t sleeper = orr_is_asleep(world, impact->a) ? impact->a : impact->b;
    const float radius = orr_outer_radius(world, sleeper);
    const float carry = clampf(2.0f * response->approach * world->dt, 0.0f, 16.0f * radius);
    orr_wake_island(world, sleeper, ORR_TIME_TO_SLEEP);
    orr_wake_within(world, aabb_around(orr_centre_of(world, sleeper), radius + carry), ORR_TIME_TO_SLEEP);
    world->hit_sleeper = true;
}

static bool resolve(orr_world *world, const orr_toi_event *impact) {
    const uint32_t ends[] = {impact->a, impact->b};
    const orr_circle_pair pair = orr_make_circle_pair(world, impact->a, impact->b);
    const orr_impact_response response = orr_compute_response(world, &pair, impact);
    if (orr_is_asleep(world, impact->a) || orr_is_asleep(world, impact->b)) {
        wake_sleeper(world, impact, &response);
        return false;
    }
    if (!mark_fast(world, impact->a) || !mark_fast(world, impact->b)) return false;
    const uint32_t lighter =
        world->solver_mass[impact->a].mass < world->solver_mass[impact->b].mass ? impact->a : impact->b;
    uint32_t *impact_count = &orr_fast_body_of(world, lighter)->impact_count;
    *impact_count += response.restitution_speed > 0.0f ? 1 : INELASTIC_WEIGHT;
    const bool was_frozen[] = {is_frozen(world, impact->a), is_frozen(world, impact->b)};
    if (was_frozen[0] || was_frozen[1] || *impact_count > IMPACTS_MAX) {
        orr_freeze_pair(world, impact, &response);
    } else if (!record_hit(world, impact, &pair, &response, apply_impact(world, impact, &response))) {
        return false;
    }
    if (pair.non_dynamic != ORR_BOTH_DYNAMIC) {
        const bool support_is_a = pair.non_dynamic == impact->a;
        const orr_velocity *non_dynamic = &world->velocity[pair.non_dynamic];
        orr_fast_body *fast = orr_fast_body_of(world, ends[support_is_a]);
        fast->supported = true;
        fast->support_normal = vec_scale(impact->normal, support_is_a ? 1.0f : -1.0f);
        fast->support_vel = vec_add(
            non_dynamic->vel, vec_scale(vec_perp(support_is_a ? response.arms.a : response.arms.b), non_dynamic->spin));
    }
    for (int i = 0; i < 2; i++) {
        if (!orr_is_dynamic(world, ends[i]) || was_frozen[i]) continue;
        orr_fast_body_of(world, ends[i])->stamp++;
        orr_enlarge_aabb_for_path(world, ends[i], impact->time);
        if (!record_waypoint(world, ends[i], impact->time)) return false;
    }
    for (int i = 0; i < 2; i++) {
        if (orr_is_dynamic(world, ends[i]) && !was_frozen[i]) orr_queue_impacts_of(world, ends[i], impact->time);
    }
    return true;
}

/// A shape sweeps its core, which the ground never lets through, if it moves or turns too fast for its contacts to be
/// trusted, or if one with the ground is giving way.
static bool mark_fast_shapes(orr_world *world) {
    FOR_SOME_AWAKE(slot, 0, world->awake_set.has_shapes ? world->awake_set.count : 0) {
        const orr_velocity *velocity = &world->velocity[slot];
        const float move = (fabsf(velocity->vel.x) + fabsf(velocity->vel.y)) * world->dt;
        const bool wild = move > 2.0f * world->prediction[slot].tolerance || fabsf(velocity->spin) * world->dt > 0.3f;
        if (wild && (world->flags[slot] & BODY_NON_CIRCULAR) && !mark_fast(world, slot)) return false;
    }
    for (uint32_t i = 0; i < world->static_contacts.count; i++) {
        const orr_contact *contact = &world->contacts.at[world->static_contacts.at[i]];
        const uint32_t slot = orr_is_dynamic(world, contact->b) ? contact->b : contact->a;
        const orr_pack *pack = orr_pack_of(world, contact);
        const uint32_t lane = contact->lane % 8;
        const orr_vec2 vel = vec_sub(world->velocity[contact->b].vel, world->velocity[contact->a].vel);
        const float separation =
            pack->separation[lane] + (vel.x * pack->normal_x[lane] + vel.y * pack->normal_y[lane]) * world->solver.h;
        if (separation < -0.25f * orr_inner_radius(world, slot) && !mark_fast(world, slot)) return false;
    }
    return true;
}

static bool may_go_on(const orr_world *world) {
    return !world->memory.has_requests && world->ccd.work <= ORR_IMPACT_WORK_MAX;
}

bool orr_solve_impacts(orr_world *world, uint32_t off_course) {
    orr_ccd *ccd = &world->ccd;
    if (world->substep == 0) {
        ccd->hits.count = ccd->waypoints.count = 0;
        ccd->interior = orr_interior_aabb(&world->scalars.settings.bounds);
    }
    ccd->queue.count = 0;
    for (uint32_t i = 0; i < off_course; i++) {
        const uint32_t slot = world->scratch[i];
        const orr_vec2 vel = world->velocity[slot].vel;
        if (!quad_is_finite(world->velocity[slot].all)) return false;
        if (vec_dot(vel, vel) > ORR_SPEED_MAX * ORR_SPEED_MAX) {
            const orr_vec2 allowed = vec_limit(vel, ORR_SPEED_MAX);
            world->delta[slot].delta_pos =
                vec_add(world->delta[slot].delta_pos, vec_scale(vec_sub(allowed, vel), world->solver.h));
            world->velocity[slot].vel = allowed;
        }
        if (has_left_prediction(world, slot) && !mark_fast(world, slot)) return false;
    }
    if (!mark_fast_shapes(world)) return false;
    orr_queue_first_impacts(world);
    // Only a body that was not waiting adds to the queue, and each impact either counts toward the BLOWS_MAX of one
    // or makes one wait. No test of a float has a part in that bound.
    while (ccd->queue.count > 0 && may_go_on(world)) {
        ccd->work += QUEUE_WORK;
        const orr_toi_event impact = orr_next_impact(world);
        const bool holds =
            impact.stamp_a == orr_stamp_of(world, impact.a) && impact.stamp_b == orr_stamp_of(world, impact.b);
        if (holds && !resolve(world, &impact)) return false;
    }
    return may_go_on(world);
}
