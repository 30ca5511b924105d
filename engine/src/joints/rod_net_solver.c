// Solves a rod net by an active-set method. Each row that holds is a stiff spring, so with masses M, rows J and their
// stiffnesses k, the change of velocity solves
//
//     (M + J^T k J) dv = J^T (kept - k (J v + bias) - applied)
//
// Ropes and contacts are then taken in or let go, friction sticks or slides, and each rod allows for its turning, until
// nothing that matters changes. If that does not settle, a last pass is made that can only take energy away. As in the
// kernel, rods pull along the direction that they had when the substep began.
#include <string.h>

#include "joints/joints.h"
#include "world/substep.h"

#define TOLERANCE 5e-6         ///< m. A row that is wrong by less than this is left for the next substep to mend.
#define TURNING_TOLERANCE 2e-5 ///< m, the same for what a rod gains in length by turning.
#define GRIP_TOLERANCE 0.02    ///< The fraction by which sliding friction may be off its limit.
#define SHORTEST 1e-3          ///< m, the least length that is divided by.
#define RUNAWAY_RATIO 1e3      ///< See has_run_away.

enum { PASSES_MAX = 24 };

typedef struct net_view {
    orr_step *step;
    orr_link_cache *link_cache;
    orr_rod_net *net;
    const orr_net_body *bodies;
    orr_net_edge *edges, *end;
    orr_skyline matrix;
    double *change; ///< The right-hand side, and then the solution.
    double h, inv_h;
    double pushing;   ///< It is 1, or 0 while relaxing.
    double area_bend; ///< m2/s. What the area gains beyond its gradient times the velocities.
} net_view;

#define FOR_EDGES(edge) for (orr_net_edge *edge = view->edges; edge < view->end; edge++)
#define FOR_ROWS(row, edge) for (orr_net_row *row = (edge)->rows; row < (edge)->rows + (edge)->row_count; row++)

static net_view view_of(orr_step *step, orr_link_cache *link_cache, orr_rod_net *net) {
    const orr_rod_nets *nets = &link_cache->nets;
    return (net_view){step,
                      link_cache,
                      net,
                      nets->bodies.at + net->first_body,
                      nets->edges.at + net->first_edge,
                      nets->edges.at + net->first_edge + net->edge_count,
                      {nets->columns.at + net->first_column, nets->numbers.at, net->column_count},
                      nets->numbers.at + net->entry_count,
                      (double)step->solver.h,
                      (double)step->solver.inv_h,
                      .pushing = 1.0};
}

// ---- The area

static const orr_area_constraint *ring_of(const net_view *view) {
    return view->net->ring == ORR_NO_INDEX ? NULL : &view->link_cache->area_constraints.at[view->net->ring];
}

static uint32_t ring_slot(const net_view *view, uint32_t i) {
    const orr_area_constraint *ring = ring_of(view);
    return view->link_cache->ring_bodies.at[ring->first + (i < ring->count ? i : i - ring->count)];
}

/// The solution so far counts if `solved`. Before there is one, the velocities of the last substep stand in.
static double area_bend_of(const net_view *view, bool solved) {
    const orr_area_constraint *ring = ring_of(view);
    orr_pos last = {0.0, 0.0};
    double sum = 0.0;
    for (uint32_t i = 0; i <= ring->count; i++) {
        const uint32_t slot = ring_slot(view, i);
        const uint32_t column = view->link_cache->nets.ring_columns.at[ring->first + (i < ring->count ? i : 0)];
        orr_pos vel = pos_of(solved ? view->step->velocity[slot].vel : view->step->delta[slot].presolve_vel);
        if (solved && column != ORR_NO_INDEX)
            vel = pos_add(vel, (orr_pos){view->change[column], view->change[column + 1]});
        sum += pos_cross(last, vel);
        last = vel;
    }
    return sum * view->h / 2;
}

