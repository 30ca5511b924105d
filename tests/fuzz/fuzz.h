/// What the fuzz targets share. Each target is one file, which defines the first two functions.
#ifndef ORRERY_TESTS_FUZZ_H
#define ORRERY_TESTS_FUZZ_H

#include "util/buffer.h"

#include <cjson/cJSON.h>
#include <protocol/protocol.h>

/// Tries one input, and aborts if the code under test breaks a promise.
void fuzz_try(span input);

/// Gives good inputs to fuzz_seed. They are made at each run, so they follow the formats as those change.
void fuzz_sow(void);

void fuzz_seed(span input);

#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #promise))
_Noreturn void fuzz_fail(const char *file, int line, const char *promise);

void fuzz_append(buffer *to, const void *bytes, size_t size);

/// Takes the first byte off an input, to choose how the rest is used. Returns 0 if there is none.
unsigned fuzz_take_byte(span *input);

// ---- A hub, with limits low enough that no input takes long

/// These commands leave `main` with one of everything, awake and in contact.
extern const span fuzz_busy_script;

/// Changes the shapes and the joints of that world, with a batch that fails among the commands.
extern const span fuzz_busy_edits;

typedef struct fuzz_fixture {
    proto_limits limits;
    proto_hub *hub;
    proto_session *session;
    size_t commands, replies;
    buffer last_reply;
    buffer binary_snapshots; ///< The binary snapshots received, with their framing.
} fuzz_fixture;

/// Opens a hub whose `main` is paused, and built from `scene` if that has any bytes.
/// @return False if the scene is refused.
bool fixture_open(fuzz_fixture *self, span scene);
void fixture_close(fuzz_fixture *self);

/// Runs a script to its end. Each command must get one reply, and each message must be JSON or a binary snapshot.
void fixture_run(fuzz_fixture *self, span script);

/// Returns whether the last reply was `ok`.
bool fixture_succeeded(const fuzz_fixture *self);

/// Returns the `scene` that `save` gives, in a buffer for the caller to free.
buffer fixture_save(fuzz_fixture *self);

/// Gives `take` the example of each command in the table, to delete.
void fixture_each_example(void (*take)(cJSON *example));

#endif
