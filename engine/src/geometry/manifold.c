#define ORR_WIDE_DOUBLE
#include "geometry/manifold.h"

#include "geometry/collide_convex.h"

static wide_convex view_of(const orr_convex *convex) {
    return (wide_convex){convex->corners, convex->count, convex->radius};
}

void orr_place_piece(const orr_shape_proxy *proxy, const orr_piece *piece, orr_pos origin, orr_convex *convex) {
    const orr_pos offset = pos_sub(proxy->pos, origin);
    convex->count = piece->count;
    convex->radius = (double)proxy->radius + (double)piece->radius;
    convex->centre = pos_add(offset, pos_rotate(piece->centre, proxy->rot));
    const orr_vertex *vertices = proxy->geometry->vertices + piece->first;
    for (uint32_t i = 0; i < piece->count; i++) {
        convex->corners[i] = (orr_corner){pos_add(offset, pos_rotate(vertices[i].at, proxy->rot)),
                                          pos_rotate(orr_edge_normal(&vertices[i]), proxy->rot)};
    }
}

double orr_lowest_along(const orr_convex *convex, orr_pos direction) {
    return lowest_along(view_of(convex), direction) - convex->radius;
}

orr_manifold orr_find_manifold(const orr_convex *a, const orr_convex *b, orr_pos move, bool favours_b) {
    return collide_convex(view_of(a), view_of(b), move, favours_b ? -ORR_EDGE_PREFERENCE : ORR_EDGE_PREFERENCE);
}

orr_manifold orr_manifold_along(const orr_convex *a, const orr_convex *b, orr_pos move, orr_pos normal, bool of_b) {
    orr_manifold found = {
        .normal = normal, .clearance = separation_along(view_of(a), view_of(b), normal), .of_b = of_b};
    clip_convex(view_of(a), view_of(b), move, false, &found);
    return found;
}
