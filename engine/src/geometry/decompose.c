// The rings are cleaned and triangulated, and the number of times that they wind round each triangle tells whether it
// is filled. So rings may touch, and a spike or a bridge, which goes out and back, cancels itself.
#include "geometry/decompose.h"

#include <assert.h>

#include "geometry/orientation.h"
#include "geometry/ring.h"

#define AREA_MIN 1e-7 ///< m2.

static_assert(6 * (2 * ORR_POLYGON_MAX + ORR_FRAME_VERTICES) < UINT16_MAX, "a half-edge's index has 16 bits");

/// What the triangulation needs to know of a point of a cleaned ring.
typedef struct corner {
    uint16_t ring, next;
    uint16_t vertex; ///< 0 until it is in the triangulation.
} corner;

typedef struct workspace {
    orr_triangulation mesh;
    orr_pieces pieces;
    uint64_t *keys;
    orr_vec2 *points; ///< The cleaned rings: the outline counter-clockwise, and then the holes clockwise.
    corner *corners;
    uint16_t *order;
    bool *reflex; ///< For each vertex.
    uint32_t point_count, outline_count;
    orr_ring_noise noise; ///< The outline's.
} workspace;

static orr_decomposition refusal(const char *field, const char *reason) {
    return (orr_decomposition){.field = field, .reason = reason};
}

static orr_hole ring_of(const orr_shape_def *polygon, uint32_t ring) {
    return ring == 0 ? (orr_hole){polygon->points, polygon->point_count} : polygon->holes[ring - 1];
}

static uint32_t count_points(const orr_shape_def *polygon) {
    uint32_t total = polygon->point_count;
    for (uint32_t i = 0; i < polygon->hole_count; i++) total += polygon->holes[i].point_count;
    assert(total <= ORR_POLYGON_MAX);
    return total;
}

static void *take(char *scratch, size_t *used, size_t bytes) {
    void *part = scratch ? scratch + *used : NULL;
    *used += (bytes + 7) & ~(size_t)7;
    return part;
}

/// Shares out the scratch memory, if there is any, and returns its size. Each point may add a vertex to an edge.
static size_t lay_out(workspace *work, char *scratch, size_t points) {
    const size_t vertices = 2 * points + ORR_FRAME_VERTICES;
    const size_t edges = 6 * vertices;
    size_t used = 0;
    work->mesh.points = take(scratch, &used, vertices * sizeof(orr_vec2));
    work->mesh.leaving = take(scratch, &used, vertices * sizeof(uint16_t));
    work->mesh.postponed = take(scratch, &used, (2 * points + 1) * sizeof(orr_constraint));
    work->mesh.edges = take(scratch, &used, edges * sizeof(orr_half_edge));
    work->mesh.suspects = take(scratch, &used, edges * sizeof(uint16_t));
    work->mesh.list = take(scratch, &used, edges * sizeof(uint16_t));
    work->pieces.vertices = take(scratch, &used, edges * sizeof(orr_vec2));
    work->pieces.counts = take(scratch, &used, 2 * vertices * sizeof(uint16_t));
    work->keys = take(scratch, &used, edges * sizeof(uint64_t));
    work->points = take(scratch, &used, vertices * sizeof(orr_vec2));
    work->corners = take(scratch, &used, points * sizeof(corner));
    work->order = take(scratch, &used, points * sizeof(uint16_t));
    work->reflex = take(scratch, &used, vertices * sizeof(bool));
    return used;
}

size_t orr_decompose_bytes(const orr_shape_def *polygon) {
    return lay_out(&(workspace){0}, NULL, count_points(polygon));
}

/// Checks each ring by itself, and finds the area that the holes leave.
static orr_decomposition measure(const orr_shape_def *polygon, double *filled) {
    for (uint32_t ring = 0; ring <= polygon->hole_count; ring++) {
        const orr_hole given = ring_of(polygon, ring);
        const double area = fabs(orr_ring_area(given.points, given.point_count));
        if (ring == 0 && area < AREA_MIN) {
            return refusal("points", given.point_count == 3 ? "are degenerate: they enclose no area"
                                                            : "make an outline that is degenerate or crosses itself");
        }
        if (ring > 0 && area <= 1e-7 * orr_ring_perimeter(given.points, given.point_count))
            return refusal("holes", "have one that is degenerate or crosses itself");
        *filled += ring == 0 ? area : -area;
    }
    return (orr_decomposition){0};
}

