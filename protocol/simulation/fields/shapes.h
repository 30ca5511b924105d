/// This header describes the entries of a compound body's `shapes` as clients see them.
#ifndef ORRERY_SIMULATION_FIELDS_SHAPES_H
#define ORRERY_SIMULATION_FIELDS_SHAPES_H

#include "simulation/fields/entities.h"

/// These families of shapes are bits for a field's `only`.
enum {
    LINES = 1 << ORR_SEGMENT | 1 << ORR_CHAIN,
    SHAPES_WITH_POINTS = LINES | 1 << ORR_POLYGON,
};

typedef struct sim_shape_spec {
    orr_shape_def def;
    unsigned word;    ///< The index of `def.shape` among the shapes that an entry may be.
    const char *data; ///< It is JSON text, or NULL.
} sim_shape_spec;

/// These are all the fields of a sim_shape_spec.
extern const sim_field sim_shape_fields[];

/// Gives the body whose `def.shapes` is the member of a FIELD_SHAPES.
static inline const sim_body_spec *sim_body_of_shapes(const void *member) {
    return CONTAINER_OF(member, sim_body_spec, def.shapes);
}

/// Refuses a shape that needs points and was given none.
bool sim_shape_has_points(orr_shape shape, const orr_vec2 *points, sim_error *error);

/// Checks that the fields of a sim_shape_spec go together, and derives `def.shape` and `def.own` from those given.
bool sim_shape_derive(sim_values values, sim_error *error);

/// A walk goes through a body's shapes in order. Begin with `body` set, and the rest zeroed.
typedef struct sim_shape_walk {
    const sim_body_spec *body;
    uint32_t index;
    size_t data_offset;
} sim_shape_walk;

/// Visits the next shape's fields as `get` gives them. There must be one.
bool sim_shape_visit_next(sim_shape_walk *walk, sim_field_visitor *visit, void *context);

/// Tells whether two bodies have the same shapes. It does not compare their `data`.
bool sim_shapes_same(const sim_body_spec *left, const sim_body_spec *right);

#endif
