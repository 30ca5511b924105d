/// XPBD (Macklin, Mueller, Chentanez 2016) for whole paths of rods, each solved directly.
///
/// Rod j gives the impulse p[j] to its far body, of inverse mass wb, and -p[j] to its near one, wa. To change its
/// span by r[j]:
///     (wa + wb + softness) p[j] - wa p[j-1] - wb p[j+1] = r[j]
/// That is a tridiagonal system of 2 x 2 blocks: one sweep forward eliminates, one sweep back substitutes. Along the
/// rod the softness is its compliance / h^2. Across it the softness is 1 / steadiness, and the steadiness is 0, so
/// that the rod only pulls, unless the tension would make light bodies zigzag faster than a substep can follow.
#ifndef ORRERY_KERNEL_SOLVE_RODS_H
#define ORRERY_KERNEL_SOLVE_RODS_H

#include "core/wide.h"
#include "kernel/kernel.h"

#define ROD_TOLERANCE 1e-4f ///< m.
#define ROD_SHORTEST 1e-3f  ///< m, in a divisor.

/// Pulling along a rod as it lay when the substep began keeps energy; pulling along it as it lies now always
/// converges. The first passes do the one, and later passes the other.
enum { ENERGY_KEEPING_PASSES = 2, TRIES_MAX = 3 };

typedef struct path_lanes {
    const orr_solver *solver;
    orr_rod_row *rows;
    orr_rod_factor *factors;
    uint32_t count;
    unsigned lane;
} path_lanes;

ORR_INLINE wide softness_of(const path_lanes *path, const orr_rod_row *row) {
    const unsigned lane = path->lane;
    return LANES(row->compliance) * (path->solver->inv_h * path->solver->inv_h);
}

/// Notes how each rod lies as a substep begins. @return The energy in the compliant ones.
ORR_INLINE wide begin_substep(const path_lanes *path) {
    const unsigned lane = path->lane;
    wide stored = wide_of(0.0f);
    wide_record near = wide_gather(path->solver->shift, path->rows->body + lane);
    for (orr_rod_row *row = path->rows + 1; row < path->rows + path->count; row++) {
        const wide_record far = wide_gather(path->solver->shift, row->body + lane);
        const wide_vec start = {LANES(row->offset_x) + (far.x - near.x), LANES(row->offset_y) + (far.y - near.y)};
        wide error = wide_sqrt(wide_dot(start, start)) - LANES(row->length);
        error = wide_select(LANES(row->is_rope) > 0.0f, wide_positive(error), error);
        const wide left_for_later = error - wide_within(error, wide_of(ORR_PARTING_SPEED * path->solver->h));
        stored += 0.5f * error * error * wide_inverse(LANES(row->compliance));
        LANES(row->target) = LANES(row->length) + wide_keep(LANES(row->compliance) == 0.0f, left_for_later);
        LANES(row->start_x) = start.x;
        LANES(row->start_y) = start.y;
        LANES(row->total_pull) += LANES(row->pull);
        LANES(row->load) = wide_abs(LANES(row->pull));
        LANES(row->pull) = LANES(row->impulse_x) = LANES(row->impulse_y) = wide_of(0.0f);
        near = far;
    }
    return stored;
}

