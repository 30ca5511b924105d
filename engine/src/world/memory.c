#ifdef __linux__
#define _DEFAULT_SOURCE
#include <sys/mman.h>
#endif
#include <assert.h>
#include <string.h>

#include "world/world.h"

static const _Alignas(ORR_CACHE_LINE) char nothing[ORR_CACHE_LINE];

/// A large world streams through tens of megabytes in each pass, and small pages would cost it a lookup every 4 KiB.
static void prefer_huge_pages(unsigned char *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge = (size_t)2 << 20;
    const size_t skip = huge - (uintptr_t)block % huge;
    if (size >= skip + huge) (void)madvise(block + skip, (size - skip) / huge * huge, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

/// The byte before the aligned block tells how far back the allocator's own block starts.
void *orr_allocate(orr_memory *memory, size_t size) {
    unsigned char *block = memory->allocator.allocate(memory->allocator.context, size + ORR_CACHE_LINE);
    if (!block) return NULL;
    prefer_huge_pages(block, size);
    const size_t skip = ORR_CACHE_LINE - (uintptr_t)block % ORR_CACHE_LINE;
    block[skip - 1] = (unsigned char)skip;
    memory->bytes += size + ORR_CACHE_LINE;
    return block + skip;
}

void orr_release(orr_memory *memory, void *start, size_t size) {
    if (!start || start == nothing) return;
    unsigned char *block = start;
    memory->allocator.release(memory->allocator.context, block - block[-1], size + ORR_CACHE_LINE);
    memory->bytes -= size + ORR_CACHE_LINE;
}

bool orr_request_capacity(orr_memory *memory, orr_array *array, uint64_t count, uint64_t ample) {
    const uint32_t most = ample > UINT32_MAX ? UINT32_MAX : (uint32_t)ample;
    if (count <= array->capacity) {
        array->peak = minu(most, array->capacity);
        return true;
    }
    array->wanted = maxu(array->wanted, most);
    memory->has_requests = true;
    return false;
}

bool orr_fits_slots(orr_world *world, uint32_t count) {
    world->memory.slots_peak = maxu(world->memory.slots_peak, count);
    if (count <= world->memory.slots) return true;
    world->memory.slots_wanted = count;
    world->memory.has_requests = true;
    return false;
}

bool orr_block_fits(orr_memory *memory, orr_spare_block *block, size_t bytes) {
    if (bytes == 0 || bytes == block->bytes) return true;
    block->wanted = bytes;
    memory->has_requests = true;
    return false;
}

bool orr_request_spare(orr_world *world, uint32_t index, uint32_t most, size_t bytes) {
    orr_memory *memory = &world->memory;
    assert(index <= memory->spares.count);
    if (index == memory->spares.count) {
        if (!orr_request_capacity(memory, &memory->spares.raw, (uint64_t)index + 1, most)) return false;
        memory->spares.at[memory->spares.count++] = (orr_spare_block){0};
    }
    orr_block_fits(memory, &memory->spares.at[index], bytes);
    return true;
}

void orr_release_spares(orr_world *world) {
    orr_memory *memory = &world->memory;
    while (memory->spares.count > 0) {
        const orr_spare_block *block = &memory->spares.at[--memory->spares.count];
        orr_release(memory, block->at, block->bytes);
    }
    orr_resize_array(world, &(orr_array_row){offsetof(orr_world, memory.spares), .element = sizeof(orr_spare_block)},
                     0);
}

void orr_clear_requests(orr_world *world) {
    if (!world->memory.has_requests) return;
    FOR_ARRAY_ROWS(row) orr_array_at(world, row)->wanted = 0;
    world->memory.slots_wanted = 0;
    world->memory.geometry.wanted = 0;
    for (uint32_t i = 0; i < world->memory.spares.count; i++) world->memory.spares.at[i].wanted = 0;
    world->memory.has_requests = false;
}

bool orr_resize_array(orr_world *world, const orr_array_row *row, uint32_t capacity) {
    orr_array *array = orr_array_at(world, row);
    assert(array->count <= capacity);
    void *at = capacity == 0         ? (void *)nothing
               : capacity < 1u << 30 ? orr_allocate(&world->memory, capacity * row->element)
                                     : NULL;
    if (!at) return false;
    if (array->count > 0) memcpy(at, array->at, array->count * row->element);
    orr_release(&world->memory, array->at, array->capacity * row->element);
    array->at = at;
    array->capacity = capacity;
    array->peak = minu(array->peak, capacity);
    return true;
}
