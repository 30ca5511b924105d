// Resolves impacts as events. Within a substep every body moves in a straight line. The first two lines to cross get
// the exact two-body impulse, both bodies search along their new lines, and so on in order of time.
#include "ccd/toi_solver.h"
#include "ccd/convex_impact.h"
#include "ccd/impact_site.h"
#include "geometry/walls.h"

/// A body may take IMPACTS_MAX impacts in one substep from bodies no lighter than itself, and is then frozen. An
/// inelastic impact counts INELASTIC_WEIGHT times, since freezing gives the result that a run of them tends to.
/// So does any impact in a crowd of shapes, where impacts are dear.
enum { IMPACTS_MAX = 64, INELASTIC_WEIGHT = 8 };

enum { QUEUE_WORK = 16, SHAPES_WORK = 4096 }; ///< See ORR_IMPACT_WORK_MAX.

static bool mark_fast(orr_step *step, orr_ccd *ccd, uint32_t slot) {
    if (step->fast_index[slot] != 0 || !orr_is_dynamic(step->world, slot)) return true;
    if (!ORR_FITS_ANOTHER(step->memory, ccd->fast_bodies)) return false;
    const uint32_t index = ccd->fast_bodies.count++;
    ccd->fast_bodies.at[index] = (orr_fast_body){.slot = slot, .cluster = index};
    step->fast_index[slot] = index + 1;
    return true;
}

void orr_clear_fast_bodies(orr_step *step, orr_ccd *ccd) {
    while (ccd->fast_bodies.count > 0) step->fast_index[ccd->fast_bodies.at[--ccd->fast_bodies.count].slot] = 0;
}

static bool is_frozen(const orr_step *step, const orr_ccd *ccd, uint32_t slot) {
    const orr_fast_body *fast = orr_fast_body_of(step, ccd, slot);
    return fast && fast->frozen;
}

/// A body that is only early or late on its predicted line still has the right contacts. One that has left the line,
/// or whose velocity has jumped in this substep, has not.
/// @return The square of how far it is off.
static float deviation_of(const orr_step *step, uint32_t slot) {
    const orr_prediction *prediction = &step->world->derived.prediction[slot];
    const orr_delta *delta = &step->delta[slot];
    const float along =
        vec_dot(delta->delta_pos, prediction->move) / maxf(vec_dot(prediction->move, prediction->move), 1e-20f);
    const orr_vec2 off = vec_sub(delta->delta_pos, vec_scale(prediction->move, clampf(along, 0.0f, 1.0f)));
    const orr_vec2 jolt = vec_scale(vec_sub(step->velocity[slot].vel, delta->presolve_vel), step->solver.h);
    return maxf(vec_dot(off, off), vec_dot(jolt, jolt));
}

/// A dull body in a crowd may sink into others by some of its size, and so may stray that far before it must search.
static float allowed_deviation(const orr_step *step, uint32_t slot) {
    const bool is_dull = step->crowded[slot] && !(step->world->state.flags[slot] & BODY_LIVELY);
    return is_dull ? 0.5f * step->world->derived.extent[slot].size : 0.0f;
}

/// Records a hit for each part of an impact's site.
static bool record_hits(orr_step *step, orr_ccd *ccd, const orr_toi_event *impact, const orr_impact_response *response,
                        const orr_site_parts *parts, orr_blow blow) {
    if (response->restitution_speed > 0.0f && !step->world->report_contacts) return true;
    const uint32_t dynamic = orr_is_dynamic(step->world, impact->b) ? impact->b : impact->a;
    const orr_vec2 arm = dynamic == impact->a ? response->site.arms.a : response->site.arms.b;
    const orr_pos middle = pos_add(orr_centre_at(step, dynamic, impact->time), pos_of(arm));
    float shares[ORR_SITE_PARTS_MAX];
    shares[0] = 1.0f;
    if (parts->count > 1) orr_share_impulse(parts, blow.centre, shares);
    for (uint32_t i = 0; i < parts->count; i++) {
        if (!ORR_FITS_ANOTHER(step->memory, ccd->hits)) return false;
        const orr_site_part *part = &parts->at[i];
        const orr_vec2 offset = vec_scale(vec_perp(impact->normal), 0.5f * (part->low + part->high));
        ccd->hits.at[ccd->hits.count++] = (orr_toi_hit){part->a,
                                                        part->b,
                                                        part->feature,
                                                        response->restitution_speed > 0.0f,
                                                        pos_add(middle, pos_of(offset)),
                                                        vec_scale(impact->normal, part->sign),
                                                        maxf(response->speed, 0.0f),
                                                        blow.impulse * shares[i],
                                                        false};
    }
    return true;
}

