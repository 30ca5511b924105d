#include "world/character.h"

#include <assert.h>

#include "core/sort.h"

#define LAUNCH_SPEED 0.05f ///< m/s. An edit that adds more than this away from the ground launches a character.

static orr_character *place_of(const orr_world *world, orr_body_id id) {
    const orr_state *state = &world->state;
    return state->characters.at +
           orr_search_ids(state->characters.at, sizeof(orr_character), state->characters.count, id);
}

static size_t count_from(const orr_world *world, const orr_character *place) {
    return (size_t)(world->state.characters.at + world->state.characters.count - place);
}

orr_character *orr_character_of(const orr_world *world, uint32_t slot) {
    return world->state.flags[slot] & BODY_CHARACTER ? place_of(world, world->state.id[slot]) : NULL;
}

void orr_put_character(orr_world *world, const orr_character *character) {
    orr_character *place = place_of(world, character->id);
    const size_t later = count_from(world, place);
    if (later == 0 || place->id != character->id) {
        assert(world->state.characters.count < world->state.characters.capacity);
        memmove(place + 1, place, later * sizeof *place);
        world->state.characters.count++;
    }
    *place = *character;
}

void orr_erase_character(orr_world *world, orr_body_id id) {
    if (world->state.characters.count == 0) return;
    orr_character *place = place_of(world, id);
    const size_t later = count_from(world, place);
    if (later == 0 || place->id != id) return;
    memmove(place, place + 1, (later - 1) * sizeof *place);
    world->state.characters.count--;
}

void orr_write_character(orr_world *world, uint32_t slot, const orr_character_def *def) {
    const orr_character *old = orr_character_of(world, slot);
    if (!def->enabled) {
        if (old) orr_erase_character(world, old->id);
        world->state.flags[slot] &= ~BODY_CHARACTER;
        return;
    }
    orr_character character = old ? *old : (orr_character){.id = world->state.id[slot]};
    character.max_slope = def->max_slope;
    character.step = def->step;
    character.accel = def->accel;
    character.air_accel = def->air_accel;
    character.speed = def->speed;
    character.vel = def->vel;
    orr_put_character(world, &character);
    world->state.flags[slot] |= BODY_CHARACTER;
}

orr_character_def orr_character_def_of(const orr_character *character) {
    if (!character)
        return (orr_character_def){
            .max_slope = ORR_UNSET, .step = ORR_UNSET, .accel = ORR_UNSET, .air_accel = ORR_UNSET};
    return (orr_character_def){
        true,          character->max_slope, character->step, character->accel, character->air_accel, character->speed,
        character->vel};
}

void orr_note_kick(orr_world *world, uint32_t slot, orr_vec2 before) {
    orr_character *character = orr_character_of(world, slot);
    if (character && vec_dot(vec_sub(world->state.motion[slot].vel, before), character->ground_normal) > LAUNCH_SPEED)
        orr_leave_ground(character);
}
