/// Turns a row of numbers into the simulation's edits. Each column is one number of one field of a command, and is
/// checked by that field's own table.
#ifndef ORRERY_PYTHON_ROW_EDITS_H
#define ORRERY_PYTHON_ROW_EDITS_H

#include "simulation/edits/edits.h"

#include <cjson/cJSON.h>

/// A subject is a body or a link of the scene. Its `ref` has the id that it has there, and its name if that was given.
typedef struct py_subject {
    sim_entity_kind kind;
    sim_ref ref;
} py_subject;

/// Reads an id or a name, and finds it in the scene. The subject points into `json`.
bool py_subject_read(py_subject *self, sim_entity_kind kind, const cJSON *json, const sim_world *scene,
                     sim_error *error);

/// Gives its id in a world that began as the scene, where rules may have given its name to another; or 0 if it is gone.
uint64_t py_subject_id(const py_subject *self, const sim_world *world);

/// A zeroed struct has no columns. Its owner frees the items of `edits`.
typedef struct py_row_edits {
    ARRAY_OF(struct row_edit) edits;
    size_t columns;
} py_row_edits;

/// A body's state is so many numbers: x, y, vx, vy, angle and spin.
enum { PY_STATE_COLUMNS = 6 };

/// Adds the columns that set a body's state.
bool py_row_edits_add_state(py_row_edits *self, py_subject body, sim_error *error);

/// Adds the column of an action, which is a list such as ["cart", "force.x"].
bool py_row_edits_add_action(py_row_edits *self, const cJSON *action, const sim_world *scene, sim_error *error);

/// Makes the edits inside a transaction, which must be undone after a failure. It passes over subjects that are gone.
bool py_row_edits_apply(const py_row_edits *self, const double *row, sim_world *world, sim_error *error);

/// Tells whether a world would accept a row, and leaves it as it was.
bool py_row_edits_try(const py_row_edits *self, const double *row, sim_world *world, sim_error *error);

#endif
