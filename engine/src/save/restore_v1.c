// Reads version 1 of the saved state, which only physics 1 wrote. Stored scenes hold it, so this reader stays.
#include "save/restore.h"
#include "world/input_checks.h"

enum { V1_WALL_COUNT = 4 };

static const material_record v1_material = {.friction = 0.4f, .rolling_resistance = 0.05f};

static orr_status read_bodies(orr_restorer *self, const orr_record_sink *sink, orr_stream *stream, uint32_t count) {
    for (uint32_t slot = 1; slot <= count; slot++) {
        v1_body record = {0};
        ORR_READ(stream, record);
        REQUIRE((record.flags & V1_NEW_PROPERTIES) || (slot > 1 && orr_can_make_run(self)));
        REQUIRE((record.sleep.next != 0) == ((record.flags & V1_ASLEEP) != 0));
        if (record.flags & V1_NEW_PROPERTIES) ORR_TRY(orr_read_properties(self, stream, NULL, v1_material));
        ORR_TRY(sink->body(self, &record.body, &record.sleep, self->same_physics && (record.flags & V1_DEPENETRATING)));
    }
    return ORR_OK;
}

static orr_status read_contacts(orr_restorer *self, const orr_record_sink *sink, orr_stream *stream, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        v1_contact record = {0};
        ORR_READ(stream, record);
        REQUIRE(record.a <= INT32_MAX);
        const int32_t a = record.a > 0 ? (int32_t)record.a : -1 - (int32_t)(record.impulses.feature % V1_WALL_COUNT);
        ORR_TRY(sink->touch(self, (touch_record){a, record.b}, &record.impulses, NULL, 0.0f));
    }
    return ORR_OK;
}

orr_status orr_read_v1(orr_restorer *self, const orr_record_sink *sink, orr_stream *stream) {
    v1_header header = {0};
    ORR_READ(stream, header);
    const uint64_t least = header.bodies * (uint64_t)sizeof(v1_body) + header.links * (uint64_t)sizeof(v1_link) +
                           header.grabs * (uint64_t)sizeof(grab_record) +
                           header.contacts * (uint64_t)sizeof(v1_contact) +
                           header.overlaps * (uint64_t)sizeof(overlap_record);
    REQUIRE(least <= orr_bytes_left(stream));
    const orr_record_counts counts = {
        header.bodies, header.links, header.grabs, header.contacts, header.overlaps, 0, 0};
    ORR_TRY(sink->begin(self, &header.world, counts));
    ORR_TRY(read_bodies(self, sink, stream, counts.bodies));
    for (uint32_t i = 0; i < counts.links; i++) {
        v1_link record = {0};
        ORR_READ(stream, record);
        if (!self->same_physics) record.loads = (loads_record){0};
        ORR_TRY(sink->link(self, &(orr_link_records){.link = record.link, .loads = record.loads}));
    }
    for (uint32_t i = 0; i < counts.grabs; i++) {
        grab_record record = {0};
        ORR_READ(stream, record);
        ORR_TRY(sink->grab(self, &record));
    }
    ORR_TRY(read_contacts(self, sink, stream, counts.contacts));
    for (uint32_t i = 0; i < counts.overlaps; i++) {
        overlap_record record = {0};
        ORR_READ(stream, record);
        ORR_TRY(sink->overlap(self, &record, ORR_NO_SHAPE));
    }
    return ORR_OK;
}
