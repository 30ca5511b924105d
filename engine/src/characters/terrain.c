// Gathers the pieces round a character, and measures how it would stand on each.
#include "characters/terrain.h"

#include "characters/characters.h"
#include "narrow_phase/narrow_phase.h"

/// m. A character that overlaps a piece sideways by less than this only grazes it, as it does a wall that it is pressed
/// against. By more, they have a contact that can bear its weight.
#define GRAZE (1.5 * (double)ORR_SLOP)

#define TOE 0.01                       ///< m. The end of a flat foot.
#define PROBE (2.0 * (double)ORR_SLOP) ///< m. How far beyond a crest the surface is looked at.
#define PROBE_RISE 0.05      ///< m. A surface that begins higher than this above the probe is not joined to the crest.
#define ONE_WAY_STEEPEST 0.1 ///< A one-way surface holds if its normal has this cosine with the solid side.

enum { CRESTS_MAX = 16 };

/// Returns a body's proxy in the character's frame, once the character has been moved by `shift`.
static orr_shape_proxy proxy_in_frame(const orr_terrain *terrain, uint32_t slot, orr_pos shift) {
    orr_shape_proxy proxy = orr_proxy_when(terrain->instant, slot);
    const orr_pos facing = pos_inv_rotate((orr_pos){proxy.rot.cos, proxy.rot.sin}, terrain->frame);
    proxy.pos = pos_sub(pos_inv_rotate(pos_sub(proxy.pos, terrain->origin), terrain->frame), shift);
    proxy.rot = (orr_rot){facing.x, facing.y};
    return proxy;
}

void orr_open_terrain(orr_terrain *terrain, orr_step *step, const orr_walker *walker, bool has_moved) {
    const uint32_t slot = (uint32_t)walker->slot;
    terrain->step = step;
    terrain->instant = (orr_instant){step->world, has_moved ? step : NULL, 0.0f};
    terrain->walker = walker;
    terrain->origin = orr_proxy_when(terrain->instant, slot).pos;
    terrain->frame = (orr_rot){(double)walker->up.y, -(double)walker->up.x};
    terrain->count = 0;
    const orr_shape_proxy proxy = proxy_in_frame(terrain, slot, (orr_pos){0});
    orr_place_piece(&proxy, proxy.geometry->pieces, (orr_pos){0}, &terrain->character);
    terrain->half_size = (orr_pos){-orr_lowest_along(&terrain->character, (orr_pos){1.0, 0.0}),
                                   -orr_lowest_along(&terrain->character, (orr_pos){0.0, 1.0})};
}

// ---- Gathering

/// Returns an AABB that holds a rectangle once that has been turned about its centre.
static orr_aabb aabb_of_turned(orr_pos centre, orr_pos half, orr_rot rot) {
    const orr_pos turned = {fabs(rot.cos) * half.x + fabs(rot.sin) * half.y,
                            fabs(rot.sin) * half.x + fabs(rot.cos) * half.y};
    return aabb_between(pos_sub(centre, turned), pos_add(centre, turned), 0.0f);
}

typedef struct gathering {
    const orr_terrain *terrain;
    orr_pos centre, half; ///< The centre is in the world.
    orr_aabb aabb;
    uint32_t count; ///< It may exceed the capacity.
} gathering;

static void add_piece(gathering *self, uint32_t slot, uint32_t piece) {
    orr_keys *keys = &self->terrain->step->scratch->keys;
    if (self->count < keys->capacity) keys->at[self->count] = orr_piece_key(slot, piece);
    self->count++;
}

