// Decides which piece of the terrain a character stands on.
#include "characters/terrain.h"

#define SLOP ((double)ORR_SLOP)
#define HAIR 1e-6

static bool is_on_ground(const orr_terrain *terrain) {
    return terrain->walker->character.footing != ORR_AIRBORNE;
}

static bool is_its_ground(const orr_terrain *terrain, const orr_foothold *hold) {
    return is_on_ground(terrain) &&
           terrain->walker->character.ground == terrain->instant.world->state.id[orr_slot_of_piece(hold->piece)];
}

static bool is_planned(const orr_terrain *terrain, const orr_foothold *hold) {
    return orr_lets_in(orr_tread_of(terrain->walker, hold->piece));
}

/// Returns how deep the character can be in a piece and still be on it. Another character that it stands on may have
/// been lifted into it by a step.
static double depth_allowed(const orr_terrain *terrain, const orr_foothold *hold) {
    const uint32_t flags = terrain->instant.world->state.flags[orr_slot_of_piece(hold->piece)];
    if (is_planned(terrain, hold)) return INFINITY;
    if (!is_its_ground(terrain, hold)) return hold->is_one_way ? ORR_ONE_WAY_REACH : (double)ORR_CORE_MAX;
    return flags & BODY_CHARACTER ? terrain->half_size.y : (double)ORR_CORE_MAX;
}

/// A character that walks through a one-way ledge must not catch on its corner.
static bool is_within_reach(const orr_terrain *terrain, uint32_t index, double range, orr_foothold *hold) {
    if (!orr_try_foothold(terrain, index, (orr_pos){0}, hold) || hold->lift < -range ||
        hold->lift > depth_allowed(terrain, hold))
        return false;
    const orr_character *character = &terrain->walker->character;
    if (!hold->is_one_way) return true;
    const bool stays = is_its_ground(terrain, hold) && character->footing == ORR_ON_ONE_WAY;
    const bool is_below = hold->crest.y <= -terrain->half_size.y + ORR_ONE_WAY_REACH;
    return character->drop_time == 0.0f && (hold->is_plain || stays || is_below || !is_on_ground(terrain));
}

/// A corner bears a character whose feet are no more than a step below it. On stairs, its round end hangs lower than
/// that between two corners. What is steep bears it only on its way up a step.
static bool can_stand(const orr_terrain *terrain, const orr_foothold *hold, double heading) {
    if (hold->is_plain) return true;
    const orr_walker *walker = terrain->walker;
    const double sag = is_on_ground(terrain) ? terrain->character.radius * (1.0 - (double)walker->least_rise) : 0.0;
    const double most = hold->lift - terrain->half_size.y + (double)walker->character.step + sag + SLOP;
    if (is_on_ground(terrain) && heading * hold->point.x > 0.0 && orr_levels_out(terrain, hold, (orr_pos){0}, most))
        return true;
    return hold->is_corner && (hold->crest.y <= most || hold->normal.y >= (double)walker->least_rise) &&
           orr_levels_out(terrain, hold, (orr_pos){0}, hold->crest.y + SLOP);
}

/// The highest foothold is the best. Of those that are about as high, a plain one comes first, then the one that rises
/// ahead, and the lower of two corners. Only a piece that the plan has let it into can count as higher than it is.
static double merit_of(const orr_terrain *terrain, const orr_foothold *hold, double heading) {
    const bool planned = is_planned(terrain, hold);
    const double height = planned ? hold->lift : mind(hold->lift, 0.0);
    if (hold->is_plain)
        return height -
               SLOP * (heading * hold->normal.x + (hold->at_vertex ? 0.1 : 0.0) + (hold->is_one_way ? 0.2 : 0.0));
    return height - ORR_FOOTING_GAP - (planned ? 0.0 : 0.01 * (hold->point.y + terrain->half_size.y));
}

/// The footholds within reach that matter. Each has a lift of minus infinity if there is none.
typedef struct survey {
    orr_foothold best;
    orr_foothold bar; ///< The highest that cannot be stood on.
} survey;

/// Unless `in_full`, it takes every foothold that is not plain for one that cannot be stood on.
static survey look_round(const orr_terrain *terrain, double range, double heading, bool in_full) {
    survey found = {.best.lift = -INFINITY, .bar.lift = -INFINITY};
    double best_merit = -INFINITY;
    for (uint32_t index = 0; index < terrain->count; index++) {
        orr_foothold hold;
        if (!is_within_reach(terrain, index, range, &hold)) continue;
        const double merit = merit_of(terrain, &hold, heading);
        if (merit <= best_merit && hold.lift < found.best.lift - HAIR) continue;
        if (in_full ? !can_stand(terrain, &hold, heading) : !hold.is_plain) {
            if (hold.lift > found.bar.lift) found.bar = hold;
        } else if (merit > best_merit) {
            best_merit = merit;
            found.best = hold;
        }
    }
    return found;
}

/// The character cannot be lowered through what is too steep, and a joint in such a slope is no vertex to stand on.
static bool is_barred(const orr_terrain *terrain, const survey *found) {
    const double above = found->bar.lift - found->best.lift;
    if (found->best.lift < -ORR_FOOTING_GAP && above > ORR_FOOTING_GAP) return true;
    return found->best.at_vertex && above > -HAIR &&
           pos_length(pos_sub(found->bar.point, found->best.point)) < 0.1 * terrain->character.radius + 0.01;
}

// Most often the character is on plain ground, which a look at what it touches is enough to tell.
bool orr_find_footing(orr_terrain *terrain, double range, double heading, orr_foothold *footing) {
    const orr_pos near = pos_add(terrain->half_size, (orr_pos){0.0, ORR_FOOTING_GAP});
    orr_gather_terrain(terrain, pos_scale(near, -1.0), terrain->half_size);
    survey found = look_round(terrain, ORR_FOOTING_GAP, heading, false);
    if (!(found.bar.lift < found.best.lift + (found.best.at_vertex ? -HAIR : SLOP))) {
        orr_gather_surroundings(terrain, 0.0, maxd(range, (double)terrain->walker->character.step));
        found = look_round(terrain, range, heading, true);
    }
    *footing = found.best;
    return isfinite(found.best.lift) && !is_barred(terrain, &found);
}

bool orr_has_footing_beyond(orr_terrain *terrain, const orr_foothold *hold, double heading) {
    const double lowest = hold->point.y - (double)terrain->walker->character.step - ORR_FOOTING_GAP;
    const double range = terrain->character.radius - terrain->half_size.y - lowest;
    orr_gather_surroundings(terrain, 0.0, range);
    for (uint32_t index = 0; index < terrain->count; index++) {
        orr_foothold next;
        if (!is_within_reach(terrain, index, range, &next) || next.point.y < lowest) continue;
        const bool is_beyond = heading * (next.point.x - hold->point.x) > (next.is_plain ? 0.0 : SLOP);
        if (is_beyond && can_stand(terrain, &next, heading)) return true;
    }
    return false;
}
