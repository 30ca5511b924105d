// A constraint takes the place of the edges that it crosses. After it, and after each point, Lawson's flips make the
// triangulation Delaunay again.
#include "geometry/triangulation.h"

#include "geometry/orientation.h"

enum { FRAME_EDGES = 2 * ORR_FRAME_VERTICES, NO_EDGE = UINT16_MAX };

static uint32_t add_edge(orr_triangulation *mesh, uint32_t from, uint32_t to, orr_winding winding) {
    mesh->edges[mesh->edge_count++] = (orr_half_edge){.origin = (uint16_t)from, .winding = winding};
    mesh->edges[mesh->edge_count++] = (orr_half_edge){.origin = (uint16_t)to, .winding = winding};
    return mesh->edge_count - 2;
}

static void link_edges(orr_triangulation *mesh, uint32_t edge, uint32_t next) {
    mesh->edges[edge].next = (uint16_t)next;
    mesh->edges[next].previous = (uint16_t)edge;
    mesh->leaving[mesh->edges[edge].origin] = (uint16_t)edge;
}

static void link_triangle(orr_triangulation *mesh, uint32_t a, uint32_t b, uint32_t c) {
    link_edges(mesh, a, b);
    link_edges(mesh, b, c);
    link_edges(mesh, c, a);
}

void orr_begin_triangulation(orr_triangulation *mesh) {
    const float far = 10 * (float)ORR_COORD_MAX;
    mesh->points[0] = (orr_vec2){-far, -far};
    mesh->points[1] = (orr_vec2){far, -far};
    mesh->points[2] = (orr_vec2){0.0f, far};
    mesh->vertex_count = ORR_FRAME_VERTICES;
    mesh->edge_count = mesh->suspect_count = mesh->random = 0;
    for (uint32_t i = 0; i < 3; i++) add_edge(mesh, i, (i + 1) % 3, (orr_winding){0});
    link_triangle(mesh, 5, 3, 1);
    link_triangle(mesh, 0, 2, 4);
}

/// Notes that an edge may not be Delaunay.
static void suspect(orr_triangulation *mesh, uint32_t edge) {
    edge &= ~1u;
    if (edge < FRAME_EDGES || mesh->edges[edge].marked) return;
    mesh->edges[edge].marked = true;
    mesh->suspects[mesh->suspect_count++] = (uint16_t)edge;
}

/// Makes an edge the other diagonal of its two triangles.
static void flip(orr_triangulation *mesh, uint32_t edge) {
    const orr_half_edge left = mesh->edges[edge];
    const orr_half_edge right = mesh->edges[edge ^ 1];
    mesh->edges[edge].origin = mesh->edges[right.previous].origin;
    mesh->edges[edge ^ 1].origin = mesh->edges[left.previous].origin;
    link_triangle(mesh, edge, left.previous, right.next);
    link_triangle(mesh, edge ^ 1, right.previous, left.next);
    suspect(mesh, left.next);
    suspect(mesh, left.previous);
    suspect(mesh, right.next);
    suspect(mesh, right.previous);
}

/// Returns whether the corner across an edge is inside the circle through the edge's triangle by more than rounding can
/// explain. A doubtful edge stays, so flipping always ends.
static bool breaks_delaunay(const orr_triangulation *mesh, uint32_t edge) {
    const orr_pos across = pos_of(orr_edge_apex(mesh, edge ^ 1));
    const orr_pos corners[] = {pos_sub(pos_of(orr_edge_start(mesh, edge)), across),
                               pos_sub(pos_of(orr_edge_end(mesh, edge)), across),
                               pos_sub(pos_of(orr_edge_apex(mesh, edge)), across)};
    double determinant = 0.0;
    double magnitude = 0.0;
    for (int i = 0; i < 3; i++) {
        const orr_pos b = corners[(i + 1) % 3];
        const orr_pos c = corners[(i + 2) % 3];
        determinant += pos_dot(corners[i], corners[i]) * pos_cross(b, c);
        magnitude += pos_dot(corners[i], corners[i]) * (fabs(b.x * c.y) + fabs(b.y * c.x));
    }
    return determinant > 1e-14 * magnitude;
}

