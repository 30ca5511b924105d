// An active-set method. Each row that holds is a spring a thousand times stiffer than the whole group is heavy, so with
// masses M, rows J and that stiffness k, the change of velocity solves
//
//     (M + k J^T J) dv = J^T (kept - k (J v + bias) - before)
//
// where `before` is the impulse that has been applied and `kept` the part of it that the row starts from. That matrix
// is as sparse as the group, and has a solution however many rows say the same thing. Rows that would pull are then let
// go, and those that are violated taken in, until none changes. If that does not settle, the kernel's result stands.
#include "solver/direct_solver.h"

#include <string.h>

#include "narrow_phase/narrow_phase.h"
#include "solver/solver.h"

#define SPEED_TOLERANCE 1e-6 ///< m/s.
#define GRIP_TOLERANCE 0.01  ///< The fraction by which a sliding contact's friction may be off its limit.

enum { TRIES_MAX = 32, ALL_AT_ONCE_TRIES = 6 };

typedef struct group_view {
    orr_step *step;
    orr_contact_group *group;
    const uint32_t *bodies;
    orr_direct_contact *contacts, *end;
    orr_skyline matrix;
    bool relaxing;
    double change[3 * ORR_GROUP_BODIES_MAX]; ///< The change of each body's velocity and spin.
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
    for (int end = 0; end < 2; end++)
        rows[end].holds = rows[end].usable && (has_guess ? rows[end].holds : rows[end].before > 0.0);
    orr_direct_row *friction = &rows[ORR_FRICTION_ROW];
    const bool pushes = rows[0].holds || rows[1].holds;
    if (!has_guess) {
        friction->holds = fabs(friction->before) < 0.99 * (double)contact->friction * (rows[0].before + rows[1].before);
        friction->given = friction->before;
    }
    friction->holds &= pushes && contact->friction > 0.0f;
    if (!pushes) friction->given = 0.0;
    for (int side = 0; side < 2; side++) {
        if (contact->body[side] == ORR_NOT_DYNAMIC ||
            view->step->world->derived.solver_mass[contact->slot[side]].inv_inertia > 0.0f)
            continue;
        FOR_ROWS(row, contact) row->lever[side] = 0.0f;
    }
    // The contact may have been measured again.
    for (int end = 0; end < 2; end++) view->group->is_factored &= orr_same_quads(&old[end], &rows[end]);
}

static void store(const group_view *view, const orr_direct_contact *contact) {
    const orr_direct_row *rows = contact->rows;
    const uint32_t lane = contact->lane % 8;
    const double first = maxd(rows[0].after, 0.0);
    const double second = maxd(rows[1].after, 0.0);
    const float normal_impulse = (float)(first + second);
    if (contact->is_manifold) {
        orr_manifold_pack *pack = &view->step->solver.manifold_packs[contact->lane / 8];
        if (view->relaxing)
            pack->total_normal_impulse[lane] =
                pack->total_normal_impulse[lane] - pack->normal_impulse[lane] + normal_impulse;
        pack->normal_impulse[lane] = normal_impulse;
        pack->lean[lane] = (float)(first - second);
        pack->tangent_impulse[lane] = (float)rows[ORR_FRICTION_ROW].after;
    } else {
        orr_pack *pack = &view->step->solver.packs[contact->lane / 8];
        if (view->relaxing)
            pack->total_normal_impulse[lane] =
                pack->total_normal_impulse[lane] - pack->normal_impulse[lane] + normal_impulse;
        pack->normal_impulse[lane] = normal_impulse;
        pack->tangent_impulse[lane] = (float)rows[ORR_FRICTION_ROW].after;
    }
}

