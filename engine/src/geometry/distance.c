#include "geometry/distance.h"

orr_cast_output orr_point_distance(const orr_geometry *geometry, const orr_piece *piece, orr_pos point) {
    const orr_vertex *vertices = geometry->vertices + piece->first;
    orr_cast_output edge = {.distance = -INFINITY, .vertex = -1};
    double vertex_square = INFINITY;
    int vertex = 0;
    for (uint32_t i = 0; i < piece->count; i++) {
        const orr_pos offset = pos_sub(point, vertices[i].at);
        const double height = pos_dot(offset, orr_edge_normal(&vertices[i]));
        const double along = pos_dot(offset, vertices[i].along);
        if (piece->count > 1 && height >= 0.0 && along >= 0.0 && along <= vertices[i].length) {
            return (orr_cast_output){.distance = height, .normal = orr_edge_normal(&vertices[i]), .vertex = -1};
        }
        if (height > edge.distance) {
            edge.distance = height;
            edge.normal = orr_edge_normal(&vertices[i]);
        }
        if (pos_dot(offset, offset) < vertex_square) {
            vertex_square = pos_dot(offset, offset);
            vertex = (int)i;
        }
    }
    if ((piece->count > 2 && edge.distance <= 0.0) || vertex_square == 0.0) return edge;
    const double distance = sqrt(vertex_square);
    return (orr_cast_output){distance, 0.0, pos_scale(pos_sub(point, vertices[vertex].at), 1.0 / distance), vertex};
}

bool orr_cast_at_circle(orr_pos from, orr_pos move, double touch_distance, orr_cast_output *output) {
    const double outside = pos_dot(from, from) - touch_distance * touch_distance;
    double fraction = 0.0;
    if (outside > 0.0) {
        const double closing = -pos_dot(from, move);
        const double discriminant = closing * closing - pos_dot(move, move) * outside;
        if (closing <= 0.0 || discriminant < 0.0) return false;
        fraction = outside / (closing + sqrt(discriminant));
        if (fraction > 1.0) return false;
    }
    const orr_pos at = pos_step(from, move, fraction);
    const double distance = pos_length(at);
    *output =
        (orr_cast_output){distance, fraction, distance > 0.0 ? pos_scale(at, 1.0 / distance) : (orr_pos){0, 1}, 0};
    return true;
}

bool orr_cast_at_piece(const orr_geometry *geometry, const orr_piece *piece, orr_pos from, orr_pos move,
                       double touch_distance, orr_cast_output *output) {
    *output = orr_point_distance(geometry, piece, from);
    if (output->distance <= touch_distance) return true;
    if (pos_dot(move, output->normal) > touch_distance - output->distance) return false;

    const double crack = 1e-9; // A ray through a vertex must not slip between its two edges.
    const orr_vertex *vertices = geometry->vertices + piece->first;
    output->fraction = INFINITY;
    for (uint32_t i = 0; i < piece->count; i++) {
        const orr_pos offset = pos_sub(from, vertices[i].at);
        const double height = pos_dot(offset, orr_edge_normal(&vertices[i])) - touch_distance;
        const double fall = -pos_dot(move, orr_edge_normal(&vertices[i]));
        if (piece->count > 1 && height >= 0.0 && fall > 0.0 && height <= fall) {
            const double along = pos_dot(pos_step(offset, move, height / fall), vertices[i].along);
            if (along >= -crack && along <= vertices[i].length + crack) {
                *output = (orr_cast_output){touch_distance, height / fall, orr_edge_normal(&vertices[i]), -1};
                return true;
            }
        }
        orr_cast_output at_vertex;
        if (orr_cast_at_circle(offset, move, touch_distance, &at_vertex) && at_vertex.fraction < output->fraction) {
            *output = at_vertex;
            output->vertex = (int)i;
        }
    }
    return output->fraction <= 1.0;
}

bool orr_cast_at_proxy(const orr_shape_proxy *proxy, orr_pos from, orr_pos move, float radius,
                       orr_cast_output *output) {
    const orr_pos start = orr_to_local(proxy, from);
    const orr_pos along = pos_inv_rotate(move, proxy->rot);
    const float touch_distance = radius + proxy->radius;
    const orr_aabb aabb = aabb_between(start, pos_add(start, along), touch_distance);
    *output = (orr_cast_output){.fraction = INFINITY};
    const orr_piece *piece;
    for (uint32_t cursor = 0; (piece = orr_next_piece(proxy->geometry, aabb, &cursor)) != NULL;) {
        orr_cast_output found;
        if (orr_cast_at_piece(proxy->geometry, piece, start, along, (double)(touch_distance + piece->radius), &found) &&
            found.fraction < output->fraction) {
            *output = found;
        }
    }
    output->normal = pos_rotate(output->normal, proxy->rot);
    return output->fraction <= 1.0;
}