/// What else the BVH offers is not part of the state, so the body's own AABB decides.
static void gather_body(void *context, uint32_t slot) {
    gathering *self = context;
    const orr_terrain *terrain = self->terrain;
    const orr_world *world = terrain->instant.world;
    const uint32_t own = (uint32_t)terrain->walker->slot;
    if (slot == own || !orr_should_collide(world, slot, own)) return;
    const orr_shape_proxy proxy = orr_proxy_when(terrain->instant, slot);
    if (!aabb_overlaps(orr_proxy_aabb(&proxy), self->aabb)) return;
    const orr_pos facing = pos_inv_rotate((orr_pos){terrain->frame.cos, terrain->frame.sin}, proxy.rot);
    const orr_aabb local = aabb_inflated(
        aabb_of_turned(orr_to_local(&proxy, self->centre), self->half, (orr_rot){facing.x, facing.y}), proxy.radius);
    const orr_piece *piece;
    for (uint32_t cursor = 0; (piece = orr_next_piece(proxy.geometry, local, &cursor)) != NULL;) {
        if (orr_shapes_collide(world, slot, piece->shape, own, 0))
            add_piece(self, slot, (uint32_t)(piece - proxy.geometry->pieces));
    }
}

static void gather_walls(gathering *self) {
    const orr_bounds *bounds = &self->terrain->instant.world->state.settings.bounds;
    for (uint32_t wall = 0; wall < ORR_WALL_COUNT && bounds->enabled; wall++) {
        const orr_pos normal = pos_inv_rotate(orr_wall_normal(wall), self->terrain->frame);
        const double reach = fabs(normal.x) * self->half.x + fabs(normal.y) * self->half.y;
        if (orr_has_wall(bounds, wall) && orr_height_over_wall(bounds, wall, self->centre) <= reach)
            add_piece(self, 0, wall);
    }
}

void orr_gather_terrain(orr_terrain *terrain, orr_pos low, orr_pos high) {
    const orr_world *world = terrain->instant.world;
    gathering self = {.terrain = terrain,
                      .centre =
                          pos_add(terrain->origin, pos_rotate(pos_scale(pos_add(low, high), 0.5), terrain->frame)),
                      .half = pos_scale(pos_sub(high, low), 0.5)};
    self.aabb = aabb_of_turned(self.centre, self.half, terrain->frame);
    gather_walls(&self);
    // Only a character that has overflowed is so far out, and the BVH must not be asked for such a region.
    if (quad_all(quad_abs(self.aabb) < 1e30f))
        orr_bvh_query(&world->bvh, aabb_inflated(self.aabb, ORR_DRIFT_MAX), gather_body, &self);
    orr_keys *keys = &terrain->step->scratch->keys;
    terrain->low = low;
    terrain->high = high;
    terrain->count = ORR_FITS_SO_FAR(terrain->step->memory, *keys, 2 * (uint64_t)self.count) ? self.count : 0;
    if (terrain->count > 1)
        orr_sort_pairs(keys->at, keys->at + self.count, self.count, maxu(world->state.slot_count, ORR_PIECES_MAX));
}

// A steep surface that is one step high is no wider than the margin, unless `max_slope` is low.
void orr_gather_surroundings(orr_terrain *terrain, double across, double beyond) {
    const double margin = (double)terrain->walker->character.step + 4.0 * PROBE;
    const orr_pos half = pos_add(terrain->half_size, (orr_pos){across + margin, beyond + ORR_FOOTING_GAP});
    orr_gather_terrain(terrain, pos_scale(half, -1.0), half);
}

// ---- Footholds

/// A wall stands in as a segment that reaches further both ways than the character can climb.
static void place_wall(const orr_terrain *terrain, uint32_t wall, orr_pos shift, orr_convex *convex) {
    const orr_pos normal = pos_inv_rotate(orr_wall_normal(wall), terrain->frame);
    const double height = orr_height_over_wall(&terrain->instant.world->state.settings.bounds, wall, terrain->origin);
    const orr_pos foot = pos_scale(normal, -height - pos_dot(shift, normal));
    const orr_pos along = pos_scale(pos_perp(normal), 2.0 * pos_length(pos_sub(terrain->high, terrain->low)) + 1.0);
    convex->count = 2;
    convex->radius = 0.0;
    convex->corners[0] = (orr_corner){pos_sub(foot, along), normal};
    convex->corners[1] = (orr_corner){pos_add(foot, along), pos_scale(normal, -1.0)};
}

