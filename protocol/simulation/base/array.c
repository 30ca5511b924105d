#include "simulation/base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *sim_array_grown(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity || needed > SIZE_MAX / 2 / item_size) return items;
    size_t wanted = *capacity < 2 ? 4 : *capacity * 2;
    if (wanted < needed) wanted = needed;
    void *grown = realloc(items, wanted * item_size);
    if (!grown) return items;
    *capacity = wanted;
    return grown;
}

static size_t index_of(const sim_pointer_array *array, const void *item) {
    size_t index = 0;
    while (index < array->count && array->items[index] != item) index++;
    return index;
}

bool sim_array_holds(const sim_pointer_array *array, const void *item) {
    return index_of(array, item) < array->count;
}

bool sim_array_remove(sim_pointer_array *array, const void *item) {
    const size_t index = index_of(array, item);
    if (index == array->count) return false;
    array->count--;
    memmove(&array->items[index], &array->items[index + 1], (array->count - index) * sizeof(void *));
    return true;
}

int sim_compare_ids(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}
