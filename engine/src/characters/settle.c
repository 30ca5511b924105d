// After the substeps, finds what each character stands on. One that was on the ground is kept there: it is lifted onto
// the step that it has walked into, or lowered onto ground that has fallen away, and its speed turns with the ground.
#include "ccd/toi_solver.h"
#include "characters/characters.h"
#include "characters/terrain.h"

#define COYOTE_TIME 0.1f   ///< s.
#define BEARING 0.02f      ///< A contact whose normal rises by less than this bears no weight.
#define LANDING_GAP 0.02   ///< m. A character that something bore in the tick lands on ground that is this near.
#define LEAVING_SPEED 0.1f ///< m/s. It does not land on ground that it leaves faster than this.

// A character that leaves its ground faster than these has been launched, and is not pulled back.
#define FLUNG_SPEED 1.0f    ///< m/s, if the ground may bounce, or is a catapult.
#define HOISTED_SPEED 0.01f ///< m/s, if a link, a grab or an attractor may be lifting it.

#define CATAPULT_SPEED 2.5f ///< m/s. Dynamic ground that rises faster than this is a catapult.

static void feel_contact(const orr_world *world, const orr_felt_contact *felt) {
    orr_walker *walker = felt->walker;
    const float impulse = felt->pack->total_normal_impulse[felt->lane];
    if (impulse == 0.0f) return;
    const float rise = vec_dot(felt->normal, walker->up);
    const float across = vec_dot(felt->normal, orr_right_of(walker->up));
    const bool is_steep = rise < walker->least_rise;
    walker->was_blocked |= is_steep && rise > -walker->least_rise;
    if (is_steep && rise > -BEARING && felt->pack->normal_impulse[felt->lane] > 0.0f)
        walker->is_wedged[across < 0.0f] = true;
    if (rise < BEARING) return;
    walker->is_borne = true;
    walker->wedge = felt->other;
    if (!orr_is_dynamic(world, felt->other))
        walker->deflection[is_steep] += impulse * across * world->derived.solver_mass[walker->slot].inv_mass;
}

static bool is_tethered(const orr_world *world, uint32_t slot) {
    const orr_state *state = &world->state;
    for (const orr_grab *grab = state->grabs.at; grab < state->grabs.at + state->grabs.count; grab++) {
        if (grab->slot == slot && !grab->gone) return true;
    }
    return (state->flags[slot] & BODY_LINKED) || world->awake_set.attractors.count > 0;
}

/// Returns whether a character was on the ground, and nothing but its own walking can have taken it off.
static bool keeps_to_ground(const orr_step *step, const orr_walker *walker, orr_vec2 relative_vel) {
    const orr_world *world = step->world;
    const uint32_t slot = (uint32_t)walker->slot;
    const orr_vec2 normal = walker->on_ground ? walker->normal : walker->character.ground_normal;
    if (vec_dot(normal, walker->up) < 0.99f * walker->least_rise ||
        vec_dot(world->derived.acceleration[slot].accel, normal) >= 0.0f)
        return false;
    const float leaving = vec_dot(relative_vel, normal);
    if (leaving <= HOISTED_SPEED) return true;
    const bool may_fling =
        (orr_is_dynamic(world, walker->ground) && vec_dot(walker->ground_vel, normal) > CATAPULT_SPEED) ||
        ((world->state.flags[slot] | world->state.flags[walker->ground]) & BODY_RESTITUTION);
    return !is_tethered(world, slot) && (!may_fling || leaving <= FLUNG_SPEED);
}

/// A character that runs over the edge of a drop does not roll round it, unless gravity would hold it there.
static bool runs_off(orr_terrain *terrain, const orr_foothold *hold, double speed) {
    const double radius = maxd(terrain->character.radius, 0.1);
    return hold->is_corner && hold->lift < -ORR_FOOTING_GAP && speed * hold->normal.x > 0.0 &&
           speed * speed > (double)terrain->walker->gravity * radius &&
           !orr_has_footing_beyond(terrain, hold, copysign(1.0, speed));
}

/// Returns how far to move a character onto a foothold. The last millimetre is left to the solver, unless the foothold
/// is not dynamic, and so cannot be set ringing.
static double lift_onto(const orr_terrain *terrain, const orr_foothold *hold) {
    const uint32_t flags = terrain->instant.world->state.flags[orr_slot_of_piece(hold->piece)];
    const double least = !(flags & BODY_NON_DYNAMIC) ? (double)ORR_SLOP : hold->is_plain ? (double)ORR_TOUCHING : 0.0;
    if (hold->lift < 0.0) return hold->lift < -least ? hold->lift : 0.0;
    const bool was_let_in = orr_lets_in(orr_tread_of(terrain->walker, hold->piece));
    const bool was_stepped_into = (flags & BODY_CHARACTER) && hold->lift > LANDING_GAP;
    return (was_let_in || was_stepped_into) && hold->lift > least ? hold->lift : 0.0;
}

