#include "save/endings.h"

#include "world/body.h"
#include "world/reshape.h"

_Static_assert(sizeof(orr_ending) == 32, "files hold this record");

static bool is_removed(const orr_world *world, const orr_world *heir, uint32_t slot) {
    return slot != 0 && (orr_is_gone(world, slot) || (heir && orr_slot_of(heir, world->state.id[slot]) == 0));
}

/// Returns whether an earlier contact of the list is between the same two shapes.
static bool is_repeat(const orr_world *world, const orr_contacts *list, uint32_t index, orr_shape_indices shapes) {
    for (uint32_t i = index; i > 0 && list->at[i - 1].pair == list->at[index].pair; i--) {
        const orr_shape_indices other = orr_contact_shapes(world, &list->at[i - 1]);
        if (other.a == shapes.a && other.b == shapes.b) return true;
    }
    return false;
}

static void transfer_separations(orr_stream *stream, const orr_world *world, const orr_world *heir,
                                 const orr_contacts *list) {
    const orr_body_id *id = world->state.id;
    for (uint32_t i = 0; i < list->count; i++) {
        const orr_contact *contact = &list->at[i];
        if (!is_removed(world, heir, contact->a) && !is_removed(world, heir, contact->b)) continue;
        const orr_shape_indices shapes = orr_contact_shapes(world, contact);
        if (is_repeat(world, list, i, shapes)) continue;
        const orr_ending ending = contact->a == 0
                                      ? (orr_ending){id[contact->b], 0, shapes.b, ORR_NO_SHAPE, false, 0}
                                      : (orr_ending){id[contact->a], id[contact->b], shapes.a, shapes.b, false, 0};
        ORR_TRANSFER(stream, ending);
    }
}

void orr_transfer_endings(orr_stream *stream, const orr_world *world, const orr_world *heir) {
    const orr_state *state = &world->state;
    for (uint32_t i = 0; i < state->endings.count; i++) ORR_TRANSFER(stream, state->endings.at[i]);
    if (!heir && state->slot_count == state->counts.bodies + 1) return;
    transfer_separations(stream, world, heir, &state->contacts);
    transfer_separations(stream, world, heir, &state->sleeping_contacts);
    for (uint32_t i = 0; i < state->overlaps.count; i++) {
        const orr_overlap overlap = orr_overlap_of(state->overlaps.at[i]);
        if (!is_removed(world, heir, overlap.sensor) && !is_removed(world, heir, overlap.body)) continue;
        const orr_ending ending = {
            state->id[overlap.sensor], state->id[overlap.body], overlap.shape, ORR_NO_SHAPE, true, 0};
        ORR_TRANSFER(stream, ending);
    }
}