/// Records where an impact bent a body's path, if there is a sensor to follow it.
static bool record_waypoint(orr_step *step, orr_ccd *ccd, uint32_t slot, float time) {
    if (step->world->awake_set.sensors.count == 0) return true;
    if (!ORR_FITS_ANOTHER(step->memory, ccd->waypoints)) return false;
    const float when =
        ((float)step->substep + 1.0f + time * step->solver.inv_h) / (float)step->world->state.settings.substeps;
    const orr_vec2 delta_pos = vec_add(step->delta[slot].delta_pos, vec_scale(step->velocity[slot].vel, time));
    ccd->waypoints.at[ccd->waypoints.count++] = (orr_waypoint){slot, when, delta_pos};
    return true;
}

/// Names the sleeper of an impact, and the region that it might be carried through. The step wakes all of that region,
/// so that few attempts are needed.
static void note_sleeper(const orr_step *step, orr_ccd *ccd, const orr_toi_event *impact,
                         const orr_impact_response *response) {
    const orr_world *world = step->world;
    const uint32_t sleeper = orr_is_asleep(world, impact->a) ? impact->a : impact->b;
    const float radius = orr_outer_radius(world, sleeper);
    const float carry = clampf(2.0f * response->approach * step->dt, 0.0f, 16.0f * radius);
    ccd->sleeper = sleeper;
    ccd->wake_aabb = aabb_around(orr_centre_of(world, sleeper), radius + carry);
}

static orr_impact_site site_of(const orr_step *step, const orr_toi_event *impact, orr_site_parts *parts) {
    if (!impact->at_core && !orr_is_circle_pair(step, impact->a, impact->b))
        return orr_convex_site_of(step, impact, parts);
    parts->count = 1;
    parts->at[0] = (orr_site_part){impact->a, impact->b, impact->feature, .sign = 1.0f};
    if (impact->at_core) return orr_core_site_of(step, impact);
    const orr_circle_pair pair = orr_make_circle_pair(step->world, impact->a, impact->b);
    return (orr_impact_site){orr_arms_at(step, &pair, impact->normal, impact->time), 0.0f};
}

/// Notes what a body has run into, if that is not dynamic, in case it ends the substep frozen.
static void note_support(const orr_step *step, orr_ccd *ccd, const orr_toi_event *impact,
                         const orr_impact_response *response) {
    const orr_impact_site site = response->site;
    const bool support_is_a = !orr_is_dynamic(step->world, impact->a);
    if (!support_is_a && orr_is_dynamic(step->world, impact->b)) return;
    const orr_velocity *support = &step->velocity[support_is_a ? impact->a : impact->b];
    orr_fast_body *fast = orr_fast_body_of(step, ccd, support_is_a ? impact->b : impact->a);
    fast->supported = true;
    fast->support_normal = vec_scale(impact->normal, support_is_a ? 1.0f : -1.0f);
    fast->support_vel =
        vec_add(support->vel, vec_scale(vec_perp(support_is_a ? site.arms.a : site.arms.b), support->spin));
    fast->flat_support = site.half_width > 0.0f;
    fast->support_spin = support->spin;
    fast->support_friction = fast->flat_support ? response->material.friction : 0.0f;
    fast->support_vel =
        vec_add(fast->support_vel, vec_scale(vec_perp(fast->support_normal), -response->material.speed));
}

/// A heavy body that ploughs through a crowd is hardly turned aside by each impact. It searches anew only when it has
/// strayed from the path that it last searched by some of the size of the smaller body.
static bool has_strayed(const orr_step *step, orr_ccd *ccd, uint32_t slot, orr_velocity before, uint32_t hit) {
    orr_fast_body *fast = orr_fast_body_of(step, ccd, slot);
    const orr_extent *extent = step->world->derived.extent;
    const orr_quad change = quad_abs(step->velocity[slot].all - before.all);
    fast->strayed += (change[0] + change[1] + change[2] * extent[slot].turning_radius) * step->solver.h;
    const bool is_lively = (step->world->state.flags[slot] | step->world->state.flags[hit]) & BODY_LIVELY;
    return fast->frozen || is_lively || fast->strayed > 0.25f * minf(extent[slot].size, extent[hit].size);
}