/// Where a character has come to stand.
typedef struct stance {
    orr_foothold hold;
    uint32_t ground;
    orr_vec2 normal, ground_vel;
} stance;

static void move_by(orr_step *step, uint32_t slot, orr_vec2 move) {
    step->delta[slot].delta_pos = vec_add(step->delta[slot].delta_pos, move);
}

/// Gives a walking character a velocity along its new ground. A bend or a step in that takes none of its speed.
static void follow_ground(orr_step *step, const orr_walker *walker, const stance *now, bool was_moved) {
    const uint32_t slot = (uint32_t)walker->slot;
    orr_vec2 *vel = &step->velocity[slot].vel;
    const orr_vec2 relative = vec_sub(*vel, now->ground_vel);
    const float leaving = vec_dot(relative, now->normal);
    if (orr_is_dynamic(step->world, now->ground) || is_tethered(step->world, slot)) {
        if (was_moved) *vel = vec_sub(*vel, vec_scale(now->normal, maxf(leaving, 0.0f)));
        return;
    }
    const orr_vec2 along = orr_right_of(now->normal);
    const bool has_bent = was_moved || walker->tread_count > 0 || fabsf(vec_cross(now->normal, walker->normal)) > 1e-4f;
    const float speed =
        has_bent && walker->on_ground && walker->is_braced && !walker->was_blocked
            ? walker->planned_speed + vec_dot(vec_sub(orr_ground_vel_of(step, walker), now->ground_vel), along)
            : vec_dot(relative, along);
    *vel = vec_add(now->ground_vel, vec_scale(along, speed));
}

/// A slope with no friction has turned some of the character's fall into a slide. That is taken back, so that it lands
/// where it came down, with the speed that it had across.
static void land(orr_step *step, const orr_walker *walker, const stance *now) {
    const uint32_t slot = (uint32_t)walker->slot;
    orr_vec2 *vel = &step->velocity[slot].vel;
    const orr_vec2 right = orr_right_of(walker->up);
    const orr_vec2 along = orr_right_of(now->normal);
    const float deflection = walker->deflection[0] + (now->hold.is_plain ? 0.0f : walker->deflection[1]);
    float across = vec_dot(*vel, right) - deflection;
    if (deflection != 0.0f && !walker->was_blocked && !is_tethered(step->world, slot))
        across = walker->planned_speed + vec_dot(walker->ground_vel, right);
    const float most = deflection * step->dt;
    const float slid =
        clampf(vec_dot(step->delta[slot].delta_pos, right) - across * step->dt, minf(most, 0.0f), maxf(most, 0.0f));
    if (now->hold.is_plain) move_by(step, slot, vec_scale(along, -slid / vec_dot(along, right)));
    *vel = vec_add(now->ground_vel, vec_scale(along, across - vec_dot(now->ground_vel, right)));
}

static void set_footing(const orr_world *world, orr_character *character, const stance *now) {
    character->footing = now->hold.is_one_way ? ORR_ON_ONE_WAY : ORR_ON_SOLID;
    character->ground = world->state.id[now->ground];
    character->ground_normal = now->normal;
    character->ground_vel = vec_add(now->ground_vel, (orr_vec2){0});
    character->coyote_time = character->drop_time = 0.0f;
}

