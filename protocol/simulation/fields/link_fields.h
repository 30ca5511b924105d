/// The parts of a link's field table that `set` needs, and the families of kinds.
#ifndef ORRERY_SIMULATION_FIELDS_LINK_FIELDS_H
#define ORRERY_SIMULATION_FIELDS_LINK_FIELDS_H

#include "simulation/fields/entities.h"

/// Bits for a field's `only`.
enum {
    LINKS_WITH_LENGTH = 1 << ORR_ROD | 1 << ORR_ROPE | 1 << ORR_SPRING,
    LINKS_WITH_MOTOR = 1 << ORR_HINGE | 1 << ORR_SLIDER | 1 << ORR_WHEEL,
    JOINTS = LINKS_WITH_MOTOR | 1 << ORR_WELD,
};

static inline bool link_is_joint(const orr_link_def *def) {
    return JOINTS & 1U << def->kind;
}

extern const sim_field sim_link_edit_fields[]; ///< Of a link_spec: what `set` takes.
extern const sim_field sim_link_only_fields[]; ///< Those of them that no body has.

#endif
