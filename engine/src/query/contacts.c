// Finds the points at which a body touches others.
#include "broad_phase/broad_phase.h"
#include "core/sort.h"
#include "narrow_phase/narrow_phase.h"
#include "world/feature.h"
#include "world/reshape.h"

typedef struct touch_list {
    orr_world *world;
    uint32_t slot;
    orr_touch *at; ///< While this is NULL the touches are only counted.
    uint32_t count;
} touch_list;

/// A flat contact is two points, which share its impulse as its angular impulse tells. If neither body can turn,
/// that tells nothing, and they share it evenly.
static void add_contact(touch_list *self, const orr_contact *contact) {
    const orr_world *world = self->world;
    orr_contact_site site;
    if (!orr_measure_contact(world, NULL, contact, &site)) return;
    const orr_piece_indices pieces = orr_pieces_in(world, contact->a, contact->b, contact->feature);
    const int32_t shapes[] = {orr_shape_index(world, contact->a, pieces.a),
                              orr_shape_index(world, contact->b, pieces.b)};
    const bool is_b = contact->b == self->slot;
    const float impulse = orr_contact_impulse(world, contact);
    const float most = site.half_width * contact->normal_impulse;
    const orr_solver_mass *masses = world->derived.solver_mass;
    const bool turns = masses[contact->a].inv_inertia > 0.0f || masses[contact->b].inv_inertia > 0.0f;
    const float lean = turns && most > 0.0f ? clampf(contact->angular_impulse / most, -1.0f, 1.0f) : 0.0f;
    const int points = site.half_width > 0.0f ? 2 : 1;
    for (int end = 0; end < points; end++, self->count++) {
        if (!self->at) continue;
        const float side = end == 0 ? 1.0f : -1.0f;
        self->at[self->count] =
            (orr_touch){world->state.id[is_b ? contact->a : contact->b],
                        shapes[is_b],
                        shapes[!is_b],
                        pos_step(site.middle, pos_of(vec_perp(site.normal)), (double)(-side * site.half_width)),
                        vec_add(vec_scale(site.normal, is_b ? 1.0f : -1.0f), (orr_vec2){0}),
                        impulse * (1.0f + side * lean) / (float)points};
    }
}

static void add_contacts_with(touch_list *self, uint32_t other) {
    const orr_state *state = &self->world->state;
    const orr_contact first = {.pair = orr_pair_key(minu(self->slot, other), maxu(self->slot, other))};
    for (int sleeping = 0; sleeping < 2; sleeping++) {
        const orr_contacts *list = sleeping ? &state->sleeping_contacts : &state->contacts;
        for (const orr_contact *contact = orr_search_contacts(list, &first);
             contact < list->at + list->count && contact->pair == first.pair; contact++)
            add_contact(self, contact);
    }
}

typedef struct neighbours {
    const orr_world *world;
    orr_aabb region;
    uint32_t count;
} neighbours;

/// What else the BVH offers is not part of the state, so the body's own AABB decides.
static void note_neighbour(void *context, uint32_t slot) {
    neighbours *self = context;
    const orr_shape_proxy proxy = orr_proxy_of(self->world, slot);
    if (aabb_overlaps(orr_proxy_aabb(&proxy), self->region)) self->world->scratch.longs[self->count++] = slot;
}

static void add_all(touch_list *self, uint32_t neighbour_count) {
    self->count = 0;
    add_contacts_with(self, 0);
    for (uint32_t i = 0; i < neighbour_count; i++) add_contacts_with(self, (uint32_t)self->world->scratch.longs[i]);
}

orr_status orr_body_contacts(orr_world *world, orr_body_id id, orr_touch *touches, uint32_t capacity, uint32_t *count) {
    if (!world) return ORR_BAD_VALUE;
    if (!count || (!touches && capacity > 0)) return orr_refuse(world, "touches", "needs somewhere to put its answer");
    touch_list self = {world, orr_slot_of(world, id), NULL, 0};
    if (self.slot == 0) return ORR_NOT_FOUND;

    // A body that slides fast may have left the tile that bore it in the last tick.
    const orr_shape_proxy proxy = orr_proxy_of(world, self.slot);
    const float travel = vec_length(world->state.motion[self.slot].vel) * (float)world->state.timing.run_dt;
    neighbours near = {world, aabb_inflated(orr_proxy_aabb(&proxy), ORR_SPECULATIVE_MARGIN + travel), 0};
    orr_rebuild_bvh_if_needed(world);
    orr_bvh_query(&world->bvh, aabb_inflated(near.region, ORR_DRIFT_MAX), note_neighbour, &near);
    orr_sort(world->scratch.longs, world->scratch.longs2, near.count, 0, bits_for(world->state.slot_count));

    add_all(&self, near.count);
    *count = self.count;
    self.at = touches;
    if (*count <= capacity) add_all(&self, near.count);
    return ORR_OK;
}