static void measure_area(net_view *view) {
    const orr_ring_size size = orr_measure_ring(view->step, view->link_cache, ring_of(view));
    orr_rod_net *net = view->net;
    const double excess = size.area - ring_of(view)->area;
    const double fastest = size.perimeter * (double)ORR_PUSH_OUT_SPEED;
    net->area_gap = clampd(excess, -ORR_NET_SLOP * size.perimeter, ORR_NET_SLOP * size.perimeter);
    net->area_push = clampd((net->area_gap - excess) * view->inv_h, -fastest, fastest);
    net->perimeter = maxd(size.perimeter, SHORTEST);
    net->pressure = 0.0;
    net->pushes |= net->area_push != 0.0;
}

// The area's row g is full, so its impulse p is an unknown of its own:  -g . dv - p / k = g . v + bias.
static void add_area(const net_view *view) {
    const orr_area_constraint *ring = ring_of(view);
    const orr_rod_net *net = view->net;
    const uint32_t last = view->matrix.count - 1;
    double speed = net->area_gap * view->inv_h - view->pushing * net->area_push + view->area_bend;
    orr_pos before = orr_pos_at(view->step, ring_slot(view, ring->count - 1), 0.0f);
    orr_pos here = orr_pos_at(view->step, ring_slot(view, 0), 0.0f);
    for (uint32_t i = 0; i < ring->count; i++) {
        const orr_pos after = orr_pos_at(view->step, ring_slot(view, i + 1), 0.0f);
        const orr_pos gradient = pos_scale(pos_perp(pos_sub(before, after)), 0.5);
        before = here;
        here = after;
        speed += pos_dot(gradient, pos_of(view->step->velocity[ring_slot(view, i)].vel));
        const uint32_t column = view->link_cache->nets.ring_columns.at[ring->first + i];
        if (column == ORR_NO_INDEX) continue;
        orr_skyline_at(view->matrix, last, column)[0] = -gradient.x;
        orr_skyline_at(view->matrix, last, column)[1] = -gradient.y;
        view->change[column] -= gradient.x * net->pressure;
        view->change[column + 1] -= gradient.y * net->pressure;
    }
    *orr_skyline_at(view->matrix, last, last) = -net->perimeter * net->perimeter / (ORR_ROD_STIFFNESS * net->mass);
    view->change[last] = speed;
}

// ---- One linear solve

/// The entries of a row of J for one of its bodies.
static void jacobian_of(const orr_net_row *row, int side, double *entries) {
    const double sign = side ? 1.0 : -1.0;
    entries[0] = sign * row->direction.x;
    entries[1] = sign * row->direction.y;
    entries[2] = sign * row->lever[side];
}

static void add_row(const net_view *view, const orr_net_edge *edge, const orr_net_row *row) {
    const double impulse = row->kept - (row->holds ? row->stiffness * (row->before + row->bias) : 0.0) - row->applied;
    if (!row->holds && impulse == 0.0) return;
    double jacobian[2][3] = {{0.0}};
    for (int side = 0; side < 2; side++) {
        jacobian_of(row, side, jacobian[side]);
        for (uint32_t i = 0; i < edge->width[side]; i++)
            view->change[edge->column[side] + i] += jacobian[side][i] * impulse;
    }
    if (!row->holds) return;
    for (int side = 0; side < 2; side++) {
        const bool is_later = edge->column[side] > edge->column[!side];
        for (uint32_t i = 0; i < edge->width[side]; i++) {
            const double scaled = row->stiffness * jacobian[side][i];
            double *own = orr_skyline_at(view->matrix, edge->column[side] + i, edge->column[side]);
            for (uint32_t k = 0; k <= i; k++) own[k] += scaled * jacobian[side][k];
            if (!is_later) continue;
            double *shared = orr_skyline_at(view->matrix, edge->column[side] + i, edge->column[!side]);
            for (uint32_t k = 0; k < edge->width[!side]; k++) shared[k] += scaled * jacobian[!side][k];
        }
    }
}

static double speed_between(const orr_net_row *row, double (*motion)[3]) {
    return row->direction.x * (motion[1][0] - motion[0][0]) + row->direction.y * (motion[1][1] - motion[0][1]) +
           (row->lever[1] * motion[1][2] - row->lever[0] * motion[0][2]);
}