static void jacobian_of(const orr_direct_row *row, int side, double *entries) {
    const double sign = side == 0 ? -1.0 : 1.0;
    entries[0] = sign * (double)row->direction[0];
    entries[1] = sign * (double)row->direction[1];
    entries[2] = sign * (double)row->lever[side];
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

static void factor_if_changed(const group_view *view) {
    FOR_CONTACTS(contact) FOR_ROWS(row, contact) view->group->is_factored &= row->factored == row->holds;
    if (view->group->is_factored) return;
    view->group->is_factored = true;
    memset(view->matrix.entries, 0, view->group->entry_count * sizeof *view->matrix.entries);
    for (uint32_t i = 0; i < view->matrix.count; i++) {
        const orr_solver_mass *mass = &view->step->world->derived.solver_mass[view->bodies[i / 3]];
        const double inverse = (double)(i % 3 < 2 ? mass->inv_mass : mass->inv_inertia);
        *orr_skyline_at(view->matrix, i, i) = inverse > 0.0 ? 1.0 / inverse : 1.0;
    }
    FOR_CONTACTS(contact) FOR_ROWS(row, contact) {
        row->factored = row->holds;
        if (row->holds) add_stiffness(view, contact, row);
    }
    orr_factor_skyline(view->matrix);
}

/// Returns the velocities and spins of a contact's bodies, with or without the change that has been solved for.
typedef struct pair_motion {
    double relative[2], spin[2];
} pair_motion;

static pair_motion motion_of(const group_view *view, const orr_direct_contact *contact, bool changed) {
    double of[2][3];
    for (int side = 0; side < 2; side++) {
        const bool adds = changed && contact->body[side] != ORR_NOT_DYNAMIC;
        for (int i = 0; i < 3; i++)
            of[side][i] = (double)view->step->velocity[contact->slot[side]].all[i] +
                          (adds ? view->change[3 * contact->body[side] + i] : 0.0);
    }
    return (pair_motion){{of[1][0] - of[0][0], of[1][1] - of[0][1]}, {of[0][2], of[1][2]}};
}

static double speed_of(const orr_direct_row *row, const pair_motion *motion) {
    return motion->relative[0] * (double)row->direction[0] + motion->relative[1] * (double)row->direction[1] +
           (motion->spin[1] * (double)row->lever[1] - motion->spin[0] * (double)row->lever[0]) + (double)row->bias;
}

/// A row that pushes overlap apart starts from nothing, so that a body that is wedged does not gather force for ever.
static double impulse_at(const group_view *view, const orr_direct_row *row, bool is_friction, double speed) {
    if (!row->holds) return row->given;
    return (view->relaxing || is_friction ? row->before : 0.0) - view->group->stiffness * speed;
}

static void solve_rows(group_view *view) {
    factor_if_changed(view);
    memset(view->change, 0, view->matrix.count * sizeof *view->change);
    FOR_CONTACTS(contact) {
        const pair_motion motion = motion_of(view, contact, false);
        FOR_ROWS(row, contact) {
            const double added =
                impulse_at(view, row, row == &contact->rows[ORR_FRICTION_ROW], speed_of(row, &motion)) - row->before;
            for (int side = 0; side < 2 && added != 0.0; side++) {
                if (contact->body[side] == ORR_NOT_DYNAMIC) continue;
                double jacobian[3];
                jacobian_of(row, side, jacobian);
                for (int i = 0; i < 3; i++) view->change[3 * contact->body[side] + i] += jacobian[i] * added;
            }
        }
    }
    orr_solve_skyline(view->matrix, view->change);
}

/// Finds the impulses of the normal rows, and lets go or takes in up to `most` of them. @return Whether it did.
static bool revise_normals(const group_view *view, uint32_t most) {
    uint32_t changes = 0;
    FOR_CONTACTS(contact) {
        const pair_motion motion = motion_of(view, contact, true);
        orr_direct_row *friction = &contact->rows[ORR_FRICTION_ROW];
        const bool pushed = contact->rows[0].holds || contact->rows[1].holds;
        for (orr_direct_row *row = contact->rows; row < friction; row++) {
            const double speed = speed_of(row, &motion);
            row->after = impulse_at(view, row, false, speed);
            const bool is_wrong = row->holds ? row->after < 0.0 : row->usable && speed < -SPEED_TOLERANCE;
            if (is_wrong && changes++ < most) row->holds = !row->holds;
        }
        if (pushed && !contact->rows[0].holds && !contact->rows[1].holds) {
            friction->holds = false;
            friction->given = 0.0;
        }
    }
    return changes > 0;
}

/// Finds the impulses of friction, and lets those slide that are past their limit. @return Whether any was wrong.
static bool revise_friction(const group_view *view) {
    bool changed = false;
    FOR_CONTACTS(contact) {
        const pair_motion motion = motion_of(view, contact, true);
        orr_direct_row *row = &contact->rows[ORR_FRICTION_ROW];
        const double slip = speed_of(row, &motion);
        const double limit = (double)contact->friction * (contact->rows[0].after + contact->rows[1].after);
        const double tolerance = GRIP_TOLERANCE * limit + 1e-3 * SPEED_TOLERANCE * view->group->stiffness;
        row->after = impulse_at(view, row, true, slip);
        if (row->holds ? fabs(row->after) <= limit + tolerance
                       : fabs(fabs(row->given) - limit) <= tolerance && row->given * slip <= 0.0)
            continue;
        changed = true;
        row->holds = !row->holds && limit > 0.0 && row->given * slip >= 0.0;
        row->given = row->after < 0.0 ? -limit : limit;
    }
    return changed;
}

static bool solve_group(group_view *view) {
    const bool has_guess = view->group->was_solved;
    FOR_CONTACTS(contact) load(view, contact, has_guess);
    for (uint32_t tries = 0;; tries++) {
        if (tries == TRIES_MAX) return false;
        solve_rows(view);
        // Changing all the rows that are wrong at once is quick, but can go round in a circle.
        if (!revise_normals(view, tries % 16 < ALL_AT_ONCE_TRIES ? UINT32_MAX : 1) && !revise_friction(view)) break;
    }
    for (uint32_t i = 0; i < view->matrix.count; i++) {
        if (!(fabs(view->change[i]) < 1e9)) return false;
    }
    FOR_CONTACTS(contact) store(view, contact);
    for (uint32_t i = 0; i < view->matrix.count; i++)
        view->step->velocity[view->bodies[i / 3]].all[i % 3] += (float)view->change[i];
    return true;
}

void orr_solve_groups(orr_step *step, orr_direct_solver *direct, bool relaxing) {
    for (orr_contact_group *group = direct->groups.at; group < direct->groups.at + direct->groups.count; group++) {
        if (relaxing && !group->was_solved) continue;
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
