#include "narrow_phase/neighbours.h"

#include "narrow_phase/narrow_phase.h"

typedef struct search {
    orr_instant instant;
    const orr_piece *own;
    orr_pos at;              ///< The vertex, in the world.
    orr_neighbourhood found; ///< Its count may exceed what it holds.
    orr_neighbour_visitor *visit;
    void *context;
} search;

static void search_body(search *self, uint32_t slot) {
    const bool same_body = slot == self->found.slot;
    if (same_body && self->instant.world->state.geometry[slot]->piece_count == 1) return;
    const orr_shape_proxy proxy = orr_proxy_when(self->instant, slot);
    const orr_pos local = orr_to_local(&proxy, self->at);
    const orr_piece *piece;
    for (uint32_t cursor = 0;
         (piece = orr_next_piece(proxy.geometry, aabb_around(local, ORR_SLOP), &cursor)) != NULL;) {
        if ((same_body && piece == self->own) || piece->count < 2 ||
            fabsf(piece->radius - self->own->radius) > ORR_SLOP)
            continue;
        const orr_cast_output nearest = orr_point_distance(proxy.geometry, piece, local);
        if (nearest.distance > (double)ORR_SLOP) continue;
        const orr_neighbour neighbour = {
            piece, slot, pos_rotate(pos_scale(nearest.normal, -maxd(nearest.distance, 0.0)), proxy.rot)};
        if (self->found.count++ < ORR_NEIGHBOURS_KEPT) self->found.at[self->found.count - 1] = neighbour;
        self->visit(self->context, &neighbour, &proxy, self->at);
    }
}

static void search_non_dynamic(void *context, uint32_t slot) {
    search *self = context;
    const orr_world *world = self->instant.world;
    if (!orr_is_dynamic(world, slot) && (world->state.flags[slot] & BODY_NON_CIRCULAR)) search_body(self, slot);
}

// The vertex is placed by its own body alone, so the answer is the same whoever asks first.
void orr_visit_neighbours(const orr_placed_pair *pair, int side, uint32_t vertex, orr_neighbour_visitor *visit,
                          void *context) {
    const orr_world *world = pair->instant.world;
    const uint32_t slot = pair->slot[side];
    const orr_shape_proxy *proxy = &pair->proxy[side];
    const uint32_t number = pair->piece[side]->first + vertex;
    const orr_vertex *own = &proxy->geometry->vertices[number];
    const orr_pos at = orr_to_world(proxy, own->at);
    const uint32_t index = (4 * slot + number) % ORR_VERTICES_KEPT;
    orr_neighbourhood *kept = pair->memo ? &pair->memo->at[index] : NULL;
    if (kept && (pair->memo->in_use >> index & 1) && kept->vertex == own && kept->slot == slot) {
        for (const orr_neighbour *neighbour = kept->at; neighbour < kept->at + kept->count; neighbour++) {
            const orr_shape_proxy other =
                neighbour->slot == slot ? *proxy : orr_proxy_when(pair->instant, neighbour->slot);
            visit(context, neighbour, &other, at);
        }
        return;
    }

    search self = {pair->instant, pair->piece[side], at, {.vertex = own, .slot = slot}, visit, context};
    if (orr_is_dynamic(world, slot)) {
        search_body(&self, slot);
    } else {
        orr_bvh_query(&world->bvh, aabb_around(at, ORR_SLOP), search_non_dynamic, &self);
    }
    if (!kept || self.found.count > ORR_NEIGHBOURS_KEPT) return;
    *kept = self.found;
    pair->memo->in_use |= (uint64_t)1 << index;
}
