/// The soft contact solver (after Erin Catto, "Solver2D", 2024). A record of velocity is gathered as x, y, z = spin.
#ifndef ORRERY_KERNEL_CONTACTS_H
#define ORRERY_KERNEL_CONTACTS_H

#include "kernel.h"
#include "wide.h"

typedef enum pack_kind { ROUND, LEVERED } pack_kind;
typedef enum solve_kind { PUSH_APART, RELAX } solve_kind;

typedef struct wide_pair {
    wide_record a, b;
} wide_pair;

ORR_INLINE wide_pair gather_pair(const void *records, const orr_pack *pack, unsigned lane) {
    return (wide_pair){wide_gather(records, pack->a + lane), wide_gather(records, pack->b + lane)};
}

ORR_INLINE void scatter_pair(void *records, const orr_pack *pack, unsigned lane, wide_pair pair) {
    wide_scatter(records, pack->a + lane, pair.a);
    wide_scatter(records, pack->b + lane, pair.b);
}

ORR_INLINE void prepare(const orr_solver *solver, orr_pack *pack, unsigned lane) {
    const wide_pair bulk = gather_pair(solver->bulk, pack, lane);
    const wide_pair surface = gather_pair(solver->surface, pack, lane);
    LANES(pack->inv_mass_a) = bulk.a.x;
    LANES(pack->inv_mass_b) = bulk.b.x;
    LANES(pack->inv_inertia_a) = bulk.a.y;
    LANES(pack->inv_inertia_b) = bulk.b.y;
    LANES(pack->arm_a) = bulk.a.z;
    LANES(pack->arm_b) = bulk.b.z;
    LANES(pack->normal_mass) = wide_inverse(bulk.a.x + bulk.b.x);
    LANES(pack->tangent_mass) =
        wide_inverse(bulk.a.x + bulk.b.x + bulk.a.y * bulk.a.z * bulk.a.z + bulk.b.y * bulk.b.z * bulk.b.z);
    LANES(pack->total_push) = wide_of(0.0f);

    const wide_mask bouncy = wide_max(surface.a.x, surface.b.x) > 0.0f;
    const wide roll_arm = wide_max(surface.a.z, surface.b.z) * wide_min(bulk.a.z, bulk.b.z);
    LANES(pack->bounce_speed) = wide_select(bouncy, wide_of(solver->bounce_threshold), wide_of(ORR_NEVER));
    LANES(pack->friction) = wide_sqrt(surface.a.y * surface.b.y);
    LANES(pack->roll_arm) = roll_arm;
    pack->rolls = (lane > 0 && pack->rolls) || wide_bits(roll_arm > 0.0f) != 0;
}

/// Applies impulses along the normal and the tangent.
ORR_INLINE void apply(const orr_pack *pack, unsigned lane, pack_kind kind, wide_pair *v, wide push, wide drag) {
    const wide x = push * LANES(pack->normal_x) - drag * LANES(pack->normal_y);
    const wide y = push * LANES(pack->normal_y) + drag * LANES(pack->normal_x);
    wide twist_a = drag * LANES(pack->arm_a);
    wide twist_b = drag * LANES(pack->arm_b);
    if (kind == LEVERED) {
        twist_a += push * LANES(pack->lever_a);
        twist_b -= push * LANES(pack->lever_b);
    }
    v->a.x -= LANES(pack->inv_mass_a) * x;
    v->a.y -= LANES(pack->inv_mass_a) * y;
    v->a.z -= LANES(pack->inv_inertia_a) * twist_a;
    v->b.x += LANES(pack->inv_mass_b) * x;
    v->b.y += LANES(pack->inv_mass_b) * y;
    v->b.z -= LANES(pack->inv_inertia_b) * twist_b;
}

ORR_INLINE void apply_roll(const orr_pack *pack, unsigned lane, wide_pair *v, wide roll) {
    v->a.z -= LANES(pack->inv_inertia_a) * roll;
    v->b.z += LANES(pack->inv_inertia_b) * roll;
}

/// The part of the speed of parting that comes from spin.
ORR_INLINE wide levered_parting(const orr_pack *pack, unsigned lane, const wide_pair *v) {
    return v->b.z * LANES(pack->lever_b) - v->a.z * LANES(pack->lever_a);
}

