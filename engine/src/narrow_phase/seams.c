// Prevents ghost collisions. A floor of tiles, a chain and a concave polygon are all pieces side by side, and a body on
// one piece can catch on the first corner of the next. But that corner is no corner of the floor as a whole. So a touch
// at a vertex is checked against the pieces that share the vertex, whichever body they are of:
//
//   - An edge is covered if a neighbour lies between it and the visitor.
//   - Any other normal is false if a neighbour reaches out in front of it, since the visitor would touch that first.
//
// In either case the touch moves to the edge that the neighbour carries on, or is dropped if there is none. So is a
// touch anywhere on an edge that lies wholly in a neighbour, which a thin one lets a visitor reach. These are Box2D's
// ghost vertices, but found on the spot, so separate tiles are as smooth as a chain and no edit has to mend them.
#include "narrow_phase/narrow_phase.h"
#include "narrow_phase/neighbours.h"

#define SLOP ((double)ORR_SLOP)
#define PARALLEL (1.0 - 1e-9) ///< The cosine above which a normal is that of an edge.

/// One of the two edges that meet at the vertex.
typedef struct seam_edge {
    uint32_t number;
    orr_pos normal, far_end; ///< `far_end` is relative to the vertex.
    bool covered, carried_on;
    bool buried; ///< Whether all of it is covered, and not only its end.
} seam_edge;

typedef struct seam {
    const orr_placed_pair *pair;
    int side;
    orr_pos vertex, normal;
    orr_pos visitor; ///< The visitor's centre, relative to the vertex.
    seam_edge edges[2];
    bool overshadowed; ///< Whether a neighbour reaches out in front of `normal`.
    double reach;      ///< How far the neighbours reach along `normal`.
} seam;

/// Returns how far along a direction the foremost vertex of a piece is.
static double reach_of(const orr_convex *convex, orr_pos direction) {
    return -orr_lowest_along(convex, pos_scale(direction, -1.0)) - convex->radius;
}

/// Returns whether a neighbour rises along a direction from one of its own points, by more than rounding can explain.
static bool rises_along(const orr_convex *neighbour, orr_pos from, orr_pos direction) {
    for (uint32_t i = 0; i < neighbour->count; i++) {
        const orr_pos offset = pos_sub(neighbour->corners[i].at, from);
        const double distance = fabs(offset.x) + fabs(offset.y);
        if (distance > SLOP && pos_dot(offset, direction) > 2e-5 * distance) return true;
    }
    return false;
}

/// The neighbour is placed relative to the vertex.
static void compare_edge(const seam *self, const orr_convex *neighbour, seam_edge *edge) {
    const bool reaches_out = reach_of(neighbour, edge->normal) > SLOP;
    const double length = pos_length(edge->far_end);
    bool buries = reaches_out && neighbour->count > 2 &&
                  reach_of(neighbour, pos_scale(edge->far_end, 1.0 / length)) >= length - SLOP;
    edge->carried_on |= reaches_out;
    for (const orr_corner *corner = neighbour->corners; corner < neighbour->corners + neighbour->count; corner++) {
        edge->carried_on |=
            pos_dot(corner->at, edge->normal) >= -SLOP && pos_dot(corner->at, edge->far_end) < -SLOP * length;
        edge->covered |= reaches_out && fabs(pos_dot(corner->at, corner->normal)) <= SLOP &&
                         pos_dot(edge->far_end, corner->normal) <= SLOP && pos_dot(self->visitor, corner->normal) > 0.0;
        buries &= pos_dot(pos_sub(edge->far_end, corner->at), corner->normal) <= SLOP;
    }
    edge->buried |= buries;
    edge->covered |= buries;
}

/// A one-way neighbour hides part of a solid piece only from a visitor that it would hold.
static bool counts_as_surface(const seam *self, uint32_t slot, const orr_piece *piece, orr_rot rot) {
    const orr_placed_pair *pair = self->pair;
    const orr_world *world = pair->instant.world;
    const int other = !self->side;
    if (!orr_shapes_collide(world, slot, piece->shape, pair->slot[other], pair->shape[other])) return false;
    const orr_pos solid_side = pos_rotate(pos_of(orr_one_way_of(world, slot, piece->shape)), rot);
    if (pos_length(solid_side) == 0.0 ||
        !vec_is_zero(orr_one_way_of(world, pair->slot[self->side], pair->shape[self->side])))
        return true;
    const orr_pos up = pos_scale(solid_side, 1.0 / pos_length(solid_side));
    return orr_lowest_along(&pair->convex[other], up) - pos_dot(self->vertex, up) - (double)piece->radius >=
           -ORR_ONE_WAY_REACH;
}

