// Finds where a contact that has been solved is, for events and queries.
#include "narrow_phase/narrow_phase.h"
#include "narrow_phase/placed_pair.h"

bool orr_measure_contact(const orr_world *world, const orr_step *step, const orr_contact *contact,
                         orr_contact_site *site) {
    const orr_piece_indices pieces = orr_pieces_in(world, contact->a, contact->b, contact->feature);
    if ((contact->a != 0 && pieces.a >= world->state.geometry[contact->a]->piece_count) ||
        pieces.b >= world->state.geometry[contact->b]->piece_count)
        return false;
    orr_placed_pair placed;
    orr_place_pair((orr_instant){world, step, 0.0f}, contact->a, contact->b, contact->feature, &placed);
    orr_manifold manifold = orr_manifold_of(&placed, (orr_pos){0});
    manifold.overlaps = true; // A body may have slid past the end of the piece that bore it.
    orr_mend_seams(&placed, (orr_pos){0}, &manifold);

    const orr_pos on_dynamic = orr_is_dynamic(world, contact->b) ? manifold.on_b : manifold.on_a;
    const bool is_flat =
        manifold.half_width > 0.0 && fabs(manifold.separation[0] - manifold.separation[1]) <= (double)ORR_SLOP;
    const int deeper = manifold.separation[1] < manifold.separation[0];
    *site = (orr_contact_site){.normal = vec_add(vec_of(manifold.normal), (orr_vec2){0}),
                               .middle = pos_add(pos_add(placed.origin, on_dynamic),
                                                 is_flat ? (orr_pos){0} : orr_toward_end(&manifold, deeper)),
                               .half_width = is_flat ? (float)manifold.half_width : 0.0f};
    return true;
}