static void restore_delaunay(orr_triangulation *mesh) {
    while (mesh->suspect_count > 0) {
        const uint32_t edge = mesh->suspects[--mesh->suspect_count];
        mesh->edges[edge].marked = false;
        if (!orr_edge_is_fixed(mesh, edge) && breaks_delaunay(mesh, edge)) flip(mesh, edge);
    }
}

/// Joins a new vertex to the corners of the triangle on the left of `edge`.
static uint32_t split_triangle(orr_triangulation *mesh, uint32_t edge, orr_vec2 point) {
    const uint32_t vertex = mesh->vertex_count++;
    mesh->points[vertex] = point;
    const uint32_t sides[] = {edge, mesh->edges[edge].next, mesh->edges[edge].previous};
    uint32_t spokes[3];
    for (int i = 0; i < 3; i++)
        spokes[i] = add_edge(mesh, vertex, mesh->edges[sides[i]].origin, mesh->edges[edge].winding);
    for (int i = 0; i < 3; i++) {
        link_triangle(mesh, spokes[i], sides[i], spokes[(i + 1) % 3] ^ 1);
        suspect(mesh, sides[i]);
    }
    return vertex;
}

static int side_of(const orr_triangulation *mesh, uint32_t edge, orr_vec2 point) {
    return orr_orientation(orr_edge_start(mesh, edge), orr_edge_end(mesh, edge), point);
}

/// Walks to a triangle that holds `point`. Trying the sides in a random order keeps the walk from circling.
static uint32_t locate(orr_triangulation *mesh, uint32_t edge, orr_vec2 point) {
    if (side_of(mesh, edge, point) < 0) edge ^= 1;
    for (;;) {
        const uint32_t sides[] = {mesh->edges[edge].next, mesh->edges[edge].previous};
        const uint32_t first = orr_mesh_random(mesh, 2);
        if (side_of(mesh, sides[first], point) < 0) {
            edge = sides[first] ^ 1;
        } else if (side_of(mesh, sides[first ^ 1], point) < 0) {
            edge = sides[first ^ 1] ^ 1;
        } else {
            return edge;
        }
    }
}

uint32_t orr_add_point(orr_triangulation *mesh, orr_vec2 point, uint32_t near) {
    uint32_t edge = locate(mesh, mesh->leaving[near], point);
    uint32_t under = NO_EDGE;
    for (int i = 0; i < 3; i++, edge = mesh->edges[edge].next) {
        const orr_vec2 corner = orr_edge_start(mesh, edge);
        if (corner.x == point.x && corner.y == point.y) return mesh->edges[edge].origin;
        if (side_of(mesh, edge, point) == 0) under = edge;
    }
    const uint32_t vertex = split_triangle(mesh, edge, point);
    if (under != NO_EDGE) flip(mesh, under);
    restore_delaunay(mesh);
    return vertex;
}

static void lay_along(orr_triangulation *mesh, uint32_t edge, orr_constraint constraint) {
    orr_half_edge *left = &mesh->edges[edge];
    orr_half_edge *right = &mesh->edges[edge ^ 1];
    left->step.outline = (int16_t)(left->step.outline + constraint.step.outline);
    left->step.holes = (int16_t)(left->step.holes + constraint.step.holes);
    right->step = (orr_winding){(int16_t)-left->step.outline, (int16_t)-left->step.holes};
    left->ring = right->ring = constraint.ring;
    suspect(mesh, edge);
}

/// Frees a fixed edge, and returns what fixed it.
static orr_constraint lift(orr_triangulation *mesh, uint32_t edge) {
    const orr_half_edge left = mesh->edges[edge];
    mesh->edges[edge].step = mesh->edges[edge ^ 1].step = (orr_winding){0};
    suspect(mesh, edge);
    return (orr_constraint){left.origin, mesh->edges[edge ^ 1].origin, left.ring, left.step};
}

