// The last guard against tunnelling. A piece that is sunk deep into a floor has manifolds that seams hide, and could be
// pressed through by degrees. Its core, a small circle about its centre, has no corners and is stopped dead.
#include "ccd/convex_impact.h"
#include "geometry/distance.h"
#include "narrow_phase/placed_pair.h"

#define CORE_SHARE 0.3 ///< The core's share of the piece's inner radius.

bool orr_core_time_of_impact(const orr_step *step, uint32_t a, uint32_t b, uint32_t feature, float now,
                             orr_toi_event *impact) {
    orr_placed_pair placed;
    orr_place_pair(orr_instant_in(step, now), a, b, feature, &placed);
    const int fixed = !orr_is_dynamic(step->world, b);
    const orr_shape_proxy *proxy = &placed.proxy[fixed];
    if (!vec_is_zero(orr_one_way_of(step->world, a, placed.shape[0])) ||
        !vec_is_zero(orr_one_way_of(step->world, b, placed.shape[1])))
        return false;

    const double sign = fixed ? -1.0 : 1.0;
    const orr_pos vel = pos_inv_rotate(pos_scale(orr_relative_vel_at(&placed, (orr_pos){0}), sign), proxy->rot);
    const orr_pos centre = orr_to_local(proxy, placed.origin);
    const orr_piece *piece = placed.piece[fixed];
    const double skin = placed.convex[fixed].radius;
    const double reach = skin + CORE_SHARE * (double)(placed.piece[!fixed]->inner_radius + placed.proxy[!fixed].radius);
    orr_cast_output cast = orr_point_distance(proxy->geometry, piece, centre);
    cast.fraction = 0.0;
    if (cast.distance <= skin ||
        (cast.distance > reach &&
         !orr_cast_at_piece(proxy->geometry, piece, centre, pos_scale(vel, -(double)now), reach, &cast)))
        return false;
    if (!(-pos_dot(vel, cast.normal) > (double)orr_speed_noise(step, a, b))) return false;
    *impact = (orr_toi_event){.time = now * (float)(1.0 - cast.fraction),
                              .a = a,
                              .b = b,
                              .feature = feature,
                              .normal = vec_of(pos_scale(pos_rotate(cast.normal, proxy->rot), sign)),
                              .at_core = true};
    return true;
}

orr_impact_site orr_core_site_of(const orr_step *step, const orr_toi_event *impact) {
    orr_placed_pair placed;
    orr_place_pair(orr_instant_in(step, impact->time), impact->a, impact->b, impact->feature, &placed);
    return (orr_impact_site){
        {vec_of(pos_scale(placed.centre_of_mass[0], -1.0)), vec_of(pos_scale(placed.centre_of_mass[1], -1.0))}, 0.0f};
}
