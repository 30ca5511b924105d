#include "simulation/state/image.h"

#include <stdlib.h>
#include <string.h>

void sim_state_free(sim_state *self, sim_budget *memory) {
    if (self->engine) orr_world_destroy(self->engine);
    sim_metadata_free(&self->metadata, memory);
    self->engine = NULL;
}

static sim_image *take(const sim_state *state, sim_budget *memory, bool counted) {
    const size_t size = orr_world_save(state->engine, NULL, 0);
    sim_image *self = counted ? sim_budget_allocate(memory, sizeof *self + size) : malloc(sizeof *self + size);
    if (!self) return NULL;
    *self = (sim_image){.references = 1, .counted = counted, .size = size};
    orr_world_save(state->engine, self->bytes, size);
    if (sim_metadata_copy(&self->metadata, &state->metadata, memory)) return self;
    sim_image_release(self, memory);
    return NULL;
}

sim_image *sim_image_take(const sim_state *state, sim_budget *memory) {
    return take(state, memory, true);
}

sim_image *sim_image_take_uncounted(const sim_state *state, sim_budget *memory) {
    return take(state, memory, false);
}

size_t sim_image_bytes(const sim_image *self) {
    return self->size + sim_metadata_table_bytes(&self->metadata);
}

sim_image *sim_image_share(sim_image *self) {
    self->references++;
    return self;
}

void sim_image_release(sim_image *self, sim_budget *memory) {
    if (!self || --self->references > 0) return;
    sim_metadata_free(&self->metadata, memory);
    sim_budget_release(memory, self, self->counted ? sizeof *self + self->size : 0);
}

bool sim_image_restore(const sim_image *self, const orr_world_def *def, sim_budget *memory, sim_state *state) {
    *state = (sim_state){0};
    const bool restored = orr_world_restore(def, self->bytes, self->size, &state->engine) == ORR_OK &&
                          sim_metadata_copy(&state->metadata, &self->metadata, memory);
    if (!restored) sim_state_free(state, memory);
    return restored;
}

bool sim_images_are_same(const sim_image *left, const sim_image *right) {
    return left->size == right->size && memcmp(left->bytes, right->bytes, left->size) == 0 &&
           sim_metadata_is_shared(&left->metadata, &right->metadata);
}