/// @return False if the character is in the air.
static bool set_down(orr_world *world, orr_step *step, orr_walker *walker, bool keeps, orr_vec2 relative_vel) {
    const uint32_t slot = (uint32_t)walker->slot;
    const double dt = (double)step->dt;
    const double across = (double)vec_dot(relative_vel, orr_right_of(walker->up));
    const double fall = (double)walker->character.step + maxd((double)vec_dot(relative_vel, walker->up), 0.0) * dt +
                        fabs(across) * dt * orr_steepest_gradient(walker);
    const bool was_on_ground = walker->character.footing != ORR_AIRBORNE;
    const double range = (keeps ? fall : was_on_ground ? 0.0 : LANDING_GAP) + ORR_FOOTING_GAP;
    const double heading = (walker->character.speed > 0.0f) - (walker->character.speed < 0.0f);
    orr_terrain terrain;
    orr_open_terrain(&terrain, step, walker, true);
    stance now;
    if (!orr_find_footing(&terrain, range, heading, &now.hold) || (keeps && runs_off(&terrain, &now.hold, across)))
        return false;

    orr_vec2 arm;
    float belt_speed;
    now.ground = orr_slot_of_piece(now.hold.piece);
    now.normal = orr_ground_normal_of(&terrain, &now.hold);
    const orr_velocity *ground = &step->velocity[now.ground];
    now.ground_vel = orr_vel_at_foothold(&terrain, &now.hold, ground->vel, ground->spin, &arm, &belt_speed);
    if (!keeps && vec_dot(vec_sub(step->velocity[slot].vel, now.ground_vel), now.normal) > LEAVING_SPEED) return false;

    const float lift = keeps || !was_on_ground ? (float)lift_onto(&terrain, &now.hold) : 0.0f;
    if (keeps) follow_ground(step, walker, &now, fabsf(lift) > ORR_SLOP);
    if (!was_on_ground && !orr_is_dynamic(world, now.ground)) land(step, walker, &now);
    move_by(step, slot, vec_scale(walker->up, lift));
    if (lift != 0.0f || !was_on_ground) orr_enlarge_aabb_for_path(world, step, slot, 0.0f);
    set_footing(world, &walker->character, &now);
    return true;
}

/// A character that is stuck between two steep slopes stands, or it could never jump out.
static bool stand_in_wedge(const orr_step *step, orr_walker *walker) {
    const stance now = {.ground = walker->wedge,
                        .normal = vec_add(walker->up, (orr_vec2){0}),
                        .ground_vel = vec_limit(step->velocity[walker->wedge].vel, ORR_SPEED_MAX)};
    const float rising = vec_dot(vec_sub(step->velocity[walker->slot].vel, now.ground_vel), walker->up);
    if (!walker->is_borne || !walker->is_wedged[0] || !walker->is_wedged[1] || fabsf(rising) > LEAVING_SPEED)
        return false;
    set_footing(step->world, &walker->character, &now);
    return true;
}

static void settle(orr_world *world, orr_step *step, orr_walker *walker) {
    orr_character *character = &walker->character;
    if (walker->gravity == 0.0f) {
        orr_leave_ground(character);
        character->ground_vel = (orr_vec2){0};
        character->drop_time = 0.0f;
        return;
    }
    const bool was_on_ground = character->footing != ORR_AIRBORNE;
    const orr_vec2 relative_vel = vec_sub(step->velocity[walker->slot].vel, orr_ground_vel_of(step, walker));
    const bool keeps = was_on_ground && keeps_to_ground(step, walker, relative_vel);
    if ((was_on_ground || walker->is_borne) &&
        (set_down(world, step, walker, keeps, relative_vel) || stand_in_wedge(step, walker)))
        return;

    // It walked off at some time in this tick, which is taken to be the middle.
    const float coyote_time = keeps ? COYOTE_TIME - 0.5f * step->dt : character->coyote_time - step->dt;
    orr_leave_ground(character);
    character->coyote_time = maxf(coyote_time, 0.0f);
    character->drop_time = maxf(character->drop_time - step->dt, 0.0f);
    character->ground_vel = vec_add(walker->ground_vel, (orr_vec2){0});
}

orr_pass_result orr_settle_characters(orr_world *world, orr_step *step, const orr_constraint_graph *graph) {
    orr_felt_contact felt;
    for (uint32_t cursor = 0; step->contacts.count > 0 && orr_next_felt_contact(step, graph, &cursor, &felt);)
        feel_contact(world, &felt);
    FOR_WALKERS(walker) settle(world, step, walker);
    return orr_result_if_fits(!step->memory->has_requests);
}

// However slowly a character is driven it is not at rest, unless something has stalled it. And while its motor holds
// it, what that leaves by rounding is no sign that it is gaining speed.
void orr_commit_characters(orr_world *world, const orr_step *step) {
    FOR_WALKERS(walker) {
        const uint32_t slot = (uint32_t)walker->slot;
        *orr_character_of(world, slot) = walker->character;
        const float driven =
            walker->gravity > 0.0f ? fabsf(walker->character.speed) : vec_length(walker->character.vel);
        const float speed = vec_length(step->velocity[slot].vel);
        if (driven > 0.0f && speed > 0.25f * driven) world->state.sleep[slot].sleep_time = 0.0f;
        const bool is_held = walker->character.accel > 0.0f && (walker->on_ground || walker->gravity == 0.0f);
        if (is_held && speed < 1e-4f) world->state.sleep[slot].speedup_time = 0.0f;
    }
}
