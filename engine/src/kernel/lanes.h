/// The lanes of a pack that a pass is working on.
#ifndef ORRERY_KERNEL_LANES_H
#define ORRERY_KERNEL_LANES_H

#include "core/wide_records.h"
#include "kernel/kernel.h"

/// `kind` and `rolling` are constants wherever this is made.
typedef struct lanes {
    const orr_solver *solver;
    orr_pack *pack;
    orr_pack_constants *constants;

    uint8_t *ccd_candidates;
    unsigned lane;
    int kind;
    bool rolling;
} lanes;

#define AT(field) (*(wide *)&c.pack->field[c.lane])
#define OF(field) (*(wide *)&c.constants->field[c.lane])

typedef struct wide_pair {
    wide_record a, b;
} wide_pair;

ORR_INLINE wide_pair load_pair(lanes c, const void *records) {
    return (wide_pair){wide_load(records, c.pack->a + c.lane), wide_load(records, c.pack->b + c.lane)};
}

ORR_INLINE wide_pair transposed(wide_pair rows) {
    return (wide_pair){wide_transpose(rows.a), wide_transpose(rows.b)};
}

/// Returns each of b's records less a's.
ORR_INLINE wide_record difference(wide_pair rows) {
    return wide_transpose(rows_sub(rows.b, rows.a));
}

/// Returns the effective mass of an impulse that has these arms about the two centres.
ORR_INLINE wide mass_at(lanes c, wide arm_a, wide arm_b) {
    return wide_inverse(OF(inv_mass_a) + OF(inv_mass_b) + OF(inv_inertia_a) * arm_a * arm_a +
                        OF(inv_inertia_b) * arm_b * arm_b);
}

#endif
