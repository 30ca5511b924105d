// Newton's method. Each row is a spring a thousand times stiffer than the whole group is heavy, whose impulse is cut
// off at its bounds. With masses M, stiffness k and the rows J that are within their bounds, the change of velocity
// solves
//
//     (M + k J^T J) dv = the sum over all rows of J^T (impulse with no change - impulse already applied)
//
// That matrix is as sparse as the group, and has a solution however many rows say the same thing. The change minimises
// a convex energy, so a line search makes the method converge from any guess, as in MuJoCo (Todorov, 2014). Friction's
// bounds are then set from the normal impulses, and it is solved again if they were wrong.
#include "solver/direct_solver.h"

#include <string.h>

#include "narrow_phase/narrow_phase.h"
#include "solver/solver.h"

#define SPEED_TOLERANCE 1e-9 ///< m/s.
#define GRIP_TOLERANCE 0.01  ///< The fraction by which a sliding contact's friction may be off its limit.
#define WEDGE_RATIO 10.0     ///< See is_wedged.

enum { STEPS_MAX = 64, SEARCHES_MAX = 24, GRIP_ROUNDS_MAX = 6 };

typedef struct group_view {
    orr_step *step;
    orr_contact_group *group;
    const uint32_t *bodies;
    orr_direct_contact *contacts, *end;
    orr_skyline matrix;
    bool relaxing;
    double change[3 * ORR_GROUP_BODIES_MAX]; ///< The change of each body's velocity and spin.
    double trial[3 * ORR_GROUP_BODIES_MAX];  ///< The change that is being tried.
} group_view;

#define FOR_CONTACTS(contact) for (orr_direct_contact *contact = view->contacts; contact < view->end; contact++)
#define FOR_ROWS(row, contact)                                                                                         \
    for (orr_direct_row *row = (contact)->rows; row < (contact)->rows + ORR_CONTACT_ROWS; row++)

static void set_row(orr_direct_row *row, orr_vec2 direction, float lever_a, float lever_b, float bias, float impulse) {
    row->direction[0] = direction.x;
    row->direction[1] = direction.y;
    row->lever[0] = lever_a;
    row->lever[1] = lever_b;
    row->bias = bias;
    row->before = (double)impulse;
}

static void load_manifold(const group_view *view, orr_direct_contact *contact) {
    orr_manifold_pack *pack = &view->step->solver.manifold_packs[contact->lane / 8];
    const uint32_t lane = contact->lane % 8;
    const orr_vec2 normal = {pack->normal_x[lane], pack->normal_y[lane]};
    const float rebound = view->step->solver.bouncing ? pack->rebound[lane] : 0.0f;
    const float nearest = maxf(minf(pack->bias[0][lane], pack->bias[1][lane]), 0.0f);
    for (int end = 0; end < 2; end++) {
        const float side = end == 0 ? 1.0f : -1.0f;
        const float shift = side * pack->half_width[lane];
        const float relaxed = maxf(pack->bias[end][lane], 0.0f) - (rebound > 0.0f ? nearest + rebound : 0.0f);
        set_row(&contact->rows[end], normal, pack->lever_a[lane] + shift, pack->lever_b[lane] + shift,
                view->relaxing ? relaxed : pack->bias[end][lane],
                0.5f * (pack->normal_impulse[lane] + side * pack->lean[lane]));
        if (!view->relaxing) contact->rows[end].usable = true;
    }
    set_row(&contact->rows[ORR_FRICTION_ROW], vec_perp(normal), pack->arm_a[lane], -pack->arm_b[lane],
            pack->tangent_speed[lane], pack->tangent_impulse[lane]);
    contact->friction = pack->friction[lane];
    pack->compensation[lane] = minf(pack->compensation[lane], 0.0f); // These contacts do not sink.
}

static void load_circle(const group_view *view, orr_direct_contact *contact) {
    orr_pack *pack = &view->step->solver.packs[contact->lane / 8];
    const orr_pack_constants *constants = orr_constants_at(&view->step->solver, contact->lane / 8);
    const uint32_t lane = contact->lane % 8;
    const orr_vec2 normal = {pack->normal_x[lane], pack->normal_y[lane]};
    set_row(&contact->rows[0], normal, pack->lever_a[lane], pack->lever_b[lane],
            view->relaxing ? maxf(pack->bias[lane], 0.0f) : pack->bias[lane], pack->normal_impulse[lane]);
    if (!view->relaxing) contact->rows[0].usable = pack->bias[lane] < ORR_NEVER;
    set_row(&contact->rows[ORR_FRICTION_ROW], vec_perp(normal), constants->arm_a[lane], -constants->arm_b[lane],
            constants->tangent_speed[lane], pack->tangent_impulse[lane]);
    contact->friction = constants->friction[lane];
    pack->compensation[lane] = minf(pack->compensation[lane], 0.0f);
}