/// Returns the half-edge from a vertex that points at `goal`, or else the one whose triangle the way there starts in.
static uint32_t edge_toward(const orr_triangulation *mesh, uint32_t vertex, orr_vec2 goal) {
    for (uint32_t edge = mesh->leaving[vertex];; edge = mesh->edges[edge].previous ^ 1u) {
        if (side_of(mesh, edge, goal) >= 0 && side_of(mesh, mesh->edges[edge].previous, goal) > 0) return edge;
    }
}

/// Triangulates the face of `base`, all of which can be seen from that edge, so that each convex corner is an ear. The
/// new edges are taken from the end of the first `*spare` in `list`.
static void fill_cavity(orr_triangulation *mesh, uint32_t base, uint32_t *spare) {
    orr_half_edge *edges = mesh->edges;
    uint32_t edge = edges[base].next;
    while (edges[edges[edges[base].next].next].next != base) {
        const uint32_t next = edges[edge].next;
        if (edge == base || next == base || side_of(mesh, edge, orr_edge_end(mesh, next)) <= 0) {
            edge = next;
            continue;
        }
        const uint32_t cut = mesh->list[--*spare];
        const uint32_t before = edges[edge].previous;
        edges[cut].origin = edges[edge].origin;
        edges[cut ^ 1].origin = edges[next ^ 1].origin;
        link_edges(mesh, before, cut);
        link_edges(mesh, cut, edges[next].next);
        link_triangle(mesh, edge, next, cut ^ 1);
        edge = before;
    }
}

/// Replaces the first `count` edges of `list`, which a line crosses in that order, with an edge along the line.
static void cut_through(orr_triangulation *mesh, uint32_t count) {
    orr_half_edge *edges = mesh->edges;
    const orr_half_edge first = edges[mesh->list[0]];
    const orr_half_edge last = edges[mesh->list[count - 1] ^ 1];
    for (uint32_t i = 0; i < 2 * count; i++) {
        const uint32_t edge = mesh->list[i / 2] ^ (i & 1);
        suspect(mesh, edges[edge].next);
        suspect(mesh, edges[edge].previous);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t edge = mesh->list[i];
        suspect(mesh, edge);
        link_edges(mesh, edges[edge].previous, edges[edge ^ 1].next);
        link_edges(mesh, edges[edge ^ 1].previous, edges[edge].next);
    }
    const uint32_t line = mesh->list[--count];
    edges[line].origin = edges[first.previous].origin;
    edges[line ^ 1].origin = edges[last.previous].origin;
    link_edges(mesh, first.next, line);
    link_edges(mesh, line, last.previous);
    link_edges(mesh, last.next, line ^ 1);
    link_edges(mesh, line ^ 1, first.previous);
    fill_cavity(mesh, line, &count);
    fill_cavity(mesh, line ^ 1, &count);
}

/// Lays a constraint from vertex to vertex, and moves its start along. @return The fixed edge that stops it, or
/// NO_EDGE.
static uint32_t advance(orr_triangulation *mesh, orr_constraint *constraint) {
    const orr_vec2 goal = mesh->points[constraint->to];
    while (constraint->from != constraint->to) {
        const orr_vec2 start = mesh->points[constraint->from];
        uint32_t edge = edge_toward(mesh, constraint->from, goal);
        if (side_of(mesh, edge, goal) == 0) {
            lay_along(mesh, edge, *constraint);
            constraint->from = mesh->edges[edge ^ 1].origin;
            continue;
        }
        uint32_t count = 0;
        edge = mesh->edges[edge].next;
        for (int side = 1; side != 0;) {
            if (orr_edge_is_fixed(mesh, edge)) return edge;
            mesh->list[count++] = (uint16_t)edge;
            side = orr_orientation(start, goal, orr_edge_apex(mesh, edge ^ 1));
            edge = side > 0 ? mesh->edges[edge ^ 1].next : mesh->edges[edge ^ 1].previous;
        }
        cut_through(mesh, count);
    }
    return NO_EDGE;
}

