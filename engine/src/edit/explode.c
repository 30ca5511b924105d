// An explosion pushes each body at its nearest point, straight away from the blast, by the width that it shows across
// that direction. That depends on the body's outline alone, and not on how it is made of shapes or cut into pieces.
#include "core/sort.h"
#include "islands/islands.h"
#include "world/input_checks.h"

#define HAIR 1e-9 ///< m. Points this near each other give no direction.
#define SKIN 1e-7 ///< m. A blast on the surface, as at the hit of a ray, counts as this far outside.
#define TIE 1e-6  ///< Distances that differ by less than this part of a body's extent are equal.

/// A body and the blast, in the body's frame.
typedef struct target {
    const orr_world *world;
    uint32_t slot, mask;
    orr_shape_proxy proxy;
    orr_pos blast;
} target;

static target target_of(const orr_world *world, uint32_t slot, const orr_explosion *explosion) {
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    return (target){world, slot, explosion->mask, proxy, orr_to_local(&proxy, explosion->pos)};
}

static bool is_exposed(const target *body, const orr_piece *piece) {
    const orr_filter filter = orr_filter_of(body->world, body->slot, piece->shape);
    return !filter.sensor && (filter.category & body->mask) != 0;
}

/// A point of the body's surface.
typedef struct spot {
    orr_pos at, normal;
    double distance; ///< From the blast; negative if that is inside.
} spot;

/// Finds the nearest spot of another exposed piece that is at most `within` from the blast. `*cursor` starts at 0.
static bool next_spot(const target *body, double within, uint32_t *cursor, spot *found) {
    const orr_aabb aabb = aabb_around(body->blast, (float)within + body->proxy.radius);
    for (const orr_piece *piece; (piece = orr_next_piece(body->proxy.geometry, aabb, cursor)) != NULL;) {
        if (!is_exposed(body, piece)) continue;
        const orr_cast_output output = orr_point_distance(body->proxy.geometry, piece, body->blast);
        found->distance = output.distance - (double)(piece->radius + body->proxy.radius);
        found->normal = output.normal;
        found->at = pos_step(body->blast, output.normal, -found->distance);
        if (found->distance <= within) return true;
    }
    return false;
}

/// The distance is `radius` if nothing is nearer than that.
static spot nearest_spot(const target *body, double radius) {
    spot nearest = {.distance = radius};
    spot found;
    for (uint32_t cursor = 0; next_spot(body, radius, &cursor, &found);) {
        if (found.distance < nearest.distance) nearest = found;
    }
    return nearest;
}

static orr_pos farthest_spot_from(const target *body, double within, orr_pos from) {
    orr_pos farthest = from;
    spot found;
    for (uint32_t cursor = 0; next_spot(body, within, &cursor, &found);) {
        if (pos_length(pos_sub(found.at, from)) > pos_length(pos_sub(farthest, from))) farthest = found.at;
    }
    return farthest;
}

/// Returns where the push acts. Where spots are equally near, as the two arms of a U are, that is between them.
static orr_pos point_of_action(const target *body, spot nearest) {
    if (nearest.distance <= HAIR) return orr_mass_data_of(body->world, body->slot)->centre;
    if (body->proxy.geometry->piece_count == 1) return nearest.at;
    const double within = nearest.distance + TIE * (double)body->proxy.geometry->extent;
    const orr_pos one = farthest_spot_from(body, within, nearest.at);
    const orr_pos other = farthest_spot_from(body, within, one);
    // On one flat face, the end of a cut can be almost as near as the nearest spot.
    const double half_face = sqrt(within * within - nearest.distance * nearest.distance);
    return pos_length(pos_sub(other, one)) <= 2 * half_face ? nearest.at : pos_scale(pos_add(one, other), 0.5);
}

/// Returns bits that are in the same order as the floats that they stand for.
static uint32_t ordered_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

/// Returns the lowest and the highest place of a piece along a direction, as x and y.
static orr_pos shadow_of(const target *body, const orr_piece *piece, orr_pos across) {
    orr_pos shadow = {HUGE_VAL, -HUGE_VAL};
    for (uint32_t i = piece->first; i < piece->first + piece->count; i++) {
        const double place = pos_dot(body->proxy.geometry->vertices[i].at, across);
        shadow = (orr_pos){mind(shadow.x, place), maxd(shadow.y, place)};
    }
    return pos_step(shadow, (orr_pos){-1.0, 1.0}, (double)(piece->radius + body->proxy.radius));
}