/// @return The side on which the piece is solid, or zero if it is not one-way.
static orr_pos place(const orr_terrain *terrain, uint32_t index, orr_pos shift, orr_convex *convex) {
    const orr_world *world = terrain->instant.world;
    const uint64_t key = terrain->step->scratch->keys.at[index];
    const uint32_t slot = orr_slot_of_piece(key);
    if (slot == 0) {
        place_wall(terrain, (uint32_t)key, shift, convex);
        return (orr_pos){0};
    }
    const orr_shape_proxy proxy = proxy_in_frame(terrain, slot, shift);
    const orr_piece *piece = &proxy.geometry->pieces[(uint32_t)key];
    orr_place_piece(&proxy, piece, (orr_pos){0}, convex);
    const orr_pos solid_side = pos_of(orr_one_way_of(world, slot, piece->shape));
    if (world->state.flags[slot] & BODY_NON_CIRCULAR || (solid_side.x == 0.0 && solid_side.y == 0.0))
        return pos_rotate(solid_side, proxy.rot);
    return pos_inv_rotate(pos_rotate(solid_side, orr_make_rot((double)world->state.motion[slot].angle)),
                          terrain->frame);
}

static bool is_walkable(const orr_terrain *terrain, orr_pos normal) {
    return normal.y >= (double)terrain->walker->least_rise;
}

/// A vertex is a corner if the edge that falls away under the character is steep. But a rounding that is larger than a
/// step is a hill, and is judged by its normal.
static bool is_corner(const orr_terrain *terrain, const orr_convex *piece, const orr_rest *rest) {
    if (rest->kind != ORR_ON_VERTEX || piece->radius > (double)terrain->walker->character.step) return false;
    const uint32_t edge = rest->normal.x < 0.0 ? rest->index : (rest->index + piece->count - 1) % piece->count;
    return piece->count == 1 || !is_walkable(terrain, piece->corners[edge].normal);
}

static orr_pos crest_of(const orr_convex *piece, const orr_rest *rest) {
    const bool rises_to_next = rest->kind == ORR_ON_EDGE && rest->normal.x > 0.0;
    const orr_pos vertex = piece->corners[rises_to_next ? (rest->index + 1) % piece->count : rest->index].at;
    return (orr_pos){vertex.x, vertex.y + piece->radius};
}

/// A vertex under the very end of a flat foot may be only a joint in a slope, whose next piece the foot just grazes. So
/// the foot counts as on the edge that leads up to that vertex, even if it has barely passed it.
static void move_off_joint(const orr_terrain *terrain, const orr_convex *piece, orr_rest *rest) {
    if (rest->kind == ORR_ON_VERTEX || piece->count == 1 || fabs(rest->point.x) < terrain->half_size.x - TOE) return;
    const bool is_right = rest->point.x > 0.0;
    const uint32_t vertex = rest->kind == ORR_ON_EDGE && is_right ? (rest->index + 1) % piece->count : rest->index;
    if (rest->kind == ORR_ON_EDGE && fabs(piece->corners[vertex].at.x - rest->point.x) > GRAZE) return;
    const uint32_t edge = is_right ? vertex : (vertex + piece->count - 1) % piece->count;
    const orr_pos normal = piece->corners[edge].normal;
    if (normal.y > 0.01) *rest = (orr_rest){rest->lift, normal, rest->point, edge, ORR_ON_EDGE};
}

bool orr_try_foothold(const orr_terrain *terrain, uint32_t index, orr_pos shift, orr_foothold *hold) {
    orr_convex piece;
    orr_rest rest;
    const orr_pos solid_side = place(terrain, index, shift, &piece);
    if (!orr_find_rest(&piece, &terrain->character, GRAZE, &rest)) return false;
    move_off_joint(terrain, &piece, &rest);
    const bool is_one_way = solid_side.x != 0.0 || solid_side.y != 0.0;
    if (is_one_way && pos_dot(solid_side, rest.normal) < ONE_WAY_STEEPEST * pos_length(solid_side)) return false;
    const bool hangs = is_corner(terrain, &piece, &rest);
    *hold = (orr_foothold){terrain->step->scratch->keys.at[index],
                           rest.lift,
                           rest.normal,
                           rest.point,
                           crest_of(&piece, &rest),
                           rest.kind != ORR_ON_EDGE,
                           hangs,
                           !hangs && is_walkable(terrain, rest.normal),
                           is_one_way};
    return true;
}