/// Returns how far a vertex is from the line between two others, or infinity if it is past an end.
static double distance_beside(const orr_triangulation *mesh, uint32_t vertex, uint32_t from, uint32_t to) {
    const orr_pos line = pos_sub(pos_of(mesh->points[to]), pos_of(mesh->points[from]));
    const orr_pos offset = pos_sub(pos_of(mesh->points[vertex]), pos_of(mesh->points[from]));
    const double along = pos_dot(offset, line);
    return along > 0.0 && along < pos_dot(line, line) ? fabs(pos_cross(line, offset)) / pos_length(line) : HUGE_VAL;
}

bool orr_add_constraint(orr_triangulation *mesh, orr_constraint constraint, double snap, uint32_t crossing[2]) {
    for (uint32_t waiting = 0;; constraint = mesh->postponed[--waiting]) {
        const uint32_t edge = advance(mesh, &constraint);
        restore_delaunay(mesh);
        if (edge == NO_EDGE && waiting == 0) return true;
        if (edge == NO_EDGE) continue;

        const uint16_t ends[] = {constraint.from, constraint.to, mesh->edges[edge].origin,
                                 mesh->edges[edge ^ 1].origin};
        int nearest = -1;
        double least = snap;
        for (int i = 0; i < 4; i++) {
            const double distance = distance_beside(mesh, ends[i], ends[i ^ 2], ends[i ^ 3]);
            if (distance >= least) continue;
            least = distance;
            nearest = i;
        }
        if (nearest < 0 || mesh->detours_left == 0) {
            crossing[0] = constraint.ring;
            crossing[1] = mesh->edges[edge].ring;
            return false;
        }
        mesh->detours_left--;
        if (nearest < 2) {
            mesh->postponed[waiting++] = constraint;
            constraint = lift(mesh, edge);
        }
        mesh->postponed[waiting++] = (orr_constraint){ends[nearest], constraint.to, constraint.ring, constraint.step};
        mesh->postponed[waiting++] = (orr_constraint){constraint.from, ends[nearest], constraint.ring, constraint.step};
    }
}

void orr_find_windings(orr_triangulation *mesh) {
    uint32_t count = 1;
    mesh->list[0] = 0;
    mesh->edges[0].marked = true;
    for (uint32_t i = 0; i < count; i++) {
        const orr_half_edge *edge = &mesh->edges[mesh->list[i]];
        const uint16_t neighbours[] = {edge->next, mesh->list[i] ^ 1};
        const orr_winding windings[] = {
            edge->winding,
            {(int16_t)(edge->winding.outline - edge->step.outline), (int16_t)(edge->winding.holes - edge->step.holes)}};
        for (int k = 0; k < 2; k++) {
            if (mesh->edges[neighbours[k]].marked) continue;
            mesh->edges[neighbours[k]].marked = true;
            mesh->edges[neighbours[k]].winding = windings[k];
            mesh->list[count++] = neighbours[k];
        }
    }
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++) mesh->edges[edge].marked = false;
}

void orr_split_fixed_edge(orr_triangulation *mesh, uint32_t edge, orr_vec2 point) {
    for (uint32_t side = 0; side < 2; side++) {
        const orr_half_edge *half = &mesh->edges[edge ^ side];
        if (side_of(mesh, half->next, point) <= 0 || side_of(mesh, half->previous, point) <= 0) return;
    }
    const orr_constraint constraint = lift(mesh, edge);
    split_triangle(mesh, edge, point);
    // The flat triangle between the old edge and its two parts joins the other side.
    const uint32_t parts[] = {mesh->edges[edge].previous, mesh->edges[edge].next};
    for (int i = 0; i < 2; i++) {
        lay_along(mesh, parts[i] ^ 1, constraint);
        mesh->edges[parts[i]].winding = mesh->edges[edge ^ 1].winding;
    }
    mesh->edges[edge].winding = mesh->edges[edge ^ 1].winding;
    flip(mesh, edge);
    suspect(mesh, mesh->edge_count - 1);
    restore_delaunay(mesh);
}