static void gather_rings(workspace *work, const orr_shape_def *polygon, bool clean) {
    work->point_count = 0;
    for (uint32_t ring = 0; ring <= polygon->hole_count; ring++) {
        const orr_hole given = ring_of(polygon, ring);
        const bool reversed = (orr_ring_area(given.points, given.point_count) < 0.0) == (ring == 0);
        const uint32_t first = work->point_count;
        orr_vec2 *points = work->points + first;
        uint32_t count = given.point_count;
        for (uint32_t i = 0; i < count; i++)
            points[i] = vec_add(given.points[reversed ? count - 1 - i : i], (orr_vec2){0});
        const orr_ring_noise noise = clean ? orr_noise_of_ring(points, count) : (orr_ring_noise){0};
        if (clean) count = orr_clean_ring(points, count, noise);
        for (uint32_t i = 0; i < count; i++)
            work->corners[first + i] = (corner){(uint16_t)ring, (uint16_t)(first + (i + 1) % count), 0};
        work->point_count += count;
        if (ring > 0) continue;
        work->outline_count = count;
        work->noise = noise;
    }
}

/// In a shuffled order, no shape makes the triangulation slow.
static void shuffle(workspace *work, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const uint32_t other = first + orr_mesh_random(&work->mesh, i - first + 1);
        if (other != i) work->order[i] = work->order[other];
        work->order[other] = (uint16_t)i;
    }
}

/// Returns the vertex of the nearest point, by index, that has one.
static uint32_t vertex_near(const workspace *work, uint32_t point) {
    for (uint32_t step = 1; step < work->point_count; step++) {
        if (step <= point && work->corners[point - step].vertex) return work->corners[point - step].vertex;
        if (point + step < work->point_count && work->corners[point + step].vertex)
            return work->corners[point + step].vertex;
    }
    return 0;
}

static const char *const crosses_itself = "make an outline that crosses itself";
static const char *const hole_crosses_itself = "have one that crosses itself";
static const char *const hole_is_outside = "must be inside the outline";
static const char *const holes_overlap = "must not overlap each other";

static orr_decomposition triangulate(workspace *work) {
    orr_triangulation *mesh = &work->mesh;
    orr_begin_triangulation(mesh);
    mesh->detours_left = work->point_count;
    shuffle(work, 0, work->point_count);
    for (uint32_t i = 0; i < work->point_count; i++) {
        const uint32_t point = work->order[i];
        work->corners[point].vertex = (uint16_t)orr_add_point(mesh, work->points[point], vertex_near(work, point));
    }
    shuffle(work, 0, work->outline_count);
    shuffle(work, work->outline_count, work->point_count);
    for (uint32_t i = 0; i < work->point_count; i++) {
        const corner from = work->corners[work->order[i]];
        const orr_winding step = {from.ring == 0, from.ring != 0};
        const orr_constraint constraint = {from.vertex, work->corners[from.next].vertex, from.ring, step};
        uint32_t rings[2];
        if (orr_add_constraint(mesh, constraint, work->noise.weld, rings)) continue;
        if (rings[0] == 0 && rings[1] == 0) return refusal("points", crosses_itself);
        if (rings[0] == 0 || rings[1] == 0) return refusal("holes", hole_is_outside);
        return refusal("holes", rings[0] == rings[1] ? hole_crosses_itself : holes_overlap);
    }
    orr_find_windings(mesh);
    return (orr_decomposition){0};
}

static orr_decomposition judge_winding(orr_winding winding) {
    if (winding.outline < 0 || winding.outline > 1) return refusal("points", crosses_itself);
    if (winding.holes > 0) return refusal("holes", hole_crosses_itself);
    if (winding.holes < -1) return refusal("holes", holes_overlap);
    return winding.holes < -winding.outline ? refusal("holes", hole_is_outside) : (orr_decomposition){0};
}

static orr_pos edge_vector(const orr_triangulation *mesh, uint32_t edge) {
    return pos_sub(pos_of(orr_edge_end(mesh, edge)), pos_of(orr_edge_start(mesh, edge)));
}

/// Returns twice the area over the perimeter of the region between fixed edges that `edge` is in, and marks it.
static double width_of_region(orr_triangulation *mesh, uint32_t edge) {
    double twice_area = 0.0;
    double perimeter = 0.0;
    uint32_t count = 1;
    mesh->list[0] = (uint16_t)edge;
    mesh->edges[edge].marked = true;
    while (count > 0) {
        edge = mesh->list[--count];
        const bool fixed = orr_edge_is_fixed(mesh, edge);
        const uint32_t neighbours[] = {mesh->edges[edge].next, fixed ? edge : edge ^ 1};
        twice_area += pos_cross(edge_vector(mesh, edge), edge_vector(mesh, neighbours[0])) / 3;
        if (fixed) perimeter += pos_length(edge_vector(mesh, edge));
        for (int k = 0; k < 2; k++) {
            if (!mesh->edges[neighbours[k]].marked) mesh->list[count++] = (uint16_t)neighbours[k];
            mesh->edges[neighbours[k]].marked = true;
        }
    }
    return twice_area / perimeter;
}

