/// These are the functions that Python calls, without the GIL. src/orrery/_native.py is the other side of each.
///
/// One thread at a time may use a py_world or a py_worlds. A text that a function gives ends in NUL, and is valid until
/// the next call on the same object.
#ifndef ORRERY_PYTHON_EXPORTS_H
#define ORRERY_PYTHON_EXPORTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

/// It has the members of a reply's `error`. A function that fails fills it in.
typedef struct py_error {
    const char *code;
    int64_t index; ///< It is -1 for none.
    int64_t line;  ///< It is 0 for none.
    bool is_fatal; ///< Whether the object is now fit only to be destroyed.
    char field[72], message[400];
} py_error;

// ---- One session on a hub with no clock

typedef struct py_world py_world;

/// `script` is the contents of a scene's file, or NULL for an empty world. @return NULL after an error.
EXPORT py_world *py_world_create(const char *script, size_t size, py_error *error);
EXPORT void py_world_destroy(py_world *self);

/// Starts a command, having ended any step that is still under way. It then works as py_world_work does.
EXPORT const char *py_world_submit(py_world *self, const char *command, size_t size);

/// Works for some milliseconds at most, or for one tick if that is longer.
/// @return The reply; NULL if there is more to do; or an empty text if the reply was lost for lack of memory.
EXPORT const char *py_world_work(py_world *self);

/// Ends a step that is under way at the tick that it has reached.
EXPORT void py_world_interrupt(py_world *self);

/// Takes the events that have come, one on each line. @return NULL if there are none.
EXPORT const char *py_world_take_events(py_world *self);

/// Takes what rules have said, as py_lines_note_rules writes it. @return NULL if they have said nothing.
EXPORT const char *py_world_take_said(py_world *self);

/// Draws the current world as SVG. @return NULL if memory ran out.
EXPORT const char *py_world_draw(py_world *self);

// ---- Many copies of one world

typedef struct py_worlds py_worlds;

/// `def` is a JSON object with a saved `scene`, the bodies to `observe`, and `act`, a list of [subject, field].
/// @return NULL after an error.
EXPORT py_worlds *py_worlds_create(const char *def, size_t size, size_t count, size_t threads, py_error *error);
EXPORT void py_worlds_destroy(py_worlds *self);

/// Applies a row of `actions` to each world, all or none, unless that is NULL. It then runs as many of the ticks as
/// take about a tenth of a second, and writes `states`. @return How many ticks are left, or -1 after an error.
EXPORT int64_t py_worlds_step(py_worlds *self, const double *actions, uint64_t ticks, double *states, py_error *error);

/// Takes the worlds of `mask` back to the scene and gives them their rows of `wanted`, all or none. Either may be NULL.
/// It then writes the `states` of all. @return False after an error.
EXPORT bool py_worlds_reset(py_worlds *self, const uint8_t *mask, const double *wanted, double *states,
                            py_error *error);

/// Gives one world as a saved scene. @return NULL if memory ran out.
EXPORT const char *py_worlds_save(py_worlds *self, size_t index);

EXPORT const char *py_worlds_take_said(py_worlds *self);

#endif
