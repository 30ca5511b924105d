// Reads a saved state that is laid out as in sections.h.
#include <string.h>

#include "save/restore.h"
#include "save/sections.h"
#include "world/input_checks.h"

static section_kind kind_of(const section_header *section) {
    section_kind kind = 0;
    while (kind < SECTION_KINDS && memcmp(section_headers[kind].tag, section->tag, sizeof section->tag) != 0) kind++;
    return kind;
}

/// Gives each section that is to be read a stream. The streams of the rest stay empty, and so read as zeros.
static orr_status find_sections(orr_stream *whole, bool same_physics, orr_stream *sections) {
    state_header header = {0};
    ORR_READ(whole, header);
    for (uint32_t i = 0; i < header.section_count; i++) {
        section_header section = {0};
        REQUIRE(sizeof section <= orr_bytes_left(whole));
        ORR_READ(whole, section);
        REQUIRE(section.size <= orr_bytes_left(whole));
        const orr_stream content = orr_substream(whole, (size_t)section.size);
        if (section.flags == SECTION_OF_SOLVER && !same_physics) continue;
        const section_kind kind = kind_of(&section);
        REQUIRE(kind < SECTION_KINDS && section.flags == section_headers[kind].flags && !sections[kind].bytes);
        sections[kind] = content;
    }
    for (section_kind kind = 0; (int)kind < SECTION_FIRST_OPTIONAL; kind++) {
        REQUIRE(sections[kind].bytes || (section_headers[kind].flags == SECTION_OF_SOLVER && !same_physics));
    }
    return ORR_OK;
}

static uint32_t count_in(const orr_stream *section, size_t record_size) {
    return (uint32_t)(section->size / record_size);
}

/// Returns the rank that comes next in a section, or 0 at its end.
static uint32_t next_rank(orr_stream *section) {
    uint32_t rank = 0;
    orr_stream ahead = *section;
    ORR_READ(&ahead, rank);
    return rank;
}

/// Returns the id that comes next in a section, or 0 at its end.
static uint64_t next_id(orr_stream *section) {
    uint64_t id = 0;
    orr_stream ahead = *section;
    ORR_READ(&ahead, id);
    return id;
}

static orr_status read_bodies(orr_restorer *self, const orr_record_sink *sink, orr_stream *sections, uint32_t count) {
    material_record material = {0};
    ORR_READ(&sections[SECTION_MATERIAL], material);
    orr_stream *properties = &sections[SECTION_PROPERTIES];
    orr_stream *shapes = &sections[SECTION_SHAPES];
    orr_stream *depenetrating = &sections[SECTION_DEPENETRATING];
    for (uint32_t rank = 1; rank <= count; rank++) {
        if (next_rank(properties) == rank) {
            ORR_READ(properties, rank);
            const bool has_shapes = next_rank(shapes) == rank;
            if (has_shapes) ORR_READ(shapes, rank);
            ORR_TRY(orr_read_properties(self, properties, has_shapes ? shapes : NULL, material));
        } else {
            REQUIRE(rank > 1 && orr_can_make_run(self));
        }
        body_record body = {0};
        sleep_record sleep = {0};
        ORR_READ(&sections[SECTION_BODIES], body);
        ORR_READ(&sections[SECTION_SLEEP], sleep);
        const bool is_listed = next_rank(depenetrating) == rank;
        if (is_listed) ORR_READ(depenetrating, rank);
        self->character.id = 0;
        if (next_id(&sections[SECTION_CHARACTERS]) == body.id) {
            character_record character = {0};
            ORR_READ(&sections[SECTION_CHARACTERS], character);
            self->character = orr_character_from_record(&character);
        }
        ORR_TRY(sink->body(self, &body, &sleep, is_listed));
    }
    return ORR_OK;
}

static orr_status read_links(orr_restorer *self, const orr_record_sink *sink, orr_stream *sections, uint32_t count) {
    orr_link_records records = {.links = sections[SECTION_LINKS]};
    for (uint32_t i = 0; i < count; i++) {
        records.joint.id = records.turns.id = 0;
        ORR_READ(&sections[SECTION_LINKS], records.link);
        if (self->same_physics) ORR_READ(&sections[SECTION_LOADS], records.loads);
        if (next_id(&sections[SECTION_JOINTS]) == records.link.id) ORR_READ(&sections[SECTION_JOINTS], records.joint);
        if (next_id(&sections[SECTION_TURNS]) == records.link.id) ORR_READ(&sections[SECTION_TURNS], records.turns);
        ORR_TRY(sink->link(self, &records));
    }
    return ORR_OK;
}

