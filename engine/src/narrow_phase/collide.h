/// The functions that make the contacts of one pair.
#ifndef ORRERY_NARROW_PHASE_COLLIDE_H
#define ORRERY_NARROW_PHASE_COLLIDE_H

#include <assert.h>

#include "world/step_context.h"

/// Appends a contact. It counts the contact even when there is no capacity, so that the right capacity can be
/// requested. A circle-circle contact has no `point`.
static inline void orr_add_contact(orr_step *step, uint32_t a, uint32_t b, uint32_t feature, uint32_t kind,
                                   const orr_contact_point *point) {
    assert(a < b && kind < ORR_CONTACT_KINDS);
    if ((step->world->state.flags[a] | step->world->state.flags[b]) & ORR_BODY_ASLEEP) step->hit_sleeper = true;
    const uint32_t index = step->contacts.count++;
    if (index < step->contacts.capacity) {
        step->contacts.at[index].pair = orr_pair_key(a, b);
        step->contacts.at[index].feature = feature;
        step->contacts.at[index].colouring = orr_colouring_for(kind);
    }
    if (!point) return;
    if (index < step->contact_points.capacity) step->contact_points.at[index] = *point;
    step->contact_points.count = index + 1;
}

/// Returns the first piece after `last`, which may be NULL, that may overlap `aabb`. Contacts must be made in order.
static inline const orr_piece *orr_piece_after(const orr_geometry *geometry, orr_aabb aabb, const orr_piece *last) {
    const orr_piece *first = NULL;
    const orr_piece *piece;
    for (uint32_t cursor = 0; (piece = orr_next_piece(geometry, aabb, &cursor)) != NULL;) {
        if ((!last || piece > last) && (!first || piece < first)) first = piece;
    }
    return first;
}

static inline bool orr_shapes_collide(const orr_world *world, uint32_t a, uint32_t shape_a, uint32_t b,
                                      uint32_t shape_b) {
    if (!((world->state.flags[a] | world->state.flags[b]) & BODY_OWN_FILTERS)) return true;
    const orr_filter one = orr_filter_of(world, a, shape_a);
    const orr_filter other = orr_filter_of(world, b, shape_b);
    return !one.sensor && !other.sensor && orr_filters_match(one, other);
}

/// Adds the contacts of every awake body with the walls.
void orr_collide_walls(orr_step *step);

/// Adds the contacts of any two bodies that collide. `deep` is the kernel's result for them as circles.
void orr_collide_bodies(orr_step *step, uint32_t a, uint32_t b, bool deep);

/// Adds the contacts of two bodies that are not both dynamic circles.
void orr_collide_with_shape(orr_step *step, uint32_t a, uint32_t b);

/// Adds the contacts of two non-circular bodies.
void orr_collide_shapes(orr_step *step, uint32_t a, uint32_t b);

/// Adds the contacts of a non-circular body with the walls.
void orr_collide_shape_and_walls(orr_step *step, uint32_t slot);

/// Adds what the kernel found for one of eight pairs of sharp boxes.
void orr_add_box_contacts(orr_step *step, uint32_t a, uint32_t b, const orr_box_manifolds *found, int lane);

#endif
