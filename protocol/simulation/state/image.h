/// A world's state at one moment, packed away. Never changed once made, so marks, history and checkpoints share them.
#ifndef ORRERY_PROTOCOL_IMAGE_H
#define ORRERY_PROTOCOL_IMAGE_H

#include "simulation/state/metadata.h"

/// What `reset`, `load` and `rewind` replace.
typedef struct world_state {
    orr_world *engine;
    labels labels;
} world_state;

void state_free(world_state *self, budget *memory);

typedef struct image {
    atomic_size_t references;
    bool counted; ///< Whether its bytes count against the budget.
    labels labels;
    size_t size;
    char bytes[]; ///< The engine's.
} image;

/// @return An image with one reference, or NULL if memory ran out.
image *image_take(const world_state *state, budget *memory);

/// The same for an image that is soon released, and that the limit on memory must not prevent.
image *image_take_uncounted(const world_state *state, budget *memory);

/// The memory that it holds alone, without the labels that it may share.
size_t image_bytes(const image *self);

image *image_share(image *self);

/// NULL is allowed.
void image_release(image *self, budget *memory);

/// Makes a state that goes on as the one that was taken would. @return False, with `state` empty, if memory ran out.
bool image_restore(const image *self, const orr_world_def *def, budget *memory, world_state *state);

bool images_are_same(const image *left, const image *right);

#endif
