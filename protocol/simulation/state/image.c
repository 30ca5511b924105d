#include "simulation/state/image.h"

#include <stdlib.h>
#include <string.h>

void state_free(world_state *self, budget *memory) {
    if (self->engine) orr_world_destroy(self->engine);
    labels_free(&self->labels, memory);
    self->engine = NULL;
}

static image *take(const world_state *state, budget *memory, bool counted) {
    const size_t size = orr_world_save(state->engine, NULL, 0);
    image *self = counted ? budget_allocate(memory, sizeof *self + size) : malloc(sizeof *self + size);
    if (!self) return NULL;
    *self = (image){.references = 1, .counted = counted, .size = size};
    orr_world_save(state->engine, self->bytes, size);
    if (labels_copy(&self->labels, &state->labels, memory)) return self;
    image_release(self, memory);
    return NULL;
}

image *image_take(const world_state *state, budget *memory) {
    return take(state, memory, true);
}

image *image_take_uncounted(const world_state *state, budget *memory) {
    return take(state, memory, false);
}

size_t image_bytes(const image *self) {
    return self->size + labels_table_bytes(&self->labels);
}

image *image_share(image *self) {
    self->references++;
    return self;
}

void image_release(image *self, budget *memory) {
    if (!self || --self->references > 0) return;
    labels_free(&self->labels, memory);
    budget_release(memory, self, self->counted ? sizeof *self + self->size : 0);
}

bool image_restore(const image *self, const orr_world_def *def, budget *memory, world_state *state) {
    *state = (world_state){0};
    const bool restored = orr_world_restore(def, self->bytes, self->size, &state->engine) == ORR_OK &&
                          labels_copy(&state->labels, &self->labels, memory);
    if (!restored) state_free(state, memory);
    return restored;
}

bool images_are_same(const image *left, const image *right) {
    return left->size == right->size && memcmp(left->bytes, right->bytes, left->size) == 0 &&
           labels_are_shared(&left->labels, &right->labels);
}