double orr_headroom_under(const orr_terrain *terrain, uint32_t index, orr_pos shift) {
    orr_convex piece;
    orr_rest rest;
    place(terrain, index, shift, &piece);
    return orr_find_rest(&terrain->character, &piece, GRAZE, &rest) ? -rest.lift : (double)INFINITY;
}

/// Returns the top of what rises from a crest on one piece, too steeply to walk on; or else the crest.
static orr_pos rise_from(const orr_terrain *terrain, const orr_convex *piece, orr_pos crest, double uphill) {
    for (uint32_t end = 0; end < 2 && piece->count == 2;
         end++) { // An upright segment has no top for the probe to find.
        const orr_corner *from = &piece->corners[end];
        const orr_pos to = piece->corners[!end].at;
        const bool is_joined = pos_length(pos_sub(crest, (orr_pos){from->at.x, from->at.y + piece->radius})) < PROBE;
        if (is_joined && fabs(from->normal.y) < (double)terrain->walker->least_rise)
            return (orr_pos){to.x, to.y + piece->radius};
    }
    orr_convex probe;
    probe.count = 1;
    probe.radius = 0.0;
    probe.corners[0] = (orr_corner){.at = {crest.x + uphill * PROBE, crest.y}};
    orr_rest top;
    orr_rest bottom;
    if (!orr_find_rest(piece, &probe, 0.0, &top) || top.lift <= 0.0 || !orr_find_rest(&probe, piece, 0.0, &bottom) ||
        -bottom.lift > PROBE_RISE)
        return crest;
    if (!is_walkable(terrain, top.normal) && top.normal.x * uphill < 0.0) return crest_of(piece, &top);
    return (orr_pos){top.point.x, top.point.y - PROBE * fabs(orr_gradient_of(top.normal))};
}

bool orr_levels_out(const orr_terrain *terrain, const orr_foothold *hold, orr_pos shift, double most) {
    orr_pos crest = hold->crest;
    for (int turn = 0; turn < CRESTS_MAX && crest.y <= most; turn++) {
        const double x = crest.x + shift.x;
        if (x < terrain->low.x + PROBE || x > terrain->high.x - PROBE) return false;
        orr_pos highest = crest;
        for (uint32_t index = 0; index < terrain->count; index++) {
            orr_convex piece;
            const orr_pos solid_side = place(terrain, index, shift, &piece);
            if (solid_side.x != 0.0 || solid_side.y != 0.0) continue;
            const orr_pos top = rise_from(terrain, &piece, crest, copysign(1.0, hold->point.x));
            if (top.y > highest.y) highest = top;
        }
        if (highest.y < crest.y + (double)ORR_SLOP) return true;
        crest = highest;
    }
    return false;
}

orr_vec2 orr_vel_at_foothold(const orr_terrain *terrain, const orr_foothold *hold, orr_vec2 vel, float spin,
                             orr_vec2 *arm, float *belt_speed) {
    const orr_world *world = terrain->instant.world;
    const uint32_t slot = orr_slot_of_piece(hold->piece);
    const orr_pos centre =
        terrain->instant.step ? orr_centre_at(terrain->step, slot, 0.0f) : orr_centre_of(world, slot);
    *arm = vec_of(pos_add(pos_sub(terrain->origin, centre), pos_rotate(hold->point, terrain->frame)));
    *belt_speed = orr_material_of(world, slot, orr_shape_of_piece(world, slot, (uint32_t)hold->piece)).speed;
    return vec_limit(orr_surface_vel(vel, spin, *arm, orr_ground_normal_of(terrain, hold), *belt_speed), ORR_SPEED_MAX);
}
