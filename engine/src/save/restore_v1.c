// Reads version 1 of the saved state, which only physics 1 wrote. Stored scenes hold it, so this reader stays.
#include "save/restore.h"
#include "world/input_checks.h"

enum { V1_WALL_COUNT = 4 };

static const material_record v1_material = {.friction = 0.4f, .rolling_resistance = 0.05f};

static orr_status get_bodies(orr_world *world, orr_stream *stream, uint32_t count, bool same_physics) {
    orr_body_def def = {0};
    for (uint32_t slot = 1; slot <= count; slot++) {
        v1_body record = {0};
        ORR_TRANSFER(stream, record);
        REQUIRE((record.flags & V1_NEW_PROPERTIES) || (slot > 1 && def.point_count == 0));
        REQUIRE((record.sleep.next != 0) == ((record.flags & V1_ASLEEP) != 0));
        if (record.flags & V1_NEW_PROPERTIES) ORR_TRY(orr_take_properties(world, stream, v1_material, &def));
        ORR_TRY(orr_take_body(world, &def, &record.body, &record.sleep));
        if (same_physics && (record.flags & V1_DEPENETRATING)) world->state.flags[slot] |= BODY_DEPENETRATING;
    }
    return orr_check_islands(world);
}

static orr_status get_contacts(orr_world *world, orr_stream *stream, uint32_t count, bool same_physics) {
    for (uint32_t i = 0; i < count; i++) {
        v1_contact record = {0};
        ORR_TRANSFER(stream, record);
        REQUIRE(record.a < world->state.slot_count);
        const int32_t a = record.a > 0 ? (int32_t)record.a : -1 - (int32_t)(record.impulses.feature % V1_WALL_COUNT);
        ORR_TRY(orr_take_touch(world, (touch_record){a, record.b}, same_physics ? &record.impulses : NULL));
    }
    return same_physics ? ORR_OK : orr_find_features(world);
}

orr_status orr_restore_v1(orr_world *world, orr_stream *stream, bool same_physics) {
    v1_header header = {0};
    ORR_TRANSFER(stream, header);
    const uint64_t least = header.bodies * (uint64_t)sizeof(v1_body) + header.links * (uint64_t)sizeof(v1_link) +
                           header.grabs * (uint64_t)sizeof(grab_record) +
                           header.contacts * (uint64_t)sizeof(v1_contact) +
                           header.overlaps * (uint64_t)sizeof(overlap_record);
    REQUIRE(least <= orr_bytes_left(stream));
    const orr_record_counts counts = {header.bodies, header.links, header.grabs, header.contacts, header.overlaps};
    ORR_TRY(orr_take_world(world, &header.world, counts));
    ORR_TRY(get_bodies(world, stream, counts.bodies, same_physics));
    for (uint32_t i = 0; i < counts.links; i++) {
        v1_link record = {0};
        ORR_TRANSFER(stream, record);
        if (!same_physics) record.loads = (loads_record){0};
        ORR_TRY(orr_take_link(world, &record.link, &record.loads));
    }
    for (uint32_t i = 0; i < counts.grabs; i++) {
        grab_record record = {0};
        ORR_TRANSFER(stream, record);
        ORR_TRY(orr_take_grab(world, &record));
    }
    ORR_TRY(get_contacts(world, stream, counts.contacts, same_physics));
    for (uint32_t i = 0; i < counts.overlaps; i++) {
        overlap_record record = {0};
        ORR_TRANSFER(stream, record);
        ORR_TRY(orr_take_overlap(world, &record));
    }
    return ORR_OK;
}