/// Leaves the solution in `change`, and in each row the speed and the impulse that it gives.
static void solve_rows(const net_view *view) {
    memset(view->matrix.entries, 0, ((size_t)view->net->entry_count + view->matrix.count) * sizeof(double));
    for (const orr_net_body *body = view->bodies; body < view->bodies + view->net->body_count; body++) {
        const orr_solver_mass *mass = &view->step->world->derived.solver_mass[body->slot];
        for (uint32_t i = 0; i < 2u + body->turns; i++)
            *orr_skyline_at(view->matrix, body->column + i, body->column + i) =
                1.0 / (double)(i < 2 ? mass->inv_mass : mass->inv_inertia);
    }
    FOR_EDGES(edge) FOR_ROWS(row, edge) add_row(view, edge, row);
    if (ring_of(view)) add_area(view);
    orr_factor_skyline(view->matrix);
    orr_solve_skyline(view->matrix, view->change);
    FOR_EDGES(edge) {
        double change[2][3] = {{0.0}};
        for (int side = 0; side < 2; side++) {
            for (uint32_t i = 0; i < edge->width[side]; i++) change[side][i] = view->change[edge->column[side] + i];
        }
        FOR_ROWS(row, edge) {
            row->speed = row->before + row->bias + speed_between(row, change);
            row->impulse = row->holds ? row->kept - row->stiffness * row->speed : row->kept;
        }
    }
}

// ---- Revising the rows. Each of these returns whether the last solution was too far off to stand.

/// Returns how far an impulse would move an edge's bodies by themselves.
static double reach_of(const net_view *view, const orr_net_edge *edge, double impulse) {
    return fabs(impulse) * edge->inv_mass * view->h;
}

/// Allows for the length that a rod gains by turning, and gives it the geometric stiffness that solve_rods.h explains.
static bool revise_turning(const net_view *view, orr_net_edge *edge) {
    orr_net_row *along = &edge->rows[ORR_ALONG];
    orr_net_row *across = &edge->rows[ORR_ACROSS];
    const double length = maxd(edge->length, SHORTEST);
    const double aside = mind(fabs(across->speed - across->bias) * view->h, 0.7 * length);
    const double gain = length - sqrt(length * length - aside * aside);
    const double bias = (edge->gap - gain) * view->inv_h - view->pushing * edge->push;
    const double shift = bias - along->bias;
    along->bias = bias;
    along->speed += shift;

    const double tension = maxd(fabs(along->impulse), fabs(edge->load)) * view->h / length;
    const bool zigzags = (0.5 * tension - across->stiffness) * edge->inv_mass > 1.0;
    across->stiffness = maxd(tension - 0.5 / edge->inv_mass, 0.0);
    across->holds = across->stiffness > 0.0;
    return zigzags || (along->holds && fabs(shift) * view->h > TURNING_TOLERANCE);
}

/// Lets go of a rope that pushes or a contact that pulls, and takes in one that is violated.
static bool revise_hold(const net_view *view, orr_net_edge *edge) {
    orr_net_row *row = &edge->rows[ORR_ALONG];
    const double error = row->holds ? reach_of(view, edge, row->impulse) : -row->speed * view->h;
    if ((row->holds ? row->impulse : row->speed) >= 0.0) return false;
    row->holds = !row->holds;
    return error > TOLERANCE;
}

/// Friction or rolling resistance that sticks past its limit slides, and one that slides the wrong way sticks.
static bool revise_grip(const net_view *view, orr_net_edge *edge, uint32_t index) {
    orr_net_row *row = &edge->rows[index];
    const double limit = edge->grip[index] * maxd(edge->rows[ORR_ALONG].impulse, 0.0);
    if (row->holds && fabs(row->impulse) < limit) return false;
    const double lever = index == ORR_ROLLING ? edge->grip[index] : 1.0;
    const bool backward = !row->holds && row->impulse * row->speed > 0.0;
    const double way = row->impulse != 0.0 ? row->impulse : -row->speed;
    row->kept = way < 0.0 ? -limit : limit;
    row->holds = backward && limit > 0.0;
    const double error =
        reach_of(view, edge, maxd(fabs(row->kept - row->impulse) - GRIP_TOLERANCE * limit, 0.0)) / lever;
    return error > TOLERANCE || (backward && fabs(row->speed) * lever * view->h > TOLERANCE);
}