/// The first guess is what held in the last pass, or else what the kernel has found.
static void load(const group_view *view, orr_direct_contact *contact, bool has_guess) {
    orr_direct_row *rows = contact->rows;
    if (view->relaxing) {
        const bool pushed = rows[0].holds || rows[1].holds;
        for (int end = 0; end < 2; end++) rows[end].usable &= pushed;
    }
    const orr_direct_row old[] = {rows[0], rows[1]};
    (contact->is_manifold ? load_manifold : load_circle)(view, contact);
    for (int end = 0; end < 2; end++) {
        rows[end].holds = rows[end].usable && (has_guess ? rows[end].holds : rows[end].before > 0.0);
        rows[end].high = rows[end].usable ? (double)INFINITY : 0.0;
    }
    orr_direct_row *friction = &rows[ORR_FRICTION_ROW];
    if (!has_guess) {
        friction->high = (double)contact->friction * (rows[0].before + rows[1].before);
        friction->holds = fabs(friction->before) < 0.99 * friction->high;
        friction->given = friction->before < 0.0 ? -friction->high : friction->high;
    }
    friction->low = -friction->high;
    for (int side = 0; side < 2; side++) {
        if (contact->body[side] == ORR_NOT_DYNAMIC ||
            view->step->world->derived.solver_mass[contact->slot[side]].inv_inertia > 0.0f)
            continue;
        FOR_ROWS(row, contact) row->lever[side] = 0.0f;
    }
    // The contact may have been measured again.
    for (int end = 0; end < 2; end++) view->group->is_factored &= orr_same_quads(&old[end], &rows[end]);
}

static double impulse_of(const orr_direct_row *row) {
    return clampd(row->now, row->low, row->high);
}

static void store(const group_view *view, const orr_direct_contact *contact) {
    const orr_direct_row *rows = contact->rows;
    const uint32_t lane = contact->lane % 8;
    const double first = impulse_of(&rows[0]);
    const double second = impulse_of(&rows[1]);
    const float normal_impulse = (float)(first + second);
    if (contact->is_manifold) {
        orr_manifold_pack *pack = &view->step->solver.manifold_packs[contact->lane / 8];
        if (view->relaxing)
            pack->total_normal_impulse[lane] =
                pack->total_normal_impulse[lane] - pack->normal_impulse[lane] + normal_impulse;
        pack->normal_impulse[lane] = normal_impulse;
        pack->lean[lane] = (float)(first - second);
        pack->tangent_impulse[lane] = (float)impulse_of(&rows[ORR_FRICTION_ROW]);
    } else {
        orr_pack *pack = &view->step->solver.packs[contact->lane / 8];
        if (view->relaxing)
            pack->total_normal_impulse[lane] =
                pack->total_normal_impulse[lane] - pack->normal_impulse[lane] + normal_impulse;
        pack->normal_impulse[lane] = normal_impulse;
        pack->tangent_impulse[lane] = (float)impulse_of(&rows[ORR_FRICTION_ROW]);
    }
}

static void jacobian_of(const orr_direct_row *row, int side, double *entries) {
    const double sign = side == 0 ? -1.0 : 1.0;
    entries[0] = sign * (double)row->direction[0];
    entries[1] = sign * (double)row->direction[1];
    entries[2] = sign * (double)row->lever[side];
}

/// Adds what an impulse on a row gives to the momenta of its bodies.
static inline void add_impulse(const orr_direct_contact *contact, const orr_direct_row *row, double impulse,
                               double *momenta) {
    for (int side = 0; side < 2 && impulse != 0.0; side++) {
        if (contact->body[side] == ORR_NOT_DYNAMIC) continue;
        double jacobian[3];
        jacobian_of(row, side, jacobian);
        for (int i = 0; i < 3; i++) momenta[3 * contact->body[side] + i] += jacobian[i] * impulse;
    }
}

static void add_stiffness(const group_view *view, const orr_direct_contact *contact, const orr_direct_row *row) {
    double jacobian[2][3];
    for (int side = 0; side < 2; side++) jacobian_of(row, side, jacobian[side]);
    for (int down = 0; down < 2; down++) {
        for (int across = 0; across < 2; across++) {
            if (contact->body[down] == ORR_NOT_DYNAMIC || contact->body[across] > contact->body[down]) continue;
            for (uint32_t i = 0; i < 3; i++) {
                double *entries =
                    orr_skyline_at(view->matrix, 3u * contact->body[down] + i, 3u * contact->body[across]);
                for (uint32_t j = 0; j < (down == across ? i + 1 : 3); j++)
                    entries[j] += view->group->stiffness * jacobian[down][i] * jacobian[across][j];
            }
        }
    }
}