/// Rings can cross at a vertex, or lie wrongly without crossing. That is noise if it happens only in a thin region.
static orr_decomposition check_windings(workspace *work) {
    orr_triangulation *mesh = &work->mesh;
    orr_decomposition result = {0};
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++) {
        const orr_decomposition fault = judge_winding(mesh->edges[edge].winding);
        if (!fault.reason || mesh->edges[edge].marked || width_of_region(mesh, edge) < work->noise.weld) continue;
        if (result.reason != crosses_itself) result = fault;
    }
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++) mesh->edges[edge].marked = false;
    return result;
}

static bool is_boundary(const orr_triangulation *mesh, uint32_t edge) {
    return orr_is_filled(mesh->edges[edge].winding) && !orr_is_filled(mesh->edges[edge ^ 1].winding);
}

/// Returns where the apex of a half-edge's triangle is: x along the edge, and y above it.
static orr_pos apex_over(const orr_triangulation *mesh, uint32_t edge, double length) {
    const orr_pos offset = pos_sub(pos_of(orr_edge_apex(mesh, edge)), pos_of(orr_edge_start(mesh, edge)));
    const orr_pos line = edge_vector(mesh, edge);
    return (orr_pos){pos_dot(line, offset) / length, pos_cross(line, offset) / length};
}

/// A reflex corner near a long edge is cut straight across to it. Otherwise all such corners, as of hills on a flat
/// base, would be cut to its two ends, in a fan of slivers.
static void split_long_edges(workspace *work) {
    orr_triangulation *mesh = &work->mesh;
    const uint32_t vertices_max = mesh->vertex_count + work->point_count;
    memset(work->reflex, 0, vertices_max * sizeof *work->reflex);
    for (uint32_t i = 0; i < work->point_count; i++) {
        const corner *middle = &work->corners[work->corners[i].next];
        if (orr_orientation(work->points[i], mesh->points[middle->vertex], work->points[middle->next]) < 0)
            work->reflex[middle->vertex] = true;
    }
    for (uint32_t edge = 0; edge < mesh->edge_count && mesh->vertex_count < vertices_max; edge++) {
        if (!is_boundary(mesh, edge) || !work->reflex[mesh->edges[mesh->edges[edge].previous].origin]) continue;
        const double length = pos_length(edge_vector(mesh, edge));
        const orr_pos apex = apex_over(mesh, edge, length);
        if (apex.y <= work->noise.rounding || mind(apex.x, length - apex.x) <= maxd(2 * apex.y, 1e-3)) continue;
        const orr_pos foot = pos_step(pos_of(orr_edge_start(mesh, edge)), edge_vector(mesh, edge), apex.x / length);
        orr_split_fixed_edge(mesh, edge, vec_of(foot));
    }
}

/// Empties each triangle between an edge and a corner that only rounding keeps from touching it.
static void drop_slivers(workspace *work) {
    orr_triangulation *mesh = &work->mesh;
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++) {
        if (!is_boundary(mesh, edge)) continue;
        const double length = pos_length(edge_vector(mesh, edge));
        const orr_pos apex = apex_over(mesh, edge, length);
        if (apex.y >= work->noise.rounding || apex.x <= 0.0 || apex.x >= length) continue;
        orr_half_edge *half = &mesh->edges[edge];
        half->winding = mesh->edges[half->next].winding = mesh->edges[half->previous].winding = (orr_winding){0};
    }
}

static orr_decomposition cut(workspace *work, const orr_shape_def *polygon, bool clean) {
    gather_rings(work, polygon, clean);
    orr_decomposition result = {.pieces = work->pieces};
    if (polygon->hole_count == 0 && orr_ring_is_convex(work->points, work->point_count)) {
        orr_add_convex_ring(&result.pieces, work->points, work->point_count);
        return result;
    }
    orr_decomposition fault = triangulate(work);
    if (!fault.reason) fault = check_windings(work);
    if (fault.reason) return fault;
    split_long_edges(work);
    drop_slivers(work);
    orr_merge_triangles(&result.pieces, &work->mesh, work->keys, work->points);
    if (result.pieces.piece_count > 0) return result;
    return polygon->hole_count > 0 ? refusal("holes", "must leave some of the polygon")
                                   : refusal("points", "are degenerate: they enclose no area");
}

orr_decomposition orr_decompose(const orr_shape_def *polygon, void *scratch) {
    double area = 0.0;
    const orr_decomposition fault = measure(polygon, &area);
    if (fault.reason) return fault;
    workspace work = {0};
    lay_out(&work, scratch, count_points(polygon));
    orr_decomposition result = cut(&work, polygon, true);
    if (result.reason) {
        // Cleaning can spoil a polygon whose parts are closer together than its noise.
        const orr_decomposition exact = cut(&work, polygon, false);
        if (exact.reason) return result;
        result = exact;
    }
    return area >= AREA_MIN ? result : refusal("holes", "must leave some of the polygon");
}
