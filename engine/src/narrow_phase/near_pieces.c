#include "narrow_phase/near_pieces.h"

#include "narrow_phase/narrow_phase.h"

orr_near_pieces orr_near_pieces_of(const orr_world *world, const orr_moving_body *a, const orr_moving_body *b,
                                   float margin) {
    const bool b_is_guest = orr_outer_radius(world, b->slot) <= orr_outer_radius(world, a->slot);
    orr_near_pieces near = {world, b_is_guest ? *a : *b, b_is_guest ? *b : *a, margin, .cursor = UINT32_MAX};
    const orr_rot rot = near.host.proxy.rot;
    const orr_pos facing = pos_inv_rotate((orr_pos){near.guest.proxy.rot.cos, near.guest.proxy.rot.sin}, rot);
    near.guest.proxy.pos = orr_to_local(&near.host.proxy, near.guest.proxy.pos);
    near.guest.proxy.rot = (orr_rot){facing.x, facing.y};
    near.guest.move = vec_of(pos_inv_rotate(pos_of(near.guest.move), rot));
    near.host.move = vec_of(pos_inv_rotate(pos_of(near.host.move), rot));
    return near;
}

/// Returns how far a turn takes a point at `arm` from the centre, at most.
static float swing_of(float turn, orr_pos arm, float beyond) {
    return turn == 0.0f ? 0.0f : minf(fabsf(turn), 2.0f) * ((float)pos_length(arm) + beyond);
}

static orr_aabb region_of(const orr_near_pieces *near, const orr_piece *piece) {
    const orr_moving_body *host = &near->host;
    const orr_moving_body *guest = &near->guest;
    const orr_pos centre = orr_to_world(&guest->proxy, piece->centre);
    const float travel = fabsf(guest->move.x) + fabsf(guest->move.y) + fabsf(host->move.x) + fabsf(host->move.y);
    float radius = piece->outer_radius + guest->proxy.radius + host->proxy.radius + near->margin +
                   swing_of(guest->turn, pos_sub(piece->centre, guest->proxy.geometry->mass_data->centre), 0.0f);
    radius += swing_of(host->turn, pos_sub(centre, host->proxy.geometry->mass_data->centre), radius + travel);
    return aabb_swept(aabb_swept(aabb_around(centre, radius), guest->move), vec_scale(host->move, -1.0f));
}

bool orr_next_near_pieces(orr_near_pieces *near, uint32_t *feature) {
    const orr_geometry *of_host = near->host.proxy.geometry;
    const orr_geometry *of_guest = near->guest.proxy.geometry;
    const uint32_t host = near->host.slot;
    const uint32_t guest = near->guest.slot;
    for (;;) {
        const orr_piece *found = orr_next_piece(of_host, near->region, &near->cursor);
        if (!found) {
            if (near->next_guest == of_guest->piece_count) return false;
            near->region = region_of(near, &of_guest->pieces[near->next_guest++]);
            near->cursor = near->first_node;
            continue;
        }
        const uint32_t visiting = near->next_guest - 1;
        if (!orr_shapes_collide(near->world, host, found->shape, guest, of_guest->pieces[visiting].shape)) continue;
        const uint32_t hosting = (uint32_t)(found - of_host->pieces);
        *feature = host < guest ? orr_feature_of(near->world, host, guest, (orr_piece_indices){hosting, visiting})
                                : orr_feature_of(near->world, guest, host, (orr_piece_indices){visiting, hosting});
        return true;
    }
}
