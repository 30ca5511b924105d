/// The terrain is the pieces round a character, as places to stand. All is in the character's own frame: the origin is
/// its position, y is up and x is to its right.
#ifndef ORRERY_CHARACTERS_TERRAIN_H
#define ORRERY_CHARACTERS_TERRAIN_H

#include "characters/rest.h"
#include "narrow_phase/placed_pair.h"

#define ORR_FOOTING_GAP (2.0 * (double)ORR_SLOP) ///< m. A character stands on what is this near to its feet.

typedef struct orr_terrain {
    orr_step *step; ///< Its scratch keys hold the pieces.
    orr_instant instant;
    const orr_walker *walker;
    orr_pos origin;
    orr_rot frame;
    orr_pos half_size; ///< Of the character's bounding box, whose centre is the origin.
    orr_pos low, high; ///< The corners of the region that has been gathered.
    uint32_t count;    ///< How many pieces are in it, in order of orr_piece_key.
    orr_convex character;
} orr_terrain;

/// How the character would stand on one piece.
typedef struct orr_foothold {
    uint64_t piece;
    double lift; ///< These three are as in an orr_rest.
    orr_pos normal, point;
    orr_pos crest; ///< The top of the edge or the vertex that is touched.
    bool at_vertex;
    bool is_corner; ///< Whether it hangs over the end of a surface, on a round part of itself or of the piece.
    bool is_plain;  ///< Whether it is no corner, and not too steep.
    bool is_one_way;
} orr_foothold;

static inline uint32_t orr_slot_of_piece(uint64_t piece) {
    return (uint32_t)(piece >> 32);
}

static inline orr_vec2 orr_out_of_frame(const orr_terrain *terrain, orr_pos direction) {
    return vec_add(vec_of(pos_rotate(direction, terrain->frame)), (orr_vec2){0});
}

/// Returns the normal, in the world, of the ground that a foothold counts as. Unless it is plain, that is level.
static inline orr_vec2 orr_ground_normal_of(const orr_terrain *terrain, const orr_foothold *hold) {
    return orr_out_of_frame(terrain, hold->is_plain ? hold->normal : (orr_pos){0.0, 1.0});
}

/// Returns by how much a surface of this normal rises for each metre to the right.
static inline double orr_gradient_of(orr_pos normal) {
    return -normal.x / normal.y;
}

/// Returns the steepest gradient that a walker can go up, as far as that is of use for judging distances.
static inline double orr_steepest_gradient(const orr_walker *walker) {
    const double cosine = maxd((double)walker->least_rise, 0.3);
    return sqrt(1.0 - cosine * cosine) / cosine;
}

/// Begins with no pieces. The bodies are where they are in the step if `has_moved`, and otherwise as the tick began.
void orr_open_terrain(orr_terrain *terrain, orr_step *step, const orr_walker *walker, bool has_moved);

/// Replaces the pieces with the solid ones in a region. If there is no capacity it requests some, and finds none.
void orr_gather_terrain(orr_terrain *terrain, orr_pos low, orr_pos high);

/// Gathers all that can matter to the character while it moves `across` to either side, and `beyond` up or down.
void orr_gather_surroundings(orr_terrain *terrain, double across, double beyond);

/// Lowers the character onto the piece at `index`, once it has been moved by `shift` against that. The points of the
/// foothold are relative to where it has been moved. @return False if it passes by, or a one-way piece faces away.
bool orr_try_foothold(const orr_terrain *terrain, uint32_t index, orr_pos shift, orr_foothold *hold);

/// Returns how far the character could be raised before it met such a piece from below.
double orr_headroom_under(const orr_terrain *terrain, uint32_t index, orr_pos shift);

/// Returns whether the steep surface at a foothold levels out, on this piece or others, no higher than `most`.
bool orr_levels_out(const orr_terrain *terrain, const orr_foothold *hold, orr_pos shift, double most);

/// Finds what the character stands on, or would if it were lowered by up to `range`. `heading` is the sign of the way
/// that it walks, or 0. It gathers the terrain itself.
bool orr_find_footing(orr_terrain *terrain, double range, double heading, orr_foothold *footing);

/// Returns whether there is somewhere to stand beyond a corner, and no more than a step below it. It too gathers.
bool orr_has_footing_beyond(orr_terrain *terrain, const orr_foothold *hold, double heading);

/// Returns the velocity of the surface at a foothold, given that of its body. Writes the arm from the body's centre of
/// mass, and the speed of its belt.
orr_vec2 orr_vel_at_foothold(const orr_terrain *terrain, const orr_foothold *hold, orr_vec2 vel, float spin,
                             orr_vec2 *arm, float *belt_speed);

#endif