/// One rope that goes taut would take in one neighbour in each pass. This takes in all that the same jerk could reach.
static void spread_jerk(const net_view *view) {
    double jerk = 0.0;
    FOR_EDGES(edge) {
        const orr_net_row *row = &edge->rows[ORR_ALONG];
        if (edge->kind == ORR_NET_ROPE && row->impulse == 0.0) jerk = maxd(jerk, -row->speed);
    }
    if (jerk * view->h <= TOLERANCE) return;
    FOR_EDGES(edge) {
        orr_net_row *row = &edge->rows[ORR_ALONG];
        if (edge->kind == ORR_NET_ROPE && row->impulse == 0.0 && row->speed < jerk) row->holds = true;
    }
}

static bool revise(net_view *view) {
    bool is_off = false;
    FOR_EDGES(edge) {
        if (orr_is_rod_edge(edge)) is_off |= revise_turning(view, edge);
        if (edge->kind == ORR_NET_ROPE || orr_is_bearing(edge)) is_off |= revise_hold(view, edge);
        for (uint32_t i = ORR_ACROSS; orr_is_bearing(edge) && i < edge->row_count; i++)
            is_off |= revise_grip(view, edge, i);
    }
    if (!ring_of(view)) return is_off;
    const double bend = area_bend_of(view, true);
    is_off |= fabs(bend - view->area_bend) * view->h > TURNING_TOLERANCE * view->net->perimeter;
    view->area_bend = bend;
    return is_off;
}

// ---- A whole solve

/// Takes out whatever could add energy if the rows that hold are the wrong ones: an open gap is not pulled shut, no
/// turning is allowed for, and sliding friction becomes a viscous drag.
static void make_passive(net_view *view) {
    view->area_bend = 0.0;
    FOR_EDGES(edge) {
        if (edge->kind == ORR_NET_AXLE) continue;
        const double gap = edge->kind == ORR_NET_ROD ? edge->gap : mind(edge->gap, 0.0);
        edge->rows[ORR_ALONG].bias = gap * view->inv_h - view->pushing * edge->push;
        for (uint32_t i = ORR_ACROSS; orr_is_bearing(edge) && i < edge->row_count; i++) {
            orr_net_row *row = &edge->rows[i];
            if (row->holds || row->kept == 0.0) continue;
            row->stiffness = fabs(row->kept) / maxd(fabs(row->speed), fabs(row->kept) / row->stiffness);
            row->kept = 0.0;
            row->holds = true;
        }
    }
}

static void begin_solve(net_view *view) {
    FOR_EDGES(edge) {
        orr_fetch_edge(view->step, edge);
        double motion[2][3];
        for (int side = 0; side < 2; side++) {
            for (int i = 0; i < 3; i++) motion[side][i] = (double)view->step->velocity[edge->slot[side]].all[i];
        }
        FOR_ROWS(row, edge) row->before = speed_between(row, motion);
        if (orr_is_rod_edge(edge)) (void)revise_turning(view, edge);
        if (!orr_is_bearing(edge)) continue;
        orr_net_row *rows = edge->rows;
        rows[ORR_ALONG].bias = edge->gap * view->inv_h - view->pushing * edge->push;
        rows[ORR_ACROSS].stiffness = rows[ORR_ALONG].stiffness;
        rows[ORR_ROLLING].stiffness =
            rows[ORR_ALONG].stiffness * rows[ORR_ACROSS].lever[0] * rows[ORR_ACROSS].lever[0] +
            rows[ORR_ALONG].stiffness * rows[ORR_ACROSS].lever[1] * rows[ORR_ACROSS].lever[1];
    }
    if (ring_of(view)) view->area_bend = area_bend_of(view, false);
}