/// Finds where each rod is headed, and the work that the path's impulses do. @return The paths with a rod that is off;
/// in a substep's first pass, all of them.
ORR_INLINE wide_mask measure_path(const path_lanes *path, bool is_first, wide *work) {
    const unsigned lane = path->lane;
    const float h = path->solver->h;
    wide_mask off = wide_of(0.0f) > 0.0f;
    wide sum = wide_of(0.0f);
    wide_record near = wide_gather(path->solver->velocity, path->rows->body + lane);
    for (uint32_t j = 1; j < path->count; j++) {
        const orr_rod_row *row = &path->rows[j];
        const wide_record far = wide_gather(path->solver->velocity, row->body + lane);
        const wide_vec move = {(far.x - near.x) * h, (far.y - near.y) * h};
        LANES(path->factors[j].move_x) = move.x;
        LANES(path->factors[j].move_y) = move.y;
        near = far;
        if (is_first) continue;
        const wide_vec span = {LANES(row->start_x) + move.x, LANES(row->start_y) + move.y};
        const wide length = LANES(row->target) + softness_of(path, row) * LANES(row->pull);
        const wide excess = wide_dot(span, span) - length * length;
        const wide allowed =
            (length * (2.0f * ROD_TOLERANCE) + length * length * 1e-6f) + ROD_TOLERANCE * ROD_TOLERANCE;
        const wide_mask pushes = (LANES(row->is_rod) > 0.0f) | (LANES(row->pull) > 0.0f);
        const wide_mask pulls = LANES(row->is_rod) + LANES(row->is_rope) > 0.0f;
        off |= (pulls & (excess > allowed)) | (pushes & (excess < -allowed));
        sum += wide_dot(move, (wide_vec){LANES(row->impulse_x), LANES(row->impulse_y)});
    }
    *work = sum * (path->solver->inv_h * path->solver->inv_h);
    return is_first ? LANES(path->rows[1].is_rod) + LANES(path->rows[1].is_rope) > 0.0f : off;
}

/// The direction that a rod pulls in, and the change of span that it asks for.
typedef struct rod_aim {
    wide_vec axis, wish;
    wide error;
} rod_aim;

ORR_INLINE rod_aim aim_rod(const path_lanes *path, uint32_t j, int pass) {
    const unsigned lane = path->lane;
    const orr_rod_row *row = &path->rows[j];
    const wide_vec start = {LANES(row->start_x), LANES(row->start_y)};
    const wide_vec move = {LANES(path->factors[j].move_x), LANES(path->factors[j].move_y)};
    const wide_vec span = {start.x + move.x, start.y + move.y};
    const wide length = LANES(row->target) + softness_of(path, row) * LANES(row->pull);

    wide_vec axis = span;
    if (pass < ENERGY_KEEPING_PASSES) {
        const wide swing = wide_cross(start, move);
        const wide widest = 0.25f * length * length * wide_dot(start, start);
        const wide onward = wide_dot(start, span);
        const wide_mask slight =
            (swing * swing < widest) & (onward > 0.0f) & (LANES(row->is_rod) + LANES(row->load) > 0.0f);
        axis = (wide_vec){wide_select(slight, start.x, span.x), wide_select(slight, start.y, span.y)};
    }
    const wide inverse = wide_inverse(wide_sqrt(wide_dot(axis, axis)));
    axis = (wide_vec){wide_select(inverse > 0.0f, axis.x * inverse, wide_of(1.0f)), axis.y * inverse};

    const wide aside = wide_cross(axis, span);
    const wide error = wide_dot(axis, span) - wide_sqrt(wide_positive(length * length - aside * aside));
    const wide back = pass == 0 ? wide_cross(axis, move) : wide_of(0.0f);
    return (rod_aim){axis, {back * axis.y - error * axis.x, -back * axis.x - error * axis.y}, error};
}

/// Leaves in each factor what its rod asks for. It is a loop of its own so that the sweep does not wait for it.
ORR_INLINE void aim_path(const path_lanes *path, int pass, wide_mask wanted) {
    const unsigned lane = path->lane;
    for (uint32_t j = 1; j < path->count; j++) {
        const orr_rod_row *row = &path->rows[j];
        orr_rod_factor *factor = &path->factors[j];
        const rod_aim aim = aim_rod(path, j, pass);
        const wide w = LANES(row[-1].inv_mass) + LANES(row->inv_mass);
        const wide per_length = 1.0f / wide_max(LANES(row->length), wide_of(ROD_SHORTEST));
        const wide_mask taut = (aim.error > -ROD_TOLERANCE) | (LANES(row->pull) > 0.0f) |
                               (pass == 0 ? LANES(row->load) > 0.0f : aim.error > 0.0f);
        const wide_mask live = wanted & ((LANES(row->is_rod) > 0.0f) | ((LANES(row->is_rope) > 0.0f) & taut));
        // A straight path between two fixed points has no solution. This much give keeps its impulses bounded.
        LANES(factor->give) = w * (1e-6f + wide_min(wide_abs(aim.error) * per_length * 1e-2f, wide_of(1e-2f)));
        LANES(factor->steadiness) = wide_positive(LANES(row->load) * per_length - 0.5f * wide_inverse(w));
        LANES(factor->is_live) = wide_keep(live, wide_of(1.0f));
        LANES(factor->axis_x) = aim.axis.x;
        LANES(factor->axis_y) = aim.axis.y;
        LANES(factor->x) = aim.wish.x;
        LANES(factor->y) = aim.wish.y;
    }
}

