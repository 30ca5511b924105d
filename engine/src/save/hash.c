// Hashes the state. Recordings hold hashes, so what is mixed in here, and in what order, is a result like any other:
// it may change only together with ORR_PHYSICS. It depends on neither that number nor the version of saved states.
#include "joints/joints.h"
#include "save/to_records.h"

static void mix_bodies(orr_stream *stream, const orr_world *world, const orr_ranks *ranks) {
    uint32_t last = 0;
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        if (orr_is_gone(world, slot)) continue;
        const bool is_new = orr_has_new_properties(world, slot, last);
        const uint32_t flags = (orr_is_asleep(world, slot) ? V1_ASLEEP : 0) | (is_new ? V1_NEW_PROPERTIES : 0) |
                               (world->state.flags[slot] & BODY_DEPENETRATING ? V1_DEPENETRATING : 0);
        v1_body record = {orr_body_record(world, slot), orr_sleep_record(world, slot, ranks), flags};
        ORR_TRANSFER(stream, record);
        if (!is_new) continue;
        last = slot;
        orr_transfer_properties(stream, world, slot);
        if (orr_has_shape_records(world, slot)) *stream = orr_transfer_shapes(*stream, world, slot);
    }
}

static void mix_links(orr_stream *stream, const orr_world *world, const orr_ranks *ranks) {
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        const orr_link *link = &world->state.links.at[i];
        if (link->gone) continue;
        const orr_link_memory memory = orr_memory_of(world, link);
        v1_link record = {orr_link_record(link, &memory, ranks), orr_loads_record(&memory)};
        ORR_TRANSFER(stream, record);
        orr_transfer_joint(stream, stream, link, &memory);
    }
}

static void mix_contacts(orr_stream *stream, const orr_world *world, const orr_ranks *ranks) {
    orr_contact_cursor at = {0};
    for (const orr_contact *contact; (contact = orr_next_contact(world, &at)) != NULL;) {
        v1_contact record = {orr_rank_of(ranks, contact->a), orr_rank_of(ranks, contact->b),
                             orr_contact_record(world, contact)};
        ORR_TRANSFER(stream, record);
    }
}

// With everything inlined the stream lives in registers, and its mode is never tested.
__attribute__((flatten)) uint64_t orr_world_hash(const orr_world *world) {
    if (!world) return 0;
    orr_ranks ranks;
    orr_index_ranks(world, &ranks);
    orr_stream stream = {.mode = STREAM_HASH};
    v1_header header = {.magic = ORR_STATE_MAGIC,
                        .version = 1,
                        .world = orr_world_record(world),
                        .bodies = world->state.counts.bodies,
                        .links = world->state.counts.links,
                        .grabs = world->state.counts.grabs,
                        .contacts = orr_count_contacts(world),
                        .overlaps = orr_count_overlaps(world)};
    ORR_TRANSFER(&stream, header);
    mix_bodies(&stream, world, &ranks);
    mix_links(&stream, world, &ranks);
    orr_transfer_grabs(&stream, world, &ranks);
    mix_contacts(&stream, world, &ranks);
    orr_transfer_overlaps(&stream, world, &ranks);
    orr_transfer_sensor_shapes(&stream, world);
    orr_transfer_characters(&stream, world);
    return orr_hash_mix(stream.hash, stream.used);
}
