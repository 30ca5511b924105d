/// A world's state at one moment, packed away. Never changed once made, so marks, history and checkpoints share them.
#ifndef ORRERY_SIMULATION_STATE_IMAGE_H
#define ORRERY_SIMULATION_STATE_IMAGE_H

#include "simulation/state/metadata.h"

/// What `reset`, `load` and `rewind` replace.
typedef struct sim_state {
    orr_world *engine;
    sim_metadata_table metadata;
} sim_state;

void sim_state_free(sim_state *self, sim_budget *memory);

typedef struct sim_image {
    atomic_size_t references;
    bool counted; ///< Whether its bytes count against the budget.
    sim_metadata_table metadata;
    size_t size;
    char bytes[]; ///< The engine's.
} sim_image;

/// @return An image with one reference, or NULL if memory ran out.
sim_image *sim_image_take(const sim_state *state, sim_budget *memory);

/// The same for an image that is soon released, and that the limit on memory must not prevent.
sim_image *sim_image_take_uncounted(const sim_state *state, sim_budget *memory);

/// The memory that it holds alone, without the labels that it may share.
size_t sim_image_bytes(const sim_image *self);

sim_image *sim_image_share(sim_image *self);

/// NULL is allowed.
void sim_image_release(sim_image *self, sim_budget *memory);

/// Makes a state that goes on as the one that was taken would. @return False, with `state` empty, if memory ran out.
bool sim_image_restore(const sim_image *self, const orr_world_def *def, sim_budget *memory, sim_state *state);

bool sim_images_are_same(const sim_image *left, const sim_image *right);

#endif
