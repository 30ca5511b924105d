#include "world/reshape.h"

#include <assert.h>

#include "world/feature.h"

/// Below its mark, a pin tells whether a has the greater index, and then holds the lesser and the greater, each plus 1.
enum { GREATER_BITS = 16, LESSER_BITS = 11, A_IS_GREATER = 1 << (GREATER_BITS + LESSER_BITS) };

_Static_assert(ORR_SHAPES_MAX < 1 << GREATER_BITS && ORR_MOVING_SHAPES_MAX < 1 << LESSER_BITS, "a pin is too small");

/// The features from here up are for contacts whose pieces are gone.
#define FIRST_LOST_FEATURE 0x80000000u
#define NO_PIECE UINT32_MAX

void orr_pin_contact(orr_contact *contact, orr_shape_indices shapes) {
    assert(orr_can_pin(shapes));
    const uint32_t a = (uint32_t)(shapes.a + 1);
    const uint32_t b = (uint32_t)(shapes.b + 1);
    contact->pin = ORR_PIN_MARK | (a > b ? A_IS_GREATER : 0) | minu(a, b) << GREATER_BITS | maxu(a, b);
}

static int32_t shape_of(const orr_geometry *geometry, uint32_t piece) {
    return geometry->compound && piece < geometry->piece_count ? (int32_t)geometry->pieces[piece].shape : ORR_NO_SHAPE;
}

static orr_shape_indices shapes_under(orr_geometry_pair geometries, const orr_contact *contact) {
    if (!orr_is_pinned(contact)) {
        const orr_piece_indices pieces = orr_split_feature(contact->a == 0, geometries.b, contact->feature);
        return (orr_shape_indices){shape_of(geometries.a, pieces.a), shape_of(geometries.b, pieces.b)};
    }
    const int32_t greater = (int32_t)(contact->pin % (1u << GREATER_BITS)) - 1;
    const int32_t lesser = (int32_t)((contact->pin >> GREATER_BITS) % (1u << LESSER_BITS)) - 1;
    return contact->pin & A_IS_GREATER ? (orr_shape_indices){greater, lesser} : (orr_shape_indices){lesser, greater};
}

orr_shape_indices orr_contact_shapes(const orr_world *world, const orr_contact *contact) {
    return shapes_under(orr_geometries_of(world, contact), contact);
}

uint32_t orr_first_piece(const orr_geometry *geometry, uint32_t shape) {
    uint32_t low = 0;
    for (uint32_t high = geometry->piece_count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (geometry->pieces[middle].shape < shape) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// Returns the piece that has the same place in the shape of the same index, or NO_PIECE.
static uint32_t counterpart(const orr_geometry *before, const orr_geometry *after, uint32_t piece) {
    if (piece >= before->piece_count) return NO_PIECE;
    const uint32_t shape = before->pieces[piece].shape;
    const uint32_t found = orr_first_piece(after, shape) + (piece - orr_first_piece(before, shape));
    return found < after->piece_count && after->pieces[found].shape == shape ? found : NO_PIECE;
}

/// The result is at least FIRST_LOST_FEATURE if a piece is gone.
static uint64_t next_feature(const orr_contact *contact, orr_geometry_pair before, orr_geometry_pair after) {
    const orr_piece_indices pieces = orr_split_feature(contact->a == 0, before.b, contact->feature);
    const uint64_t b = counterpart(before.b, after.b, pieces.b);
    if (contact->a == 0) return b * ORR_WALL_COUNT + pieces.a;
    return (uint64_t)counterpart(before.a, after.a, pieces.a) * after.b->piece_count + b;
}

void orr_reshape_pair(orr_contact *contacts, uint32_t count, orr_geometry_pair before, orr_geometry_pair after) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        orr_contact contact = contacts[i];
        const uint64_t feature = next_feature(&contact, before, after);
        const orr_shape_indices shapes = shapes_under(before, &contact);
        // Only a damaged state has a contact between two bodies of many shapes.
        orr_pin_contact(&contact, orr_can_pin(shapes) ? shapes : (orr_shape_indices){ORR_NO_SHAPE, ORR_NO_SHAPE});
        contacts[i] = contact;
        if (feature >= FIRST_LOST_FEATURE) continue;
        contact.feature = (uint32_t)feature;
        contacts[i] = contacts[kept];
        contacts[kept++] = contact;
    }
    for (uint32_t i = kept; i < count; i++) // Each keeps its wall.
        contacts[i].feature = UINT32_MAX - (count - i) * ORR_WALL_COUNT + 1 + contacts[i].feature % ORR_WALL_COUNT;
}

uint32_t orr_count_contacts_of(const orr_world *world, uint32_t slot) {
    uint32_t count = 0;
    for (int sleeping = 0; sleeping < 2; sleeping++) {
        const orr_contacts *list = sleeping ? &world->state.sleeping_contacts : &world->state.contacts;
        for (uint32_t i = 0; i < list->count; i++) count += (list->at[i].a == slot) | (list->at[i].b == slot);
    }
    return count;
}

void orr_reshape_contacts(orr_world *world, uint32_t slot, const orr_geometry *before) {
    for (int sleeping = 0; sleeping < 2; sleeping++) {
        const orr_contacts *list = sleeping ? &world->state.sleeping_contacts : &world->state.contacts;
        for (uint32_t first = 0, end = 0; first < list->count; first = end) {
            orr_contact *contact = &list->at[end++];
            if (contact->a != slot && contact->b != slot) continue;
            while (end < list->count && list->at[end].pair == contact->pair) end++;
            for (uint32_t i = first; i < end; i++) orr_journal_contact(world, sleeping, i);
            const orr_geometry_pair after = orr_geometries_of(world, contact);
            const orr_geometry_pair old = {contact->a == slot ? before : after.a,
                                           contact->b == slot ? before : after.b};
            orr_reshape_pair(contact, end - first, old, after);
        }
    }
}