static void look_at_neighbour(void *context, const orr_neighbour *found, const orr_shape_proxy *proxy, orr_pos vertex) {
    seam *self = context;
    const orr_placed_pair *pair = self->pair;
    if (found->slot != pair->slot[self->side] &&
        !orr_should_collide(pair->instant.world, found->slot, pair->slot[!self->side]))
        return;
    if (!counts_as_surface(self, found->slot, found->piece, proxy->rot)) return;
    orr_convex neighbour;
    orr_place_piece(proxy, found->piece, vertex, &neighbour);
    self->overshadowed |= rises_along(&neighbour, found->nearest, self->normal);
    self->reach = maxd(self->reach, reach_of(&neighbour, self->normal));
    for (int i = 0; i < 2; i++) compare_edge(self, &neighbour, &self->edges[i]);
}

static bool may_have_seams(const orr_placed_pair *pair, int side) {
    const uint32_t slot = pair->slot[side];
    const orr_world *world = pair->instant.world;
    return slot != 0 && pair->convex[side].count > 1 &&
           (!orr_is_dynamic(world, slot) || world->state.geometry[slot]->piece_count > 1);
}

/// Returns how far the visitor is in front of the vertex along a direction.
static double clearance_along(const seam *self, orr_pos direction) {
    const orr_convex *convex = self->pair->convex;
    return orr_lowest_along(&convex[!self->side], direction) - pos_dot(self->vertex, direction) -
           convex[self->side].radius;
}

/// Returns whether the visitor is on the outer side of an edge: neither has got past the centre of a dynamic piece.
static bool faces_visitor(const seam *self, const seam_edge *edge) {
    const orr_placed_pair *pair = self->pair;
    const orr_world *world = pair->instant.world;
    if (orr_is_dynamic(world, pair->slot[!self->side]) && pos_dot(self->visitor, edge->normal) <= 0.0) return false;
    return !orr_is_dynamic(world, pair->slot[self->side]) ||
           orr_lowest_along(&pair->convex[!self->side], edge->normal) >
               pos_dot(pair->convex[self->side].centre, edge->normal);
}

/// Returns the edge that takes the place of a false touch, or NULL.
static const seam_edge *best_edge(const seam *self) {
    const seam_edge *best = NULL;
    for (const seam_edge *edge = self->edges; edge < self->edges + 2; edge++) {
        if (!edge->carried_on || edge->covered || !faces_visitor(self, edge)) continue;
        if (!best || clearance_along(self, edge->normal) > clearance_along(self, best->normal)) best = edge;
    }
    return best;
}

static seam seam_at(const orr_placed_pair *pair, int side, uint32_t vertex, orr_pos normal) {
    const orr_convex *convex = &pair->convex[side];
    const orr_corner *corners = convex->corners;
    const uint32_t before = (vertex + convex->count - 1) % convex->count;
    const orr_pos at = corners[vertex].at;
    seam self = {
        pair,
        side,
        at,
        normal,
        pos_sub(pair->convex[!side].centre, at),
        .edges = {{vertex, corners[vertex].normal, .far_end = pos_sub(corners[(vertex + 1) % convex->count].at, at)},
                  {before, corners[before].normal, .far_end = pos_sub(corners[before].at, at)}}};
    orr_visit_neighbours(pair, side, vertex, look_at_neighbour, &self);
    return self;
}

orr_seam_verdict orr_look_at_seam(const orr_placed_pair *pair, int side, uint32_t vertex, orr_pos normal) {
    if (!may_have_seams(pair, side)) return (orr_seam_verdict){.kind = ORR_NO_SEAM};
    const seam self = seam_at(pair, side, vertex, normal);
    const seam_edge *own = NULL;
    for (int i = 0; i < 2; i++) own = pos_dot(normal, self.edges[i].normal) > PARALLEL ? &self.edges[i] : own;
    if (!(own ? own->covered : self.overshadowed))
        return (orr_seam_verdict){.kind = own && own->carried_on ? ORR_CARRIED_ON : ORR_NO_SEAM};

    // A body that leans on a face of the visitor is parted from it best by that face, neighbours and all.
    const seam_edge *edge = best_edge(&self);
    const double clearance = clearance_along(&self, normal) - self.reach;
    if (!own && orr_is_dynamic(pair->instant.world, pair->slot[side]) &&
        clearance >= (edge ? clearance_along(&self, edge->normal) : -SLOP))
        return (orr_seam_verdict){.kind = ORR_LEANING, .clearance = clearance};
    return (orr_seam_verdict){.kind = edge ? ORR_MOVED : ORR_HIDDEN, .edge = edge ? edge->number : 0};
}