static void apply(const net_view *view) {
    for (const orr_net_body *body = view->bodies; body < view->bodies + view->net->body_count; body++) {
        orr_velocity *velocity = &view->step->velocity[body->slot];
        for (uint32_t i = 0; i < 2u + body->turns; i++)
            velocity->all[i] = (float)((double)velocity->all[i] + view->change[body->column + i]);
    }
    FOR_EDGES(edge) {
        FOR_ROWS(row, edge) row->applied = row->impulse;
        orr_store_edge(view->step, view->link_cache, edge);
    }
    if (ring_of(view)) view->net->pressure = view->change[view->matrix.count - 1];
}

/// Each pass corrects for the turning and the friction that the last one found, which can feed on itself. It shows in
/// speeds far above any that the rows began with.
static bool has_run_away(const net_view *view) {
    double fastest = 0.0;
    FOR_EDGES(edge) FOR_ROWS(row, edge) fastest = maxd(fastest, fabs(row->before));
    const double most = RUNAWAY_RATIO * (fastest + (double)ORR_PUSH_OUT_SPEED);
    FOR_EDGES(edge) {
        if (!(fabs(edge->rows[ORR_ALONG].speed - edge->rows[ORR_ALONG].bias) <= most) ||
            !(fabs(edge->rows[ORR_ACROSS].speed - edge->rows[ORR_ACROSS].bias) <= most))
            return true;
    }
    return false;
}

static void drop_turning_and_friction(const net_view *view) {
    FOR_EDGES(edge) {
        for (uint32_t i = ORR_ACROSS; edge->kind != ORR_NET_AXLE && i < edge->row_count; i++) {
            edge->rows[i].holds = false;
            edge->rows[i].kept = 0.0;
        }
    }
}

static void solve(net_view *view) {
    begin_solve(view);
    for (int pass = 1; pass <= PASSES_MAX; pass++) {
        if (pass == PASSES_MAX) make_passive(view);
        solve_rows(view);
        if (has_run_away(view)) {
            drop_turning_and_friction(view);
            make_passive(view);
            solve_rows(view);
            break;
        }
        if (!revise(view)) break;
        if (pass <= 2) spread_jerk(view);
    }
    apply(view);
}

#define FOR_NETS(net)                                                                                                  \
    for (orr_rod_net *net = link_cache->nets.nets.at; net < link_cache->nets.nets.at + link_cache->nets.nets.count;    \
         net++)

/// Geometric stiffness would brake a ring that spins, so there it acts only on what differs from the rods' mean
/// turning.
static void allow_for_spin(const net_view *view) {
    double moment = 0.0;
    double square = 0.0;
    FOR_EDGES(edge) {
        moment += edge->length * edge->rows[ORR_ACROSS].speed;
        square += edge->length * edge->length;
    }
    FOR_EDGES(edge) {
        if (edge->length == 0.0) continue;
        edge->rows[ORR_ACROSS].bias = -edge->length * moment / square;
        edge->rows[ORR_ACROSS].speed += edge->rows[ORR_ACROSS].bias;
    }
}

static void measure(net_view *view) {
    const orr_step *step = view->step;
    view->net->pushes = false;
    FOR_EDGES(edge) {
        orr_measure_edge(step, view->link_cache, view->net, edge);
        view->net->pushes |= edge->push != 0.0;
        const orr_vec2 vel = vec_sub(step->delta[edge->slot[1]].presolve_vel, step->delta[edge->slot[0]].presolve_vel);
        edge->rows[ORR_ACROSS].speed = pos_dot(edge->rows[ORR_ACROSS].direction, pos_of(vel));
    }
    if (!ring_of(view)) return;
    measure_area(view);
    allow_for_spin(view);
}

void orr_begin_rod_nets(orr_step *step, orr_link_cache *link_cache) {
    FOR_NETS(net) {
        net_view view = view_of(step, link_cache, net);
        measure(&view);
        if (net->is_shared) solve(&view);
    }
}

void orr_solve_rod_nets(orr_step *step, orr_link_cache *link_cache) {
    FOR_NETS(net) {
        net_view view = view_of(step, link_cache, net);
        solve(&view);
    }
}

void orr_relax_rod_nets(orr_step *step, orr_link_cache *link_cache) {
    FOR_NETS(net) {
        net_view view = view_of(step, link_cache, net);
        view.pushing = 0.0;
        if (net->pushes) solve(&view);
    }
}