/// Finds the normal and gap of two circles. @return The gap for the solver: since circles curve away from each other,
/// a pair that is passing has more room than the normal shows, and must not feel a ghost hit.
ORR_INLINE wide measure_circles(const orr_solver *solver, orr_pack *pack, unsigned lane, const wide_pair *shift,
                                wide_vec settled) {
    const wide_vec apart = {LANES(pack->offset_x) + (shift->b.x - shift->a.x),
                            LANES(pack->offset_y) + (shift->b.y - shift->a.y)};
    const wide distance = wide_sqrt(wide_dot(apart, apart));
    const wide inverse = wide_inverse(distance);
    const wide_vec normal = {apart.x * inverse, apart.y * inverse};
    const wide gap = distance - (LANES(pack->arm_a) + LANES(pack->arm_b));
    const wide passing = wide_cross(normal, settled) * solver->h;
    LANES(pack->normal_x) = normal.x;
    LANES(pack->normal_y) = normal.y;
    LANES(pack->gap) = gap;
    return gap + wide_keep(gap > 0.0f, 0.5f * passing * passing * inverse);
}

/// Marks the circles that the impact pass must sweep: those that bounce or are fast and may meet in this substep,
/// and those of unequal mass that are pressed deep. @return The lanes that the solver leaves to it.
ORR_INLINE wide_mask find_suspects(const orr_solver *solver, orr_pack *pack, unsigned lane, wide_vec settled,
                                   wide_mask bounces) {
    const wide gap = LANES(pack->gap);
    const wide radius = wide_min(LANES(pack->arm_a), LANES(pack->arm_b));
    const wide move2 = wide_dot(settled, settled) * (solver->h * solver->h);
    const wide fast = wide_min(radius * ORR_FAST_SHARE, wide_of(ORR_FAST_MAX));
    const wide_mask idle = bounces | ((gap > 0.0f) & (move2 > fast * fast));
    const wide clearance = wide_positive(gap - 1e-3f);
    const wide heavy = wide_min(LANES(pack->inv_mass_a), LANES(pack->inv_mass_b));
    const wide light = wide_max(LANES(pack->inv_mass_a), LANES(pack->inv_mass_b));
    const wide core = wide_min(radius * ORR_CORE_SHARE, wide_of(ORR_CORE_MAX));
    const wide_mask pressed = (light > heavy * ORR_UNEQUAL) & (gap < -0.5f * core);
    const unsigned suspects = wide_bits((idle & (clearance * clearance < 1.2f * move2)) | pressed) << lane;
    pack->suspects = (uint8_t)(lane > 0 ? pack->suspects | suspects : suspects);
    return idle;
}

/// Decides what each contact does in this substep, and applies the impulses that it ended the last one with.
ORR_INLINE void warm_start(const orr_solver *solver, orr_pack *pack, unsigned lane, pack_kind kind) {
    const wide_pair shift = gather_pair(solver->shift, pack, lane);
    const wide_vec settled = {shift.b.z - shift.a.z, shift.b.w - shift.a.w};
    const wide room = kind == ROUND ? measure_circles(solver, pack, lane, &shift, settled) : LANES(pack->gap);

    wide_pair v = gather_pair(solver->velocity, pack, lane);
    wide approach = -wide_dot(settled, (wide_vec){LANES(pack->normal_x), LANES(pack->normal_y)});
    if (kind == LEVERED) approach -= levered_parting(pack, lane, &v);
    // A contact whose load outweighs the blow stays with the solver, or a bouncy pile would lose its footing.
    const wide_mask bounces =
        (approach > LANES(pack->bounce_speed)) & (approach * LANES(pack->normal_mass) > LANES(pack->push));
    const wide_mask idle =
        kind == ROUND ? find_suspects(solver, pack, lane, settled, bounces) : bounces | (room >= ORR_NEVER);

    const wide parting = wide_max((room - LANES(pack->sag)) * solver->bias_rate, wide_of(-ORR_PARTING_SPEED));
    LANES(pack->bias) = wide_select(idle, wide_of(ORR_NEVER), wide_select(room > 0.0f, room * solver->inv_h, parting));

    const wide_mask active = wide_not(idle);
    const wide push = LANES(pack->push) = wide_keep(active, LANES(pack->push));
    const wide drag = LANES(pack->drag) = wide_keep(active, LANES(pack->drag));
    apply(pack, lane, kind, &v, push, drag);
    if (pack->rolls) apply_roll(pack, lane, &v, LANES(pack->roll) = wide_keep(active, LANES(pack->roll)));
    scatter_pair(solver->velocity, pack, lane, v);
}