orr_aabb orr_piece_reach(const orr_shape_proxy *a, const orr_piece *piece, orr_pos move, const orr_shape_proxy *b,
                         float within) {
    const orr_pos start = orr_to_local(b, orr_to_world(a, piece->centre));
    return aabb_between(start, pos_add(start, pos_inv_rotate(move, b->rot)),
                        piece->outer_radius + a->radius + b->radius + within);
}

/// Returns whether a vertex of `piece_a`, moving by `move`, hits `piece_b`; or, with `edges`, whether an edge of
/// `piece_a` crosses it where it stands.
static bool boundary_hits(const orr_shape_proxy *a, const orr_piece *piece_a, orr_pos move, const orr_shape_proxy *b,
                          const orr_piece *piece_b, double touch_distance, bool edges) {
    const orr_pos along = pos_inv_rotate(move, b->rot);
    for (uint32_t i = 0; i < piece_a->count; i++) {
        const orr_vertex *vertex = &a->geometry->vertices[piece_a->first + i];
        const orr_pos at = orr_to_local(b, orr_to_world(a, vertex->at));
        orr_cast_output output;
        if (orr_cast_at_piece(b->geometry, piece_b, at, along, touch_distance, &output)) return true;
        if (!edges) continue;
        const orr_pos edge = pos_inv_rotate(pos_rotate(pos_scale(vertex->along, vertex->length), a->rot), b->rot);
        if (orr_cast_at_piece(b->geometry, piece_b, at, edge, touch_distance, &output)) return true;
    }
    return false;
}

bool orr_pieces_overlap(const orr_shape_proxy *a, const orr_piece *piece_a, orr_pos move, const orr_shape_proxy *b,
                        const orr_piece *piece_b, float within) {
    const double touch_distance = (double)((a->radius + piece_a->radius + within) + (b->radius + piece_b->radius));
    if (piece_a->count == 1) return boundary_hits(a, piece_a, move, b, piece_b, touch_distance, false);
    return boundary_hits(b, piece_b, pos_scale(move, -1.0), a, piece_a, touch_distance, false) ||
           (piece_b->count > 1 && boundary_hits(a, piece_a, move, b, piece_b, touch_distance, true));
}

bool orr_proxies_overlap(const orr_shape_proxy *a, orr_pos move, const orr_shape_proxy *b, float within) {
    const orr_piece whole = {.outer_radius = b->geometry->extent};
    const orr_aabb near_b = orr_piece_reach(b, &whole, pos_scale(move, -1.0), a, within);
    const orr_piece *piece_a;
    for (uint32_t cursor_a = 0; (piece_a = orr_next_piece(a->geometry, near_b, &cursor_a)) != NULL;) {
        const orr_aabb near_piece = orr_piece_reach(a, piece_a, move, b, within);
        const orr_piece *piece_b;
        for (uint32_t cursor_b = 0; (piece_b = orr_next_piece(b->geometry, near_piece, &cursor_b)) != NULL;) {
            if (orr_pieces_overlap(a, piece_a, move, b, piece_b, within)) return true;
        }
    }
    return false;
}

orr_aabb orr_proxy_aabb(const orr_shape_proxy *proxy) {
    if (proxy->geometry == &orr_point_geometry) return aabb_around(proxy->pos, proxy->radius);
    const orr_geometry *geometry = proxy->geometry;
    orr_aabb aabb = ORR_AABB_EMPTY;
    if (geometry->piece_count == 1 && geometry->vertex_count <= 8) {
        const float radius = proxy->radius + geometry->pieces->radius;
        for (uint32_t i = 0; i < geometry->vertex_count; i++)
            aabb = aabb_union(aabb, aabb_around(orr_to_world(proxy, geometry->vertices[i].at), radius));
        return aabb;
    }
    const orr_aabb local = geometry->nodes[0].aabb;
    for (int i = 0; i < 4; i++) {
        const orr_vec2 vertex = {i & 1 ? local[0] : -local[2], i & 2 ? local[1] : -local[3]};
        aabb = aabb_union(aabb, aabb_around(orr_to_world(proxy, pos_of(vertex)), proxy->radius));
    }
    return aabb;
}
