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
    ORR_TRANSFER(whole, header);
    for (uint32_t i = 0; i < header.section_count; i++) {
        section_header section = {0};
        REQUIRE(sizeof section <= orr_bytes_left(whole));
        ORR_TRANSFER(whole, section);
        REQUIRE(section.size <= orr_bytes_left(whole));
        const orr_stream content = orr_substream(whole, (size_t)section.size);
        if (section.flags == SECTION_OF_SOLVER && !same_physics) continue;
        const section_kind kind = kind_of(&section);
        REQUIRE(kind < SECTION_KINDS && section.flags == section_headers[kind].flags && !sections[kind].bytes);
        sections[kind] = content;
    }
    for (section_kind kind = 0; kind < SECTION_KINDS; kind++) {
        REQUIRE(sections[kind].bytes || (section_headers[kind].flags == SECTION_OF_SOLVER && !same_physics));
    }
    return ORR_OK;
}

static uint32_t count_in(const orr_stream *section, size_t record_size) {
    return (uint32_t)(section->size / record_size);
}

/// The rank that comes next in a section, or 0 at its end.
static uint32_t next_rank(orr_stream *section) {
    uint32_t rank = 0;
    orr_stream ahead = *section;
    ORR_TRANSFER(&ahead, rank);
    return rank;
}

static orr_status get_bodies(orr_world *world, orr_stream *sections, uint32_t count) {
    material_record material = {0};
    ORR_TRANSFER(&sections[SECTION_MATERIAL], material);
    orr_stream *properties = &sections[SECTION_PROPERTIES];
    orr_stream *depenetrating = &sections[SECTION_DEPENETRATING];
    orr_body_def def = {0};
    for (uint32_t rank = 1; rank <= count; rank++) {
        if (next_rank(properties) == rank) {
            ORR_TRANSFER(properties, rank);
            ORR_TRY(orr_take_properties(world, properties, material, &def));
        } else {
            REQUIRE(rank > 1 && def.point_count == 0);
        }
        body_record body = {0};
        sleep_record sleep = {0};
        ORR_TRANSFER(&sections[SECTION_BODIES], body);
        ORR_TRANSFER(&sections[SECTION_SLEEP], sleep);
        ORR_TRY(orr_take_body(world, &def, &body, &sleep));
        if (next_rank(depenetrating) != rank) continue;
        ORR_TRANSFER(depenetrating, rank);
        world->state.flags[rank] |= BODY_DEPENETRATING;
    }
    return orr_check_islands(world);
}

static orr_status get_links(orr_world *world, orr_stream *sections, uint32_t count, bool same_physics) {
    for (uint32_t i = 0; i < count; i++) {
        link_record record = {0};
        loads_record loads = {0};
        ORR_TRANSFER(&sections[SECTION_LINKS], record);
        if (same_physics) ORR_TRANSFER(&sections[SECTION_LOADS], loads);
        ORR_TRY(orr_take_link(world, &record, &loads));
    }
    return ORR_OK;
}

static orr_status get_contacts(orr_world *world, orr_stream *sections, uint32_t count, bool same_physics) {
    for (uint32_t i = 0; i < count; i++) {
        touch_record touch = {0};
        contact_record impulses = {0};
        ORR_TRANSFER(&sections[SECTION_TOUCHES], touch);
        if (same_physics) ORR_TRANSFER(&sections[SECTION_CONTACTS], impulses);
        ORR_TRY(orr_take_touch(world, touch, same_physics ? &impulses : NULL));
    }
    return same_physics ? ORR_OK : orr_find_features(world);
}

orr_status orr_restore_sections(orr_world *world, orr_stream *stream, bool same_physics) {
    orr_stream sections[SECTION_KINDS];
    for (section_kind kind = 0; kind < SECTION_KINDS; kind++) sections[kind] = (orr_stream){.mode = STREAM_READ};
    ORR_TRY(find_sections(stream, same_physics, sections));
    const orr_record_counts counts = {.bodies = count_in(&sections[SECTION_BODIES], sizeof(body_record)),
                                      .links = count_in(&sections[SECTION_LINKS], sizeof(link_record)),
                                      .grabs = count_in(&sections[SECTION_GRABS], sizeof(grab_record)),
                                      .contacts = count_in(&sections[SECTION_TOUCHES], sizeof(touch_record)),
                                      .overlaps = count_in(&sections[SECTION_OVERLAPS], sizeof(overlap_record))};
    world_record scalars = {0};
    ORR_TRANSFER(&sections[SECTION_WORLD], scalars);
    ORR_TRY(orr_take_world(world, &scalars, counts));
    ORR_TRY(get_bodies(world, sections, counts.bodies));
    ORR_TRY(get_links(world, sections, counts.links, same_physics));
    for (uint32_t i = 0; i < counts.grabs; i++) {
        grab_record record = {0};
        ORR_TRANSFER(&sections[SECTION_GRABS], record);
        ORR_TRY(orr_take_grab(world, &record));
    }
    ORR_TRY(get_contacts(world, sections, counts.contacts, same_physics));
    for (uint32_t i = 0; i < counts.overlaps; i++) {
        overlap_record record = {0};
        ORR_TRANSFER(&sections[SECTION_OVERLAPS], record);
        ORR_TRY(orr_take_overlap(world, &record));
    }
    for (section_kind kind = 0; kind < SECTION_KINDS; kind++) REQUIRE(sections[kind].used == sections[kind].size);
    return ORR_OK;
}