bool orr_is_buried_edge(const orr_placed_pair *pair, int side, orr_pos normal) {
    const orr_convex *convex = &pair->convex[side];
    for (uint32_t edge = 0; may_have_seams(pair, side) && convex->count > 2 && edge < convex->count; edge++) {
        if (pos_dot(normal, convex->corners[edge].normal) > PARALLEL)
            return seam_at(pair, side, edge, normal).edges[0].buried;
    }
    return false;
}

/// Looks at the vertices of one piece that are at the ends of the manifold. The foremost vertex counts even if the
/// manifold has been cut short of it, since the normal rests on it.
static orr_seam_verdict look_at_ends(const orr_placed_pair *pair, int side, const orr_manifold *manifold) {
    const orr_convex *convex = &pair->convex[side];
    const orr_pos outward = pos_scale(manifold->normal, side == 0 ? 1.0 : -1.0);
    const orr_pos middle = pos_step(side == 0 ? manifold->on_a : manifold->on_b, outward, -convex->radius);
    const double foremost = reach_of(convex, outward) - 1e-9;
    orr_seam_verdict found = {.kind = ORR_NO_SEAM};
    for (uint32_t vertex = 0; vertex < convex->count; vertex++) {
        const orr_pos offset = pos_sub(convex->corners[vertex].at, middle);
        const double height = pos_dot(offset, outward);
        const bool at_end = height >= -SLOP && fabs(pos_cross(outward, offset)) <= manifold->half_width + SLOP;
        if (!at_end && !(height > (double)ORR_TOUCHING && pos_dot(convex->corners[vertex].at, outward) >= foremost))
            continue;
        const orr_seam_verdict verdict = orr_look_at_seam(pair, side, vertex, outward);
        if (verdict.kind >= ORR_MOVED) return verdict;
        if (verdict.kind > found.kind) found = verdict;
    }
    return found;
}

static bool is_closing(const orr_placed_pair *pair, const orr_manifold *manifold) {
    return pair->instant.step && manifold->overlaps &&
           orr_closes_on(orr_relative_vel_at(pair, manifold->on_a), manifold->normal, 1.0);
}

static orr_touch_place mend_side(const orr_placed_pair *pair, int side, orr_pos move, orr_manifold *manifold) {
    const double sign = side == 0 ? 1.0 : -1.0;
    const orr_seam_verdict verdict = look_at_ends(pair, side, manifold);
    switch (verdict.kind) {
    case ORR_HIDDEN: return ORR_NOWHERE;
    case ORR_NO_SEAM:
        return is_closing(pair, manifold) && orr_is_buried_edge(pair, side, pos_scale(manifold->normal, sign))
                   ? ORR_NOWHERE
                   : ORR_OFF_SEAMS;
    case ORR_LEANING: manifold->clearance = mind(manifold->clearance, verdict.clearance); return ORR_AT_SEAM;
    case ORR_MOVED:
        *manifold = orr_manifold_along(pair->convex, pair->convex + 1, move,
                                       pos_scale(pair->convex[side].corners[verdict.edge].normal, sign), side == 1);
        break;
    case ORR_CARRIED_ON: break;
    }
    // Corners that barely overlap pass each other, but the end of an edge that is carried on is no corner.
    manifold->overlaps |= manifold->half_width > 0.0 && manifold->half_width < SLOP;
    return ORR_AT_SEAM;
}

// The side that is not dynamic has the last word.
orr_touch_place orr_mend_seams(const orr_placed_pair *pair, orr_pos move, orr_manifold *manifold) {
    const int last = !orr_is_dynamic(pair->instant.world, pair->slot[1]);
    orr_touch_place place = ORR_OFF_SEAMS;
    for (int turn = 0; turn < 2 && pair->slot[0] != 0; turn++) {
        const int side = turn == 0 ? !last : last;
        const orr_touch_place found =
            may_have_seams(pair, side) ? mend_side(pair, side, move, manifold) : ORR_OFF_SEAMS;
        if (found == ORR_NOWHERE) return ORR_NOWHERE;
        if (found == ORR_AT_SEAM) place = found;
    }
    return place;
}
