// The public calls for characters. characters/ has what they do in a tick.
#include "islands/islands.h"
#include "world/input_checks.h"

/// m. A character that drops is let through for as long as it takes to fall this far. By then it is too deep in the
/// ledge to be held.
#define DROP_DEPTH 0.02f

// Each turn of Newton's method cubes the error, which begins at no more than an eighth of a circle.
float orr_upright_angle(orr_shape shape, orr_vec2 gravity) {
    const double length = pos_length(pos_of(gravity));
    const orr_pos up =
        length > 0.0 && isfinite(length) ? pos_scale(pos_of(gravity), -1.0 / length) : (orr_pos){0.0, 1.0};
    const orr_pos axis = shape == ORR_CAPSULE ? up : (orr_pos){up.y, -up.x};
    const bool is_level = fabs(axis.x) >= fabs(axis.y);
    double angle = ORR_PI * (is_level ? (axis.x > 0.0 ? 0.0 : 1.0) : (axis.y > 0.0 ? 0.5 : -0.5));
    for (int turn = 0; turn < 4; turn++) {
        const orr_rot rot = orr_make_rot(angle);
        angle += pos_cross((orr_pos){rot.cos, rot.sin}, axis);
    }
    return orr_wrap_angle(angle);
}

static orr_status check_drive(orr_world *world, const orr_drive *drive, bool has_gravity) {
    if (!drive) return orr_refuse(world, "drive", "must not be NULL");
    if (drive->has_speed && !has_gravity)
        return orr_refuse(world, "speed", "is for a character that feels gravity; with none, give vel");
    if (drive->has_vel && has_gravity)
        return orr_refuse(world, "vel",
                          "is for a character that feels no gravity; give speed, or set gravity_scale to 0");
    if (drive->has_speed && !(fabsf(drive->speed) <= ORR_SPEED_MAX))
        return orr_refuse(world, "speed", "must be within 10 km/s");
    if (!(drive->jump >= 0.0f && drive->jump <= ORR_SPEED_MAX))
        return orr_refuse(world, "jump", "must be from 0 to 10 km/s");
    return drive->has_vel ? orr_check_vel(world, "vel", drive->vel) : ORR_OK;
}

static void add_velocity(orr_world *world, uint32_t slot, orr_vec2 change) {
    orr_vec2 *vel = &world->state.motion[slot].vel;
    *vel = vec_add(vec_limit(vec_add(*vel, change), ORR_SPEED_MAX), (orr_vec2){0});
}

/// Ground that is lighter than the character gets no more than the character's own change of speed. It is most often
/// part of something larger, such as a bridge, which the whole impulse would tear open.
static void kick_ground(orr_world *world, uint32_t slot, uint32_t ground, orr_vec2 up, float speed) {
    const orr_solver_mass *mass = &world->derived.solver_mass[ground];
    const float lever = vec_cross(vec_of(pos_sub(world->state.pos[slot], orr_centre_of(world, ground))), up);
    const float at_foot = 1.0f / (mass->inv_mass + mass->inv_inertia * lever * lever);
    const float impulse = -speed * minf(world->derived.solver_mass[slot].mass, at_foot);
    orr_prepare_body_edit(world, ground);
    add_velocity(world, ground, vec_scale(up, impulse * mass->inv_mass));
    float *spin = &world->state.motion[ground].spin;
    *spin = clampf(*spin + impulse * lever * mass->inv_inertia, -ORR_SPIN_MAX, ORR_SPIN_MAX) + 0.0f;
}

/// A jump never slows a character that is rising faster already, as on a steep ramp.
static void jump(orr_world *world, uint32_t slot, orr_character *character, orr_vec2 up, float speed) {
    const float rising = vec_dot(vec_sub(world->state.motion[slot].vel, character->ground_vel), up);
    const float added = maxf(speed - rising, 0.0f);
    add_velocity(world, slot, vec_scale(up, added));
    const uint32_t ground = orr_slot_of(world, character->ground);
    if (orr_is_dynamic(world, ground)) kick_ground(world, slot, ground, up, added);
    orr_leave_ground(character);
}

orr_status orr_character_drive(orr_world *world, orr_body_id id, const orr_drive *drive, orr_drive_result *result) {
    ORR_TRY(orr_begin_change(world));
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;
    orr_character *character = orr_character_of(world, slot);
    if (!character) return orr_refuse(world, "body", "must be a character to be driven; set its field character first");
    const orr_vec2 gravity = orr_gravity_on(world, slot);
    const float strength = vec_length(gravity);
    ORR_TRY(check_drive(world, drive, strength > 0.0f));

    const float speed = drive->has_speed ? drive->speed + 0.0f : character->speed;
    const orr_vec2 vel = drive->has_vel ? vec_add(drive->vel, (orr_vec2){0}) : character->vel;
    const bool has_footing = strength > 0.0f && (character->footing != ORR_AIRBORNE || character->coyote_time > 0.0f);
    const bool drops = drive->drop && has_footing && character->footing == ORR_ON_ONE_WAY;
    const bool jumps = drive->jump > 0.0f && has_footing && !drops;
    const bool changes =
        drops || jumps || speed != character->speed || vel.x != character->vel.x || vel.y != character->vel.y;
    if (changes && !orr_journal_fits(world, 2)) return ORR_NEEDS_ROOM;
    if (result) *result = (orr_drive_result){changes, jumps};
    if (!changes) return ORR_OK;

    orr_prepare_body_edit(world, slot);
    character->speed = speed;
    character->vel = vel;
    if (jumps) jump(world, slot, character, (orr_vec2){-gravity.x / strength, -gravity.y / strength}, drive->jump);
    if (drops) {
        orr_leave_ground(character);
        character->drop_time = minf(sqrtf(2.0f * DROP_DEPTH / strength), ORR_TIME_TO_SLEEP);
    }
    return orr_end_change(world);
}

orr_status orr_character_ground(const orr_world *world, orr_body_id id, orr_ground *ground) {
    if (!world || !ground) return ORR_BAD_VALUE;
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;
    const orr_character *character = orr_character_of(world, slot);
    const bool grounded = character && character->footing != ORR_AIRBORNE &&
                          (character->ground == 0 || orr_slot_of(world, character->ground) != 0);
    *ground = grounded ? (orr_ground){true, character->ground, character->ground_normal} : (orr_ground){0};
    return ORR_OK;
}