/// Returns how much of a line the shadows of the exposed pieces cover. `keys` has room for twice the pieces.
static double width_along(const target *body, orr_pos across, uint64_t *keys) {
    const orr_geometry *geometry = body->proxy.geometry;
    uint32_t count = 0;
    for (uint32_t i = 0; i < geometry->piece_count; i++) {
        if (!is_exposed(body, &geometry->pieces[i])) continue;
        keys[count++] = orr_pair_key(ordered_bits((float)shadow_of(body, &geometry->pieces[i], across).x), i);
    }
    orr_sort(keys, keys + count, count, 32, 64);
    double width = 0.0;
    double covered_to = -HUGE_VAL;
    for (uint32_t i = 0; i < count; i++) {
        const orr_pos shadow = shadow_of(body, &geometry->pieces[(uint32_t)keys[i]], across);
        width += maxd(shadow.y - maxd(shadow.x, covered_to), 0.0);
        covered_to = maxd(covered_to, shadow.y);
    }
    return width;
}

/// @return Whether the body was pushed. It is not if it has no width, or no direction is away from the blast.
static bool push_body(orr_world *world, uint32_t slot, const orr_explosion *explosion) {
    target body = target_of(world, slot, explosion);
    spot nearest = nearest_spot(&body, (double)explosion->radius);
    if (fabs(nearest.distance) < SKIN) {
        body.blast = pos_step(nearest.at, nearest.normal, SKIN);
        nearest = nearest_spot(&body, (double)explosion->radius);
    }
    const orr_pos point = point_of_action(&body, nearest);
    const double length = pos_length(pos_sub(point, body.blast));
    if (length <= HAIR) return false;
    const orr_pos away = pos_scale(pos_sub(point, body.blast), 1.0 / length);
    const double fade = 1.0 - maxd(nearest.distance, 0.0) / (double)explosion->radius;
    const double impulse =
        (double)explosion->impulse * fade * width_along(&body, (orr_pos){-away.y, away.x}, world->scratch.keys.at);
    if (impulse == 0.0) return false;

    orr_prepare_body_edit(world, slot);
    const orr_solver_mass *solver_mass = &world->derived.solver_mass[slot];
    const double lever = pos_cross(pos_sub(point, orr_mass_data_of(world, slot)->centre), away);
    const orr_pos kick = pos_scale(pos_rotate(away, body.proxy.rot), impulse / (double)solver_mass->mass);
    orr_motion *motion = &world->state.motion[slot];
    const orr_vec2 before = motion->vel;
    motion->vel = vec_add(vec_limit(vec_of(pos_add(pos_of(before), kick)), ORR_SPEED_MAX), (orr_vec2){0});
    orr_note_kick(world, slot, before);
    if (!(world->state.flags[slot] & BODY_NON_CIRCULAR)) return true;
    const double spin = (double)motion->spin + impulse * lever * (double)solver_mass->inv_inertia;
    motion->spin = (float)clampd(spin, (double)-ORR_SPIN_MAX, (double)ORR_SPIN_MAX) + 0.0f;
    return true;
}

typedef struct search {
    orr_world *world;
    const orr_explosion *explosion;
    uint32_t count, most_pieces;
} search;

static void collect_if_in_range(void *context, uint32_t slot) {
    search *self = context;
    if (!orr_is_dynamic(self->world, slot)) return;
    const target body = target_of(self->world, slot, self->explosion);
    const double radius = (double)self->explosion->radius;
    if (nearest_spot(&body, radius).distance >= radius) return;
    self->world->scratch.longs[self->count++] = slot;
    self->most_pieces = maxu(self->most_pieces, body.proxy.geometry->piece_count);
}

orr_status orr_world_explode(orr_world *world, const orr_explosion *explosion, uint32_t *pushed) {
    ORR_TRY(orr_begin_change(world));
    if (!explosion) return orr_refuse(world, "explosion", "must not be NULL");
    ORR_TRY(orr_check_pos(world, "pos", explosion->pos));
    if (!(explosion->radius > 0.0f && explosion->radius <= ORR_REACH_MAX))
        return orr_refuse(world, "radius", "must be above 0 and at most 300 km");
    if (!(fabsf(explosion->impulse) <= (float)ORR_FORCE_MAX))
        return orr_refuse(world, "impulse", "must be within 1e15 N s for each metre");

    search found = {.world = world, .explosion = explosion};
    orr_rebuild_bvh_if_needed(world);
    orr_bvh_query(&world->bvh, aabb_around(explosion->pos, explosion->radius + ORR_DRIFT_MAX), collect_if_in_range,
                  &found);
    if (!(ORR_FITS(&world->memory, world->scratch.keys, 2 * found.most_pieces) & orr_journal_fits(world, found.count)))
        return ORR_NEEDS_ROOM;

    // Islands wake in order of slot, so that nothing depends on the order of the BVH.
    orr_sort(world->scratch.longs, world->scratch.longs2, found.count, 0, bits_for(world->state.slot_count));
    uint32_t count = 0;
    for (uint32_t i = 0; i < found.count; i++) count += push_body(world, (uint32_t)world->scratch.longs[i], explosion);
    if (pushed) *pushed = count;
    return orr_end_change(world);
}