//     push' = max(0, push - m * mass_scale * (parting + bias) - impulse_scale * push)
// Overlap is soft: a stiff, heavily damped spring. A gap is rigid: the bodies may close it and no more. Relaxing
// then takes back the speed that the spring gave, so that it moves bodies without throwing them.
ORR_INLINE wide next_push(const orr_solver *solver, const orr_pack *pack, unsigned lane, solve_kind how, wide parting) {
    const wide push = LANES(pack->push);
    const wide bias = LANES(pack->bias);
    if (how == RELAX) {
        return wide_keep(push > 0.0f, wide_positive(push - LANES(pack->normal_mass) * (parting + wide_positive(bias))));
    }
    const wide_mask soft = bias < 0.0f;
    const wide mass = LANES(pack->normal_mass) * wide_select(soft, wide_of(solver->mass_scale), wide_of(1.0f));
    return wide_positive((push - wide_keep(soft, push * solver->impulse_scale)) - mass * (parting + bias));
}

/// Solves friction and rolling resistance together: one after the other, they would rock a disc back as it stops.
/// @return The new friction impulse. The rolling impulse is applied.
ORR_INLINE wide resist_rolling(orr_pack *pack, unsigned lane, wide_pair *v, wide slip) {
    const wide coupling =
        LANES(pack->inv_inertia_a) * LANES(pack->arm_a) - LANES(pack->inv_inertia_b) * LANES(pack->arm_b);
    const wide mobility = LANES(pack->inv_inertia_a) + LANES(pack->inv_inertia_b);
    const wide mass = LANES(pack->tangent_mass);
    const wide most = LANES(pack->roll_arm) * LANES(pack->push);
    const wide old = LANES(pack->roll);
    const wide spin = v->b.z - v->a.z;
    const wide gripping = old - (spin - coupling * mass * slip) * wide_inverse(mobility - coupling * mass * coupling);
    const wide drag = wide_within(LANES(pack->drag) - mass * (slip + coupling * (wide_within(gripping, most) - old)),
                                  LANES(pack->friction) * LANES(pack->push));
    LANES(pack->roll) =
        wide_within(old - (spin + coupling * (drag - LANES(pack->drag))) * wide_inverse(mobility), most);
    apply_roll(pack, lane, v, LANES(pack->roll) - old);
    return drag;
}

ORR_INLINE void solve(const orr_solver *solver, orr_pack *pack, unsigned lane, pack_kind kind, solve_kind how) {
    wide_pair v = gather_pair(solver->velocity, pack, lane);
    const wide_vec normal = {LANES(pack->normal_x), LANES(pack->normal_y)};
    const wide_vec relative = {v.b.x - v.a.x, v.b.y - v.a.y};

    wide parting = wide_dot(relative, normal);
    if (kind == LEVERED) parting += levered_parting(pack, lane, &v);
    const wide push = next_push(solver, pack, lane, how, parting);
    const wide more_push = push - LANES(pack->push);
    LANES(pack->push) = push;
    if (how == RELAX) LANES(pack->total_push) += push;

    // On a circle a push causes no slip, so both can be applied at once.
    wide slip = wide_cross(normal, relative) - (v.a.z * LANES(pack->arm_a) + v.b.z * LANES(pack->arm_b));
    if (kind == LEVERED) slip += LANES(pack->belt);
    const wide drag =
        pack->rolls ? resist_rolling(pack, lane, &v, slip)
                    : wide_within(LANES(pack->drag) - LANES(pack->tangent_mass) * slip, LANES(pack->friction) * push);
    apply(pack, lane, kind, &v, more_push, drag - LANES(pack->drag));
    LANES(pack->drag) = drag;
    scatter_pair(solver->velocity, pack, lane, v);
}

#endif