/// The forward sweep: leaves in each factor the inverse of the reduced block, and that times the reduced wish.
ORR_INLINE void eliminate(const path_lanes *path) {
    const unsigned lane = path->lane;
    wide xx = wide_of(0.0f), xy = xx, yy = xx, x = xx, y = xx; // NOLINT(readability-isolate-declaration)
    for (uint32_t j = 1; j < path->count; j++) {
        const orr_rod_row *row = &path->rows[j];
        orr_rod_factor *factor = &path->factors[j];
        const wide wa = LANES(row[-1].inv_mass);
        const wide w = wa + LANES(row->inv_mass);
        const wide steadiness = LANES(factor->steadiness);
        const wide softness = softness_of(path, row) + LANES(factor->give);
        const wide nxx = LANES(factor->axis_x) * LANES(factor->axis_x);
        const wide nxy = LANES(factor->axis_x) * LANES(factor->axis_y);
        const wide nyy = LANES(factor->axis_y) * LANES(factor->axis_y);
        const wide bxx = (w + softness * nxx) - wa * wa * xx;
        const wide bxy = softness * nxy - wa * wa * xy;
        const wide byy = (w + softness * nyy) - wa * wa * yy;
        const wide along = (bxx * nxx + byy * nyy) + bxy * (2.0f * nxy);
        const wide determinant =
            wide_max(along + steadiness * (bxx * byy - bxy * bxy), 0.25f * LANES(factor->give) + 1e-30f);
        const wide inverse = LANES(factor->is_live) / determinant;
        const wide_vec wish = {LANES(factor->x) + wa * x, LANES(factor->y) + wa * y};
        LANES(factor->xx) = xx = (nxx + steadiness * byy) * inverse;
        LANES(factor->xy) = xy = (nxy - steadiness * bxy) * inverse;
        LANES(factor->yy) = yy = (nyy + steadiness * bxx) * inverse;
        LANES(factor->x) = x = xx * wish.x + xy * wish.y;
        LANES(factor->y) = y = xy * wish.x + yy * wish.y;
    }
}

/// The backward sweep: leaves each rod's impulse in its factor's x and y.
/// @return Whether a rod pulls too hard for the steadiness that it was given. Its load is then raised.
ORR_INLINE bool substitute(const path_lanes *path, bool may_retry) {
    const unsigned lane = path->lane;
    wide_vec p = {wide_of(0.0f), wide_of(0.0f)};
    wide_mask any_surprised = p.x > 0.0f;
    for (uint32_t j = path->count - 1; j > 0; j--) {
        orr_rod_row *row = &path->rows[j];
        orr_rod_factor *factor = &path->factors[j];
        const wide_vec axis = {LANES(factor->axis_x), LANES(factor->axis_y)};
        const wide wb = LANES(row->inv_mass);
        p = (wide_vec){LANES(factor->x) + (wb * LANES(factor->xx) * p.x + wb * LANES(factor->xy) * p.y),
                       LANES(factor->y) + (wb * LANES(factor->xy) * p.x + wb * LANES(factor->yy) * p.y)};
        const wide push = wide_dot(axis, p);
        const wide_mask lets_go = (LANES(row->is_rope) > 0.0f) & (push > LANES(row->pull));
        p.x = wide_select(lets_go, axis.x * LANES(row->pull), p.x);
        p.y = wide_select(lets_go, axis.y * LANES(row->pull), p.y);
        LANES(factor->x) = p.x;
        LANES(factor->y) = p.y;

        if (!may_retry) continue;
        const wide length = wide_max(LANES(row->length), wide_of(ROD_SHORTEST));
        const wide unsteadied = 0.5f * wide_abs(push) - LANES(factor->steadiness) * length;
        const wide_mask surprised = (unsteadied * (LANES(row[-1].inv_mass) + wb) > length) & wide_not(lets_go);
        LANES(row->load) = wide_select(surprised, wide_abs(push) + wide_abs(LANES(row->pull)), LANES(row->load));
        any_surprised |= surprised;
    }
    return wide_bits(any_surprised) != 0;
}

