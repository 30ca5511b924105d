/// Carries contacts over from the shapes that their bodies had to those that they have been given.
///
/// Until the next tick, such a contact is pinned to the shapes that it was made between, so that a separate event names
/// what its collide event did. Its impulse is void, so the pin takes the place of that.
#ifndef ORRERY_WORLD_RESHAPE_H
#define ORRERY_WORLD_RESHAPE_H

#include "world/world.h"

/// The index of each body's shape, or ORR_NO_SHAPE.
typedef struct orr_shape_indices {
    int32_t a, b;
} orr_shape_indices;

/// The geometries of a contact's bodies.
typedef struct orr_geometry_pair {
    const orr_geometry *a, *b;
} orr_geometry_pair;

/// A pin has these bits set. As an impulse it would be below -1e29 N s.
#define ORR_PIN_MARK 0xF0000000u

static inline bool orr_is_pinned(const orr_contact *contact) {
    return contact->pin >= ORR_PIN_MARK;
}

/// One body of a contact was dynamic when it was made, and so had few shapes. A pin has room for no more.
static inline bool orr_can_pin(orr_shape_indices shapes) {
    return shapes.a < ORR_MOVING_SHAPES_MAX || shapes.b < ORR_MOVING_SHAPES_MAX;
}

void orr_pin_contact(orr_contact *contact, orr_shape_indices shapes);

static inline orr_geometry_pair orr_geometries_of(const orr_world *world, const orr_contact *contact) {
    return (orr_geometry_pair){world->state.geometry[contact->a], world->state.geometry[contact->b]};
}

/// Returns the shapes that a contact of the state was made between.
orr_shape_indices orr_contact_shapes(const orr_world *world, const orr_contact *contact);

/// Returns the normal impulse of a contact of the state over the last tick, or 0 if an edit has made it void.
static inline float orr_contact_impulse(const orr_world *world, const orr_contact *contact) {
    const bool edited = (world->state.flags[contact->a] | world->state.flags[contact->b]) & BODY_EDITED;
    return edited || orr_is_pinned(contact) || !(contact->impulse > 0.0f) ? 0.0f
                                                                          : minf(contact->impulse, ORR_LINK_FORCE_MAX);
}

/// Returns the first piece whose shape has at least this index, or the number of pieces.
uint32_t orr_first_piece(const orr_geometry *geometry, uint32_t shape);

/// Returns whether a feature means the same under both geometries of a body.
static inline bool orr_features_agree(const orr_geometry *before, const orr_geometry *after) {
    return before == after || (!before->compound && !after->compound && before->piece_count == after->piece_count);
}

/// Pins all the contacts of one pair of bodies, and gives each the feature of the corresponding pieces. One whose piece
/// is gone gets a feature beyond all those. They stay in order.
void orr_reshape_pair(orr_contact *contacts, uint32_t count, orr_geometry_pair before, orr_geometry_pair after);

uint32_t orr_count_contacts_of(const orr_world *world, uint32_t slot);

/// Does that for each pair of a body that has just got its new geometry. There must be capacity to journal each
/// contact.
void orr_reshape_contacts(orr_world *world, uint32_t slot, const orr_geometry *before);

#endif