/// A body that cannot turn has no levers, so any inertia will do for it.
static double mass_at(const group_view *view, uint32_t row) {
    const orr_solver_mass *mass = &view->step->world->derived.solver_mass[view->bodies[row / 3]];
    const double inverse = (double)(row % 3 < 2 ? mass->inv_mass : mass->inv_inertia);
    return inverse > 0.0 ? 1.0 / inverse : 1.0;
}

static void factor_if_changed(const group_view *view) {
    FOR_CONTACTS(contact) FOR_ROWS(row, contact) view->group->is_factored &= row->factored == row->holds;
    if (view->group->is_factored) return;
    view->group->is_factored = true;
    memset(view->matrix.entries, 0, view->group->entry_count * sizeof *view->matrix.entries);
    for (uint32_t i = 0; i < view->matrix.count; i++) {
        *orr_skyline_at(view->matrix, i, i) = mass_at(view, i);
    }
    FOR_CONTACTS(contact) FOR_ROWS(row, contact) {
        row->factored = row->holds;
        if (row->holds) add_stiffness(view, contact, row);
    }
    orr_factor_skyline(view->matrix);
}

/// `of` holds the velocities and spins of a and of b.
static double speed_of(const orr_direct_row *row, double of[2][3]) {
    return (of[1][0] - of[0][0]) * (double)row->direction[0] + (of[1][1] - of[0][1]) * (double)row->direction[1] +
           (of[1][2] * (double)row->lever[1] - of[0][2] * (double)row->lever[0]);
}

/// A row that pushes overlap apart starts from nothing, so that a body that is wedged does not gather force for ever.
static void find_free_impulses(const group_view *view, orr_direct_contact *contact) {
    double of[2][3];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 3; i++) of[side][i] = (double)view->step->velocity[contact->slot[side]].all[i];
    }
    FOR_ROWS(row, contact) {
        const bool keeps = view->relaxing || row == &contact->rows[ORR_FRICTION_ROW];
        row->free = (keeps ? row->before : 0.0) - view->group->stiffness * (speed_of(row, of) + (double)row->bias);
    }
}

/// Solves for `trial` with the rows as they are. @return Whether each is then within or at the bound that it was taken
/// to be.
static bool try_rows(group_view *view) {
    factor_if_changed(view);
    memset(view->trial, 0, view->matrix.count * sizeof *view->trial);
    FOR_CONTACTS(contact) FOR_ROWS(row, contact) {
        add_impulse(contact, row, (row->holds ? row->free : row->given) - row->before, view->trial);
    }
    orr_solve_skyline(view->matrix, view->trial);

    bool agrees = true;
    FOR_CONTACTS(contact) {
        double of[2][3] = {0};
        for (int side = 0; side < 2; side++) {
            if (contact->body[side] != ORR_NOT_DYNAMIC)
                memcpy(of[side], view->trial + 3 * (size_t)contact->body[side], sizeof of[side]);
        }
        FOR_ROWS(row, contact) {
            row->next = row->free - view->group->stiffness * speed_of(row, of);
            const double error = clampd(row->next, row->low, row->high) - (row->holds ? row->next : row->given);
            agrees &= fabs(error) <= SPEED_TOLERANCE * view->group->stiffness;
        }
    }
    return agrees;
}

/// Returns the fraction of the way from `change` to `trial` at which the energy is least. Its slope is piecewise
/// linear.
static double search_line(const group_view *view) {
    double slope_of_masses = 0.0;
    double bend_of_masses = 0.0;
    for (uint32_t i = 0; i < view->matrix.count; i++) {
        const double way = view->trial[i] - view->change[i];
        const double momentum = mass_at(view, i) * way * view->group->stiffness;
        slope_of_masses += momentum * view->change[i];
        bend_of_masses += momentum * way;
    }
    double bracket[] = {0.0, 1.0};
    double fraction = 1.0;
    for (int search = 0; search < SEARCHES_MAX; search++) {
        double slope = slope_of_masses + fraction * bend_of_masses;
        double bend = bend_of_masses;
        FOR_CONTACTS(contact) FOR_ROWS(row, contact) {
            const double way = row->next - row->now;
            const double free = row->now + fraction * way;
            slope += way * (clampd(free, row->low, row->high) - row->before);
            bend += free > row->low && free < row->high ? way * way : 0.0;
        }
        const double better = fraction - slope / bend;
        if (!(fabs(better - fraction) > 1e-9 * fraction) || (search == 0 && slope < 0.0)) break;
        bracket[slope > 0.0] = fraction;
        fraction = better > bracket[0] && better < bracket[1] ? better : (bracket[0] + bracket[1]) / 2;
    }
    return fraction;
}