ORR_INLINE void apply_impulses(const path_lanes *path) {
    const unsigned lane = path->lane;
    wide_vec next = {wide_of(0.0f), wide_of(0.0f)};
    for (uint32_t j = path->count; j-- > 0;) {
        orr_rod_row *row = &path->rows[j];
        const orr_rod_factor *factor = &path->factors[j];
        wide_vec p = {wide_of(0.0f), wide_of(0.0f)};
        if (j > 0) {
            p = (wide_vec){LANES(factor->x), LANES(factor->y)};
            const wide pull = LANES(row->pull) - wide_dot(p, (wide_vec){LANES(factor->axis_x), LANES(factor->axis_y)});
            const wide_mask slack = (LANES(row->is_rope) > 0.0f) & (pull < 1e-5f * LANES(row->pull));
            LANES(row->pull) = wide_keep(wide_not(slack), pull);
            LANES(row->impulse_x) += p.x;
            LANES(row->impulse_y) += p.y;
        }
        const wide mobility = LANES(row->inv_mass) * path->solver->inv_h;
        const wide_record change = {(p.x - next.x) * mobility, (p.y - next.y) * mobility, wide_of(0.0f), wide_of(0.0f)};
        wide_store(path->solver->velocity, row->body + lane,
                   rows_add(wide_load(path->solver->velocity, row->body + lane), wide_transpose(change)));
        next = p;
    }
}

static void load_rods(const orr_solver *solver, orr_rod_row *rows, uint32_t count) {
    const float h2 = solver->h * solver->h;
    for (orr_rod_row *row = rows + 1; row < rows + count; row++) FOR_LANES {
            const wide_mask is_link = LANES(row->is_rod) + LANES(row->is_rope) > 0.0f;
            const wide_vec offset = wide_offsets(solver->pos, row[-1].body + lane, row->body + lane);
            LANES(row->offset_x) = wide_keep(is_link, offset.x);
            LANES(row->offset_y) = wide_keep(is_link, offset.y);
            LANES(row->pull) = LANES(row->tension) * h2;
            LANES(row->total_pull) =
                -LANES(row->pull); // The first substep adds it back, as the pull of the one before.
        }
}

static void unload_rods(const orr_solver *solver, orr_rod_row *rows, uint32_t count) {
    const wide most = wide_of(ORR_AMOUNT_MAX);
    for (orr_rod_row *row = rows + 1; row < rows + count; row++) FOR_LANES {
            LANES(row->tension) = wide_within(LANES(row->pull) * (solver->inv_h * solver->inv_h), most) + 0.0f;
            LANES(row->force) =
                wide_abs(wide_within((LANES(row->total_pull) + LANES(row->pull)) * solver->mean_force, most));
        }
}

ORR_INLINE bool pull_path(const path_lanes *path, orr_bundle *bundle, int pass, bool solve) {
    const unsigned lane = path->lane;
    if (pass == 0) LANES(bundle->stored) = begin_substep(path);
    const wide_mask wanted = measure_path(path, pass == 0, &LANES(bundle->work));
    if (!solve || wide_bits(wanted) == 0) return false;
    for (int tries = 1;; tries++) {
        aim_path(path, pass, wanted);
        eliminate(path);
        if (!substitute(path, tries < TRIES_MAX)) break;
    }
    apply_impulses(path);
    return true;
}

static bool pull_rods(const orr_solver *shared, orr_bundle *bundle, orr_rod_row *rows, orr_rod_factor *factors,
                      int pass, bool solve) {
    const orr_solver solver = *shared;
    bool corrected = false;
    FOR_LANES {
        const path_lanes path = {&solver, rows + bundle->first_row, factors, bundle->row_count, lane};
        // The first pass is most of the work, and gets loops of its own.
        corrected |= pass == 0 ? pull_path(&path, bundle, 0, true) : pull_path(&path, bundle, pass, solve);
    }
    return corrected;
}

#endif
