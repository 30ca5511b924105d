// Creates and destroys worlds.
#include <stdlib.h>

#include "storage/storage.h"

static void *allocate_from_heap(void *context, size_t size) {
    (void)context;
    return malloc(size);
}

static void release_to_heap(void *context, void *block, size_t size) {
    (void)context;
    (void)size;
    free(block);
}

void orr_add_walls(orr_world *world) {
    const uint32_t walls = orr_append_slot(world, 0);
    world->state.props[walls].type = ORR_STATIC;
    world->state.props[walls].radius = 0.0f;
    world->state.props[walls].friction = ORR_UNSET;
    orr_update_derived(world, walls);
}

orr_status orr_world_create(const orr_world_def *def, orr_world **world_out) {
    if (!def || !world_out || !def->allocator.allocate != !def->allocator.release) return ORR_BAD_VALUE;
    const orr_kernel *kernel = orr_find_kernel(def->kernel);
    if (!kernel) return ORR_BAD_VALUE;
    const orr_allocator allocator =
        def->allocator.allocate ? def->allocator : (orr_allocator){allocate_from_heap, release_to_heap, NULL};
    orr_world_block *block = allocator.allocate(allocator.context, sizeof *block);
    if (!block) return ORR_NO_MEMORY;
    orr_world *world = &block->world;
    *block = (orr_world_block){.world = {.pair_cache = &block->pair_cache,
                                         .link_cache = &block->link_cache,
                                         .step = &block->step,
                                         .graph = &block->graph,
                                         .direct = &block->direct,
                                         .ccd = &block->ccd,
                                         .kernel = kernel,
                                         .memory = {.allocator = allocator, .bytes = sizeof *block}},
                               .step = {.world = world, .memory = &world->memory, .scratch = &world->scratch}};
    orr_init_arrays(world);
    orr_status status = orr_world_reserve(world, def->capacity);
    if (status == ORR_OK) {
        orr_add_walls(world);
        status = orr_world_configure(world, &def->settings);
    }
    if (status == ORR_OK) {
        *world_out = world;
    } else {
        orr_world_destroy(world);
    }
    return status;
}

void orr_world_destroy(orr_world *world) {
    if (!world) return;
    world->views_held = 0;
    if (world->journal.open) orr_world_commit(world);
    orr_release_all(world);
    world->memory.allocator.release(world->memory.allocator.context, world, sizeof(orr_world_block));
}
