/// XPBD (Macklin, Mueller, Chentanez 2016) for whole chains of rods, each solved directly.
///
/// Rod j gives the impulse p[j] to its far body, of inverse mass wb, and -p[j] to its near one, wa. To change its
/// span by r[j]:
///     (wa + wb + softness) p[j] - wa p[j-1] - wb p[j+1] = r[j]
/// That is a tridiagonal system of 2 x 2 blocks: one sweep forward eliminates, one sweep back substitutes. Along the
/// rod the softness is its compliance / h^2. Across it the softness is 1 / geometric_stiffness. That stiffness is 0,
/// so that the rod only pulls, unless the tension would make light bodies zigzag faster than a substep can follow.
#ifndef ORRERY_KERNEL_SOLVE_RODS_H
#define ORRERY_KERNEL_SOLVE_RODS_H

#include "core/wide_records.h"
#include "kernel/kernel.h"

#define ROD_TOLERANCE 1e-4f ///< m.
#define ROD_SHORTEST 1e-3f  ///< m, the least length that is divided by.

/// Pulling along a rod as it lay when the substep began keeps energy; pulling along it as it lies now always
/// converges. The first iterations do the one, and later iterations the other.
enum { ENERGY_KEEPING_ITERATIONS = 2, TRIES_MAX = 3 };

typedef struct chain_lanes {
    const orr_solver *solver;
    orr_rod_row *rows;
    orr_rod_factor *factors;
    uint32_t count;
    unsigned lane;
} chain_lanes;

ORR_INLINE wide softness_of(const chain_lanes *chain, const orr_rod_row *row) {
    const unsigned lane = chain->lane;
    return LANES(row->compliance) * (chain->solver->inv_h * chain->solver->inv_h);
}