static void move_toward_trial(group_view *view, double fraction) {
    for (uint32_t i = 0; i < view->matrix.count; i++) view->change[i] += fraction * (view->trial[i] - view->change[i]);
    FOR_CONTACTS(contact)
    FOR_ROWS(row, contact) row->now = fraction == 1.0 ? row->next : row->now + fraction * (row->next - row->now);
}

static void sort_rows(const group_view *view) {
    FOR_CONTACTS(contact) FOR_ROWS(row, contact) {
        row->holds = row->now > row->low && row->now < row->high;
        row->given = row->holds ? 0.0 : impulse_of(row);
    }
}

/// Sets friction's bounds from the normal impulses. @return Whether that changes any of its impulses.
static bool revise_grip(const group_view *view, bool only_look) {
    bool changed = false;
    FOR_CONTACTS(contact) {
        orr_direct_row *row = &contact->rows[ORR_FRICTION_ROW];
        const double limit =
            (double)contact->friction * (impulse_of(&contact->rows[0]) + impulse_of(&contact->rows[1]));
        changed |= fabs(clampd(row->now, -limit, limit) - impulse_of(row)) >
                   GRIP_TOLERANCE * limit + SPEED_TOLERANCE * view->group->stiffness;
        if (only_look) continue;
        row->low = -limit;
        row->high = limit;
    }
    return changed;
}

/// Returns whether some contact bears far more than all that the contacts do to their bodies. The rows then work
/// against each other, as when a body is too large for its gap, and the least slip in their balance would throw it out.
static bool is_wedged(group_view *view) {
    double *net = view->trial;
    memset(net, 0, view->matrix.count * sizeof *net);
    double most = 0.0;
    FOR_CONTACTS(contact) FOR_ROWS(row, contact) {
        most = maxd(most, impulse_of(row));
        add_impulse(contact, row, impulse_of(row), net);
    }
    double effect = 0.0;
    for (uint32_t i = 0; i < view->matrix.count; i += 3) {
        effect += fabs(net[i]) + fabs(net[i + 1]) + fabs(net[i + 2]) * sqrt(mass_at(view, i) / mass_at(view, i + 2));
    }
    return most > WEDGE_RATIO * effect + SPEED_TOLERANCE * view->group->stiffness;
}

static bool solve_group(group_view *view) {
    FOR_CONTACTS(contact) {
        load(view, contact, view->group->was_solved);
        find_free_impulses(view, contact);
    }
    memset(view->change, 0, view->matrix.count * sizeof *view->change);
    for (uint32_t steps = 0, rounds = 1;; steps++) {
        if (steps == STEPS_MAX) return false;
        const bool agrees = try_rows(view);
        move_toward_trial(view, agrees || steps == 0 ? 1.0 : search_line(view));
        if (agrees && (rounds++ == GRIP_ROUNDS_MAX || !revise_grip(view, true))) break;
        if (agrees) revise_grip(view, false);
        sort_rows(view);
    }
    for (uint32_t i = 0; i < view->matrix.count; i++) {
        if (!(fabs(view->change[i]) < 1e9)) return false;
    }
    view->group->is_wedged = !view->relaxing && is_wedged(view);
    if (view->group->is_wedged) return false;
    FOR_CONTACTS(contact) store(view, contact);
    for (uint32_t i = 0; i < view->matrix.count; i++)
        view->step->velocity[view->bodies[i / 3]].all[i % 3] += (float)view->change[i];
    return true;
}

void orr_solve_groups(orr_step *step, orr_direct_solver *direct, bool relaxing) {
    for (orr_contact_group *group = direct->groups.at; group < direct->groups.at + direct->groups.count; group++) {
        if (relaxing ? !group->was_solved : group->is_wedged) continue;
        group_view view;
        view.step = step;
        view.group = group;
        view.bodies = direct->bodies.at + group->first_body;
        view.contacts = direct->contacts.at + group->first_contact;
        view.end = view.contacts + group->contact_count;
        view.matrix = (orr_skyline){direct->rows.at + 3 * (size_t)group->first_body,
                                    direct->entries.at + group->first_entry, 3 * group->body_count};
        view.relaxing = relaxing;
        group->was_solved = solve_group(&view);
    }
}
