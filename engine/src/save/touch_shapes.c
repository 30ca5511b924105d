// Under other physics, orr_find_features gives a pair of bodies that touched a contact for all its pieces that are near
// each other. A compound has events for each shape, so this keeps only the contacts of the shapes that did touch.
#include "core/sort.h"
#include "geometry/walls.h"
#include "save/restore.h"
#include "save/to_records.h"
#include "world/input_checks.h"
#include "world/step_context.h"

enum { SHAPE_BITS = 16, WALL_BITS = 2, KEY_BITS = 2 * SHAPE_BITS + WALL_BITS };

static uint64_t key_of(touch_shapes_record shapes, uint32_t wall) {
    return ((uint64_t)(shapes.a + 1) << SHAPE_BITS | (uint64_t)(shapes.b + 1)) << WALL_BITS | wall;
}

/// Returns the first piece of a shape, which is given as its index plus 1; or the last piece if there is no such shape.
static uint32_t first_piece(const orr_geometry *geometry, uint32_t shape) {
    uint32_t low = 0;
    for (uint32_t high = geometry->piece_count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (geometry->pieces[middle].shape + 1 < shape) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static uint32_t feature_for(const orr_world *world, const orr_contact *pair, uint64_t key) {
    const orr_geometry *b = world->state.geometry[pair->b];
    const uint32_t piece_b = first_piece(b, (uint16_t)(key >> WALL_BITS));
    if (pair->a == 0) return piece_b * ORR_WALL_COUNT + (uint32_t)(key % ORR_WALL_COUNT);
    return first_piece(world->state.geometry[pair->a], (uint16_t)(key >> (WALL_BITS + SHAPE_BITS))) * b->piece_count +
           piece_b;
}

/// Reads the touches of one pair, and writes a key for each. @return How many keys differ. They are in order.
static uint32_t read_keys(orr_stream *touches, orr_stream *shapes, uint64_t pair, uint64_t *keys) {
    uint32_t count = 0;
    while (orr_bytes_left(touches) > 0) {
        orr_stream ahead = *touches;
        touch_record touch = {0};
        touch_shapes_record record = {0};
        ORR_READ(&ahead, touch);
        const uint64_t bodies = orr_pair_key(touch.a < 0 ? 0 : (uint32_t)touch.a, touch.b);
        if (bodies > pair) break;
        *touches = ahead;
        ORR_READ(shapes, record);
        if (bodies == pair) keys[count++] = key_of(record, touch.a < 0 ? (uint32_t)(-1 - touch.a) : 0);
    }
    orr_sort(keys, keys + count, count, 0, KEY_BITS);
    return orr_unique(keys, count);
}

/// Writes the features that a pair keeps of those that were found, in order. Shapes that touched get one even if none
/// was found, so that they can separate. `keys` is overwritten. @return How many there are.
static uint32_t choose_features(const orr_world *world, const orr_contact *found, uint32_t found_count, uint64_t *keys,
                                uint32_t key_count, uint64_t *features) {
    uint64_t *seen = memset(keys + key_count, 0, key_count * sizeof *keys);
    uint32_t count = 0;
    for (const orr_contact *contact = found; contact < found + found_count; contact++) {
        const uint64_t key =
            key_of(orr_touch_shapes_record(world, contact), contact->a == 0 ? contact->feature % ORR_WALL_COUNT : 0);
        const uint32_t index = orr_search_ids(keys, sizeof *keys, key_count, key);
        if (index == key_count || keys[index] != key) continue;
        seen[index] = true;
        features[count++] = contact->feature;
    }
    for (uint32_t i = 0; i < key_count; i++) {
        if (!seen[i]) features[count++] = feature_for(world, found, keys[i]);
    }
    orr_sort(features, features + count, count, 0, 32);
    return orr_unique(features, count);
}

orr_status orr_keep_touching_shapes(orr_world *world, orr_stream touches, orr_stream shapes) {
    const orr_contacts *found = &world->state.contacts;
    orr_contacts *kept = &world->step->contacts;
    const uint64_t touch_count = touches.size / sizeof(touch_record);
    const uint64_t most = found->count + touch_count;
    if (!(ORR_FITS(&world->memory, *kept, most + 1) &
          ORR_FITS(&world->memory, world->scratch.keys, 2 * (touch_count + most))))
        ORR_TRY(orr_world_grow(world));

    uint64_t *keys = world->scratch.keys.at;
    uint64_t *features = keys + 2 * touch_count;
    for (uint32_t first = 0, end = 0; first < found->count; first = end) {
        const uint64_t pair = found->at[first].pair;
        while (end < found->count && found->at[end].pair == pair) end++;
        const uint32_t key_count = read_keys(&touches, &shapes, pair, keys);
        const uint32_t count = choose_features(world, found->at + first, end - first, keys, key_count, features);
        for (uint32_t i = 0; i < count; i++)
            kept->at[kept->count++] = (orr_contact){.pair = pair, .feature = (uint32_t)features[i]};
    }
    const orr_contacts spare = *found;
    world->state.contacts = *kept;
    *kept = spare;
    kept->count = 0;
    return ORR_OK;
}