/// Notes how each rod lies as a substep begins. @return The energy in the compliant ones.
ORR_INLINE wide begin_substep(const chain_lanes *chain) {
    const unsigned lane = chain->lane;
    wide stored = wide_of(0.0f);
    wide_record near = wide_gather(chain->solver->delta, chain->rows->body + lane);
    for (orr_rod_row *row = chain->rows + 1; row < chain->rows + chain->count; row++) {
        const wide_record far = wide_gather(chain->solver->delta, row->body + lane);
        const wide_vec start = {LANES(row->offset_x) + (far.x - near.x), LANES(row->offset_y) + (far.y - near.y)};
        wide error = wide_sqrt(wide_dot(start, start)) - LANES(row->length);
        error = wide_select(LANES(row->is_rope) > 0.0f, wide_positive(error), error);
        const wide left_for_later = error - wide_within(error, wide_of(ORR_PUSH_OUT_SPEED * chain->solver->h));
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

/// Finds where each rod is headed, and the work that the chain's impulses do. @return The chains with a rod that is
/// off; in a substep's first iteration, all of them.
ORR_INLINE wide_mask measure_chain(const chain_lanes *chain, bool is_first, wide *work) {
    const unsigned lane = chain->lane;
    const float h = chain->solver->h;
    wide_mask off = wide_of(0.0f) > 0.0f;
    wide sum = wide_of(0.0f);
    wide_record near = wide_gather(chain->solver->velocity, chain->rows->body + lane);
    for (uint32_t j = 1; j < chain->count; j++) {
        const orr_rod_row *row = &chain->rows[j];
        const wide_record far = wide_gather(chain->solver->velocity, row->body + lane);
        const wide_vec move = {(far.x - near.x) * h, (far.y - near.y) * h};
        LANES(chain->factors[j].move_x) = move.x;
        LANES(chain->factors[j].move_y) = move.y;
        near = far;
        if (is_first) continue;
        const wide_vec span = {LANES(row->start_x) + move.x, LANES(row->start_y) + move.y};
        const wide length = LANES(row->target) + softness_of(chain, row) * LANES(row->pull);
        const wide excess = wide_dot(span, span) - length * length;
        const wide allowed =
            (length * (2.0f * ROD_TOLERANCE) + length * length * 1e-6f) + ROD_TOLERANCE * ROD_TOLERANCE;
        const wide_mask pushes = (LANES(row->is_rod) > 0.0f) | (LANES(row->pull) > 0.0f);
        const wide_mask pulls = LANES(row->is_rod) + LANES(row->is_rope) > 0.0f;
        off |= (pulls & (excess > allowed)) | (pushes & (excess < -allowed));
        sum += wide_dot(move, (wide_vec){LANES(row->impulse_x), LANES(row->impulse_y)});
    }
    *work = sum * (chain->solver->inv_h * chain->solver->inv_h);
    return is_first ? LANES(chain->rows[1].is_rod) + LANES(chain->rows[1].is_rope) > 0.0f : off;
}

/// The direction that a rod pulls in, and the change of span that it needs: the right-hand side of the system.
typedef struct rod_aim {
    wide_vec axis, rhs;
    wide error;
} rod_aim;

ORR_INLINE rod_aim aim_rod(const chain_lanes *chain, uint32_t j, int iteration) {
    const unsigned lane = chain->lane;
    const orr_rod_row *row = &chain->rows[j];
    const wide_vec start = {LANES(row->start_x), LANES(row->start_y)};
    const wide_vec move = {LANES(chain->factors[j].move_x), LANES(chain->factors[j].move_y)};
    const wide_vec span = {start.x + move.x, start.y + move.y};
    const wide length = LANES(row->target) + softness_of(chain, row) * LANES(row->pull);

    wide_vec axis = span;
    if (iteration < ENERGY_KEEPING_ITERATIONS) {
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
    const wide back = iteration == 0 ? wide_cross(axis, move) : wide_of(0.0f);
    return (rod_aim){axis, {back * axis.y - error * axis.x, -back * axis.x - error * axis.y}, error};
}

/// Leaves each rod's right-hand side in its factor. This is a loop of its own so that the sweep does not wait for it.
ORR_INLINE void aim_chain(const chain_lanes *chain, int iteration, wide_mask wanted) {
    const unsigned lane = chain->lane;
    for (uint32_t j = 1; j < chain->count; j++) {
        const orr_rod_row *row = &chain->rows[j];
        orr_rod_factor *factor = &chain->factors[j];
        const rod_aim aim = aim_rod(chain, j, iteration);
        const wide w = LANES(row[-1].inv_mass) + LANES(row->inv_mass);
        const wide per_length = 1.0f / wide_max(LANES(row->length), wide_of(ROD_SHORTEST));
        const wide_mask taut = (aim.error > -ROD_TOLERANCE) | (LANES(row->pull) > 0.0f) |
                               (iteration == 0 ? LANES(row->load) > 0.0f : aim.error > 0.0f);
        const wide_mask active = wanted & ((LANES(row->is_rod) > 0.0f) | ((LANES(row->is_rope) > 0.0f) & taut));
        // A straight chain between two fixed points has no solution. This regularisation keeps its impulses bounded.
        LANES(factor->regularisation) =
            w * (1e-6f + wide_min(wide_abs(aim.error) * per_length * 1e-2f, wide_of(1e-2f)));
        LANES(factor->geometric_stiffness) = wide_positive(LANES(row->load) * per_length - 0.5f * wide_inverse(w));
        LANES(factor->is_active) = wide_keep(active, wide_of(1.0f));
        LANES(factor->axis_x) = aim.axis.x;
        LANES(factor->axis_y) = aim.axis.y;
        LANES(factor->x) = aim.rhs.x;
        LANES(factor->y) = aim.rhs.y;
    }
}

/// The forward sweep leaves in each factor the inverse of the reduced block, and that times the reduced right-hand
/// side.
ORR_INLINE void eliminate(const chain_lanes *chain) {
    const unsigned lane = chain->lane;
    wide xx = wide_of(0.0f), xy = xx, yy = xx, x = xx, y = xx; // NOLINT(readability-isolate-declaration)
    for (uint32_t j = 1; j < chain->count; j++) {
        const orr_rod_row *row = &chain->rows[j];
        orr_rod_factor *factor = &chain->factors[j];
        const wide wa = LANES(row[-1].inv_mass);
        const wide w = wa + LANES(row->inv_mass);
        const wide geometric_stiffness = LANES(factor->geometric_stiffness);
        const wide softness = softness_of(chain, row) + LANES(factor->regularisation);
        const wide nxx = LANES(factor->axis_x) * LANES(factor->axis_x);
        const wide nxy = LANES(factor->axis_x) * LANES(factor->axis_y);
        const wide nyy = LANES(factor->axis_y) * LANES(factor->axis_y);
        const wide bxx = (w + softness * nxx) - wa * wa * xx;
        const wide bxy = softness * nxy - wa * wa * xy;
        const wide byy = (w + softness * nyy) - wa * wa * yy;
        const wide along = (bxx * nxx + byy * nyy) + bxy * (2.0f * nxy);
        const wide determinant = wide_max(along + geometric_stiffness * (bxx * byy - bxy * bxy),
                                          0.25f * LANES(factor->regularisation) + 1e-30f);
        const wide inverse = LANES(factor->is_active) / determinant;
        const wide_vec rhs = {LANES(factor->x) + wa * x, LANES(factor->y) + wa * y};
        LANES(factor->xx) = xx = (nxx + geometric_stiffness * byy) * inverse;
        LANES(factor->xy) = xy = (nxy - geometric_stiffness * bxy) * inverse;
        LANES(factor->yy) = yy = (nyy + geometric_stiffness * bxx) * inverse;
        LANES(factor->x) = x = xx * rhs.x + xy * rhs.y;
        LANES(factor->y) = y = xy * rhs.x + yy * rhs.y;
    }
}

/// The backward sweep leaves each rod's impulse in its factor's x and y. @return Whether a rod pulls too hard for the
/// geometric stiffness that it was given. Its load is then raised.
ORR_INLINE bool substitute(const chain_lanes *chain, bool may_retry) {
    const unsigned lane = chain->lane;
    wide_vec p = {wide_of(0.0f), wide_of(0.0f)};
    wide_mask any_underestimated = p.x > 0.0f;
    for (uint32_t j = chain->count - 1; j > 0; j--) {
        orr_rod_row *row = &chain->rows[j];
        orr_rod_factor *factor = &chain->factors[j];
        const wide_vec axis = {LANES(factor->axis_x), LANES(factor->axis_y)};
        const wide wb = LANES(row->inv_mass);
        p = (wide_vec){LANES(factor->x) + (wb * LANES(factor->xx) * p.x + wb * LANES(factor->xy) * p.y),
                       LANES(factor->y) + (wb * LANES(factor->xy) * p.x + wb * LANES(factor->yy) * p.y)};
        const wide along_axis = wide_dot(axis, p);
        const wide_mask lets_go = (LANES(row->is_rope) > 0.0f) & (along_axis > LANES(row->pull));
        p.x = wide_select(lets_go, axis.x * LANES(row->pull), p.x);
        p.y = wide_select(lets_go, axis.y * LANES(row->pull), p.y);
        LANES(factor->x) = p.x;
        LANES(factor->y) = p.y;

        if (!may_retry) continue;
        const wide length = wide_max(LANES(row->length), wide_of(ROD_SHORTEST));
        const wide uncovered = 0.5f * wide_abs(along_axis) - LANES(factor->geometric_stiffness) * length;
        const wide_mask underestimated = (uncovered * (LANES(row[-1].inv_mass) + wb) > length) & wide_not(lets_go);
        LANES(row->load) =
            wide_select(underestimated, wide_abs(along_axis) + wide_abs(LANES(row->pull)), LANES(row->load));
        any_underestimated |= underestimated;
    }
    return wide_bits(any_underestimated) != 0;
}

ORR_INLINE void apply_impulses(const chain_lanes *chain) {
    const unsigned lane = chain->lane;
    wide_vec next = {wide_of(0.0f), wide_of(0.0f)};
    for (uint32_t j = chain->count; j-- > 0;) {
        orr_rod_row *row = &chain->rows[j];
        const orr_rod_factor *factor = &chain->factors[j];
        wide_vec p = {wide_of(0.0f), wide_of(0.0f)};
        if (j > 0) {
            p = (wide_vec){LANES(factor->x), LANES(factor->y)};
            const wide pull = LANES(row->pull) - wide_dot(p, (wide_vec){LANES(factor->axis_x), LANES(factor->axis_y)});
            const wide_mask slack = (LANES(row->is_rope) > 0.0f) & (pull < 1e-5f * LANES(row->pull));
            LANES(row->pull) = wide_keep(wide_not(slack), pull);
            LANES(row->impulse_x) += p.x;
            LANES(row->impulse_y) += p.y;
        }
        const wide mobility = LANES(row->inv_mass) * chain->solver->inv_h;
        const wide_record change = {(p.x - next.x) * mobility, (p.y - next.y) * mobility, wide_of(0.0f), wide_of(0.0f)};
        wide_store(chain->solver->velocity, row->body + lane,
                   rows_add(wide_load(chain->solver->velocity, row->body + lane), wide_transpose(change)));
        next = p;
    }
}

static void prepare_rods(const orr_solver *solver, orr_rod_row *rows, uint32_t count) {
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

static void store_rods(const orr_solver *solver, orr_rod_row *rows, uint32_t count) {
    const wide most = wide_of(ORR_LINK_FORCE_MAX);
    for (orr_rod_row *row = rows + 1; row < rows + count; row++) FOR_LANES {
            LANES(row->tension) = wide_within(LANES(row->pull) * (solver->inv_h * solver->inv_h), most) + 0.0f;
            LANES(row->force) =
                wide_abs(wide_within((LANES(row->total_pull) + LANES(row->pull)) * solver->mean_force, most));
        }
}

ORR_INLINE bool solve_chain(const chain_lanes *chain, orr_chain_pack *chain_pack, int iteration, bool solve) {
    const unsigned lane = chain->lane;
    if (iteration == 0) LANES(chain_pack->stored) = begin_substep(chain);
    const wide_mask wanted =
        measure_chain(chain, iteration == 0, &LANES(chain_pack->work)) & (LANES(chain_pack->left_out) == 0.0f);
    if (!solve || wide_bits(wanted) == 0) return false;
    for (int tries = 1;; tries++) {
        aim_chain(chain, iteration, wanted);
        eliminate(chain);
        if (!substitute(chain, tries < TRIES_MAX)) break;
    }
    apply_impulses(chain);
    return true;
}

static bool solve_rods(const orr_solver *shared, orr_chain_pack *chain_pack, orr_rod_row *rows, orr_rod_factor *factors,
                       int iteration, bool solve) {
    const orr_solver solver = *shared;
    bool corrected = false;
    FOR_LANES {
        const chain_lanes chain = {&solver, rows + chain_pack->first_row, factors, chain_pack->row_count, lane};
        // The first iteration is most of the work, and gets loops of its own.
        corrected |= iteration == 0 ? solve_chain(&chain, chain_pack, 0, true)
                                    : solve_chain(&chain, chain_pack, iteration, solve);
    }
    return corrected;
}

#endif