static orr_status read_contacts(orr_restorer *self, const orr_record_sink *sink, orr_stream *sections, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        touch_record touch = {0};
        contact_record impulses = {0};
        ORR_READ(&sections[SECTION_TOUCHES], touch);
        if (self->same_physics) ORR_READ(&sections[SECTION_CONTACTS], impulses);
        touch_shapes_record record = {0};
        const bool has_shapes = sections[SECTION_TOUCH_SHAPES].bytes;
        if (has_shapes) ORR_READ(&sections[SECTION_TOUCH_SHAPES], record);
        const orr_shape_indices shapes = {record.a, record.b};
        float impulse = 0.0f;
        if (sections[SECTION_IMPULSES].bytes) ORR_READ(&sections[SECTION_IMPULSES], impulse);
        ORR_TRY(sink->touch(self, touch, &impulses, has_shapes ? &shapes : NULL, impulse));
    }
    return ORR_OK;
}

orr_status orr_read_sections(orr_restorer *self, const orr_record_sink *sink, orr_stream *stream) {
    orr_stream sections[SECTION_KINDS];
    for (section_kind kind = 0; kind < SECTION_KINDS; kind++) sections[kind] = (orr_stream){.mode = STREAM_READ};
    ORR_TRY(find_sections(stream, self->same_physics, sections));
    const orr_record_counts counts = {.bodies = count_in(&sections[SECTION_BODIES], sizeof(body_record)),
                                      .links = count_in(&sections[SECTION_LINKS], sizeof(link_record)),
                                      .grabs = count_in(&sections[SECTION_GRABS], sizeof(grab_record)),
                                      .contacts = count_in(&sections[SECTION_TOUCHES], sizeof(touch_record)),
                                      .overlaps = count_in(&sections[SECTION_OVERLAPS], sizeof(overlap_record)),
                                      .characters = count_in(&sections[SECTION_CHARACTERS], sizeof(character_record)),
                                      .endings = count_in(&sections[SECTION_ENDINGS], sizeof(orr_ending))};
    world_record scalars = {0};
    ORR_READ(&sections[SECTION_WORLD], scalars);
    ORR_TRY(sink->begin(self, &scalars, counts));
    ORR_TRY(read_bodies(self, sink, sections, counts.bodies));
    ORR_TRY(read_links(self, sink, sections, counts.links));
    for (uint32_t i = 0; i < counts.grabs; i++) {
        grab_record record = {0};
        ORR_READ(&sections[SECTION_GRABS], record);
        ORR_TRY(sink->grab(self, &record));
    }
    ORR_TRY(read_contacts(self, sink, sections, counts.contacts));
    for (uint32_t i = 0; i < counts.overlaps; i++) {
        overlap_record record = {0};
        ORR_READ(&sections[SECTION_OVERLAPS], record);
        int32_t shape = ORR_NO_SHAPE;
        if (sections[SECTION_SENSOR_SHAPES].bytes) ORR_READ(&sections[SECTION_SENSOR_SHAPES], shape);
        ORR_TRY(sink->overlap(self, &record, shape));
    }
    for (uint32_t i = 0; i < counts.endings; i++) {
        orr_ending ending = {0};
        ORR_READ(&sections[SECTION_ENDINGS], ending);
        ORR_TRY(sink->ending(self, &ending));
    }
    for (section_kind kind = 0; kind < SECTION_KINDS; kind++) REQUIRE(sections[kind].used == sections[kind].size);
    return ORR_OK;
}

bool orr_find_touch_shapes(orr_stream state, orr_stream *touches, orr_stream *shapes) {
    orr_stream sections[SECTION_KINDS] = {0};
    if (find_sections(&state, false, sections) != ORR_OK) return false;
    *touches = sections[SECTION_TOUCHES];
    *shapes = sections[SECTION_TOUCH_SHAPES];
    return shapes->size > 0;
}
