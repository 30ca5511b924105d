/// The list of a world's characters, and what a tick knows of each that is awake. See characters/characters.h.
#ifndef ORRERY_WORLD_CHARACTER_H
#define ORRERY_WORLD_CHARACTER_H

#include "world/world.h"

/// Returns the character of a body, or NULL.
orr_character *orr_character_of(const orr_world *world, uint32_t slot);

/// Adds or replaces the character with that id. There must be capacity. The caller sets BODY_CHARACTER.
void orr_put_character(orr_world *world, const orr_character *character);

/// Removes the character with that id, if there is one.
void orr_erase_character(orr_world *world, orr_body_id id);

/// Makes a body a character or none, as a checked def says. One that was a character keeps its footing.
void orr_write_character(orr_world *world, uint32_t slot, const orr_character_def *def);

/// Returns the def of a character, or for NULL that of a body that is none.
orr_character_def orr_character_def_of(const orr_character *character);

/// Takes a character off the ground, with no coyote time.
static inline void orr_leave_ground(orr_character *character) {
    character->footing = ORR_AIRBORNE;
    character->ground = 0;
    character->ground_normal = (orr_vec2){0};
    character->coyote_time = 0.0f;
}

/// Takes note that an edit has changed a body's velocity from `before`. That may launch a character.
void orr_note_kick(orr_world *world, uint32_t slot, orr_vec2 before);

static inline orr_vec2 orr_gravity_on(const orr_world *world, uint32_t slot) {
    return vec_scale(world->state.settings.gravity, world->state.props[slot].gravity_scale);
}

/// Returns the direction to the right of one that stands along `up`.
static inline orr_vec2 orr_right_of(orr_vec2 up) {
    return (orr_vec2){up.y, -up.x};
}

/// A piece of a body, or with slot 0 a wall, as one number.
static inline uint64_t orr_piece_key(uint32_t slot, uint32_t piece) {
    return orr_pair_key(slot, piece);
}

/// How a character meets a piece in one tick, in place of the contact that any other body would have.
typedef enum orr_tread {
    ORR_AS_USUAL,
    ORR_BEARS,        ///< It stands on a corner or a steep part, which holds it as level ground would.
    ORR_PASSES,       ///< It has no contact. It walks into the piece, and is lifted on top when the tick ends.
    ORR_PASSES_RISER, ///< The same, unless it meets a side that it can walk up.
    ORR_BARS,         ///< A corner is too high for it, and stops it as a wall would.
} orr_tread;

enum { ORR_TREADS_MAX = 16 };

/// An awake character, for the length of a tick.
typedef struct orr_walker {
    uint64_t slot;
    orr_character character; ///< The commit writes this copy back.
    float gravity;           ///< m/s2. If it is 0, the character is seen from above, and has no up and no ground.
    orr_vec2 up;
    float least_rise; ///< A surface can be walked on if its normal has at least this cosine with `up`.

    // What it stands on as the tick begins. In the air, `normal` is `up` and `ground_vel` is that of the character.
    bool on_ground;
    uint32_t ground;
    orr_vec2 normal, ground_vel;
    orr_vec2 arm; ///< From the ground's centre of mass to the foot.
    float gap;    ///< From the foot down to the ground. It is negative if the foot has sunk in.
    float belt_speed;

    orr_vec2 carry;      ///< What the ground has gained in velocity since the last tick, and passes on.
    orr_vec2 gain;       ///< What the drive is expected to add to its velocity.
    float planned_speed; ///< The speed along the ground that it then has.
    float target_speed;  ///< That of the drive, unless a ceiling leaves no room for it.
    uint32_t tread_count;
    uint64_t tread_pieces[ORR_TREADS_MAX];
    uint8_t treads[ORR_TREADS_MAX]; ///< The orr_tread of each of those pieces.

    // What its contacts tell the motor.
    bool is_pushing;   ///< Whether something other than ground bore on it in the last tick.
    bool is_braced;    ///< Whether its ground is held so firmly that walking does not move it.
    bool has_slope[2]; ///< Whether a slope that is too steep is close to its left, and to its right.
    bool has_wall[2];  ///< Whether something that is not dynamic bore on it from those sides in the last tick.
    float lag;         ///< What the motor must add in this substep, had nothing else acted.

    // What they have done in the tick.
    bool was_blocked, is_borne;
    bool is_wedged[2];   ///< Whether something steep presses on its left, and on its right.
    uint32_t wedge;      ///< The slot of one such body that bears it.
    float deflection[2]; ///< The speed to the right that it got from slopes that it can walk on, and from steeper ones.
} orr_walker;

static inline orr_tread orr_tread_of(const orr_walker *walker, uint64_t piece) {
    for (uint32_t i = 0; i < walker->tread_count; i++) {
        if (walker->tread_pieces[i] == piece) return walker->treads[i];
    }
    return ORR_AS_USUAL;
}

/// Returns whether a walker may get into a piece in this tick, and is then to be lifted out of it.
static inline bool orr_lets_in(orr_tread tread) {
    return tread == ORR_BEARS || tread == ORR_PASSES || tread == ORR_PASSES_RISER;
}

#endif