static orr_pass_result resolve(orr_world *world, orr_step *step, orr_ccd *ccd, const orr_toi_event *impact) {
    const uint32_t ends[] = {impact->a, impact->b};
    orr_site_parts parts;
    const orr_impact_response response = orr_compute_response(step, impact, site_of(step, impact, &parts));
    if (orr_is_asleep(world, impact->a) || orr_is_asleep(world, impact->b)) {
        note_sleeper(step, ccd, impact, &response);
        return ORR_PASS_HIT_SLEEPER;
    }
    if (!mark_fast(step, ccd, impact->a) || !mark_fast(step, ccd, impact->b)) return ORR_PASS_NEEDS_ROOM;

    const uint32_t lighter =
        world->derived.solver_mass[impact->a].mass < world->derived.solver_mass[impact->b].mass ? impact->a : impact->b;
    uint32_t *impact_count = &orr_fast_body_of(step, ccd, lighter)->impact_count;
    const bool of_shapes = !orr_is_circle_pair(step, impact->a, impact->b);
    const bool in_crowd = of_shapes && orr_in_crowd(step, impact->a, impact->b);
    *impact_count += response.restitution_speed > 0.0f && !in_crowd ? 1 : INELASTIC_WEIGHT;
    ccd->work += of_shapes ? SHAPES_WORK : 0;
    bool redirected[] = {orr_is_dynamic(world, impact->a), orr_is_dynamic(world, impact->b)};
    const orr_velocity before[] = {step->velocity[impact->a], step->velocity[impact->b]};
    if (is_frozen(step, ccd, impact->a) || is_frozen(step, ccd, impact->b) || *impact_count > IMPACTS_MAX) {
        orr_freeze_pair(step, ccd, impact, &response, redirected);
    } else if (!record_hits(step, ccd, impact, &response, &parts, orr_apply_impact(step, impact, &response))) {
        return ORR_PASS_NEEDS_ROOM;
    }
    note_support(step, ccd, impact, &response);

    for (int i = 0; i < 2; i++) {
        if (redirected[i] && ends[i] != lighter && orr_in_crowd(step, impact->a, impact->b))
            redirected[i] = has_strayed(step, ccd, ends[i], before[i], lighter);
        if (!redirected[i]) continue;
        orr_fast_body_of(step, ccd, ends[i])->strayed = 0.0f;
        orr_fast_body_of(step, ccd, ends[i])->stamp++;
        orr_enlarge_aabb_for_path(world, step, ends[i], impact->time);
        if (!record_waypoint(step, ccd, ends[i], impact->time)) return ORR_PASS_NEEDS_ROOM;
    }
    for (int i = 0; i < 2; i++) {
        if (redirected[i]) orr_queue_impacts_of(step, ccd, ends[i], impact->time);
    }
    return ORR_PASS_OK;
}

static orr_pass_result search_result(const orr_step *step, const orr_ccd *ccd) {
    if (step->memory->has_requests) return ORR_PASS_NEEDS_ROOM;
    return ccd->work <= ORR_IMPACT_WORK_MAX ? ORR_PASS_OK : ORR_PASS_OVER_BUDGET;
}

orr_pass_result orr_solve_impacts(orr_world *world, orr_step *step, const orr_constraint_graph *graph, orr_ccd *ccd,
                                  orr_slot_list off_course) {
    if (step->substep == 0) {
        ccd->hits.count = ccd->waypoints.count = 0;
        ccd->interior = orr_interior_aabb(&world->state.settings.bounds);
    }
    ccd->queue.count = 0;
    for (uint32_t i = 0; i < off_course.count; i++) {
        const uint32_t slot = off_course.at[i];
        const orr_vec2 vel = step->velocity[slot].vel;
        if (!quad_is_finite(step->velocity[slot].all)) return ORR_PASS_OVERFLOWED;
        if (vec_dot(vel, vel) > ORR_SPEED_MAX * ORR_SPEED_MAX) {
            const orr_vec2 limited = vec_limit(vel, ORR_SPEED_MAX);
            step->delta[slot].delta_pos =
                vec_add(step->delta[slot].delta_pos, vec_scale(vec_sub(limited, vel), step->solver.h));
            step->velocity[slot].vel = limited;
        }
        const float deviation = deviation_of(step, slot);
        const float tolerance = world->derived.prediction[slot].tolerance;
        const float allowed = allowed_deviation(step, slot);
        if (!(deviation > tolerance * tolerance)) continue;
        if (deviation <= allowed * allowed) {
            orr_enlarge_aabb_for_path(world, step, slot, -step->solver.h);
        } else if (!mark_fast(step, ccd, slot)) {
            return ORR_PASS_NEEDS_ROOM;
        }
    }

    orr_queue_first_impacts(world, step, graph, ccd);
    // Only a body that is redirected adds to the queue, and each impact that redirects one either counts toward its
    // IMPACTS_MAX or takes it down the list of orr_freezing. No comparison of floats has a part in that bound.
    while (ccd->queue.count > 0 && search_result(step, ccd) == ORR_PASS_OK) {
        ccd->work += QUEUE_WORK;
        const orr_toi_event impact = orr_next_impact(ccd);
        const bool holds =
            impact.stamp_a == orr_stamp_of(step, ccd, impact.a) && impact.stamp_b == orr_stamp_of(step, ccd, impact.b);
        const orr_pass_result result = holds ? resolve(world, step, ccd, &impact) : ORR_PASS_OK;
        if (result != ORR_PASS_OK) return result;
    }
    return search_result(step, ccd);
}
