// Reads a saved state into a new world. The bytes may come from anywhere, so every value is checked.
#include "edit.h"
#include "records.h"
#include "step.h"

#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition)) return ORR_BAD_STATE;                                                                        \
    } while (0)

#define MAKE_ROOM(fits)                                                                                                \
    do {                                                                                                               \
        if (!(fits)) ORR_TRY(orr_world_grow(world));                                                                   \
    } while (0)

static bool is_timer(float seconds) {
    return seconds >= 0.0f && seconds <= ORR_STILL_TIME;
}

static bool is_amount(float value) {
    return fabsf(value) <= ORR_AMOUNT_MAX;
}

static orr_status get_header(orr_world *world, const header_record *header) {
    const orr_settings settings = {
        .gravity = header->gravity,
        .bounds = {header->bounded != 0, (uint8_t)header->open, header->bounds_min, header->bounds_max},
        .air_drag = header->air_drag,
        .bounce_threshold = header->bounce_threshold,
        .rate = header->rate,
        .substeps = (int)(header->substeps & INT32_MAX),
        .iterations = (int)(header->iterations & INT32_MAX),
        .sleep = header->sleep != 0};
    ORR_TRY(orr_world_configure(world, &settings));
    ORR_TRY(orr_world_set_progress(world, header->progress));
    REQUIRE(header->run_start >= 0.0 && header->run_start <= header->progress.time && is_timer(header->calm));
    REQUIRE(header->run_dt >= 0.0 && header->run_dt <= ORR_DT_MAX && header->run_ticks <= ORR_COUNT_MAX);
    orr_tally *tally = &world->tally;
    tally->run_start = header->run_start;
    tally->run_dt = header->run_dt;
    tally->run_ticks = header->run_ticks;
    tally->calm = header->calm;
    tally->unsettled = header->unsettled != 0;
    return ORR_OK;
}

/// Builds the outline from points that are copied out first, since the bytes may be unaligned.
static orr_status get_outline(orr_stream *stream, orr_world *world, uint32_t slot) {
    orr_body_def def = orr_def_from(world->traits[slot]);
    const size_t bytes = def.point_count * sizeof *def.points;
    REQUIRE(def.point_count <= ORR_CHAIN_MAX && stream->used + bytes <= stream->size);
    MAKE_ROOM(ORR_FITS(world, world->order, def.point_count));
    if (bytes > 0) orr_pass(stream, world->order.at, bytes);
    def.points = (const orr_vec2 *)world->order.at;
    REQUIRE(!orr_outline_fault(&def));
    MAKE_ROOM(orr_fits_outline(world, &def));
    world->outline[slot] = orr_take_outline(world, &def);

    REQUIRE(def.point_count == world->outline[slot]->point_count);
    return ORR_OK;
}

static orr_status get_traits(orr_stream *stream, orr_world *world, orr_body_def *clean) {
    orr_traits traits = {0};
    ORR_PASS(stream, traits);
    const orr_body_def def = orr_def_from(traits);
    REQUIRE(def.mass > 0.0f);
    return orr_check_body(world, &def, clean);
}

static orr_status get_bodies(orr_stream *stream, orr_world *world, uint32_t count) {
    orr_body_def def = {0};
    for (uint32_t slot = 1; slot <= count; slot++) {
        body_record record = {0};
        ORR_PASS(stream, record);
        REQUIRE(record.id > world->id[slot - 1] && record.id <= world->tally.progress.last_body);
        REQUIRE((record.flags & RECORD_NEW_TRAITS) || (slot > 1 && def.point_count == 0));
        if (record.flags & RECORD_NEW_TRAITS) ORR_TRY(get_traits(stream, world, &def));
        def.pos = record.pos;
        def.vel = record.motion.vel;
        def.spin = record.motion.spin;
        def.angle = record.motion.angle;
        ORR_TRY(orr_check_motion(world, &def));
        const bool asleep = record.flags & RECORD_ASLEEP;
        const bool still = vec_is_zero(def.vel) && def.spin == 0.0f;
        REQUIRE(is_timer(record.rest.still) && is_timer(record.rest.gaining) && record.rest.next <= count);
        REQUIRE(asleep ? def.type == ORR_DYNAMIC && still : def.type != ORR_STATIC || still);

        orr_append_slot(world, record.id);
        world->tally.bodies++;
        world->traits[slot] = orr_traits_of(&def);
        if (def.point_count > 0 || orr_outline_bytes(&def) > 0) ORR_TRY(get_outline(stream, world, slot));
        world->flags[slot] = (asleep ? ORR_BODY_ASLEEP : 0) | (record.flags & RECORD_HEAPED ? BODY_HEAPED : 0);
        world->pos[slot] = record.pos;
        world->motion[slot] = record.motion;
        world->rest[slot] = record.rest;
        orr_refresh_body(world, slot);
        world->tally.awake += orr_is_awake(world, slot);
        world->tally.asleep += asleep;
    }
    return ORR_OK;
}

/// Each sleeper must be the next of exactly one sleeper, or the islands are not rings.
static orr_status check_islands(orr_world *world) {
    memset(world->scratch, 0, world->slot_count * sizeof *world->scratch);
    for (uint32_t slot = 1; slot < world->slot_count; slot++) {
        const uint32_t next = world->rest[slot].next;
        if (orr_is_asleep(world, slot)) REQUIRE(orr_is_asleep(world, next) && world->scratch[next]++ == 0);
    }
    return ORR_OK;
}

static orr_status get_links(orr_stream *stream, orr_world *world, uint32_t count) {
    for (orr_link_id last = 0; world->links.count < count; world->tally.links++) {
        link_record traits = {0};
        ORR_PASS(stream, traits);
        REQUIRE(traits.id > last && traits.id <= world->tally.progress.last_link && traits.length != ORR_UNSET);
        REQUIRE(traits.a > 0 && traits.a < world->slot_count && traits.b < world->slot_count);
        REQUIRE(is_amount(traits.force) && vec_length(traits.heading) <= 1.001f);
        orr_link_def def = {.a = world->id[traits.a], .b = world->id[traits.b]};
        ORR_LINK_TRAITS(ORR_SET_TRAIT)
        orr_link link = {
            .id = traits.id, .a = traits.a, .b = traits.b, .heading = traits.heading, .force = traits.force};
        ORR_TRY(orr_check_link(world, &def, &link.def));
        for (int row = 0; row < ORR_JOINT_ROWS; row++) REQUIRE(is_amount(link.loads[row] = traits.loads[row]));
        world->links.at[world->links.count++] = link;
        world->flags[link.a] |= BODY_LINKED;
        world->flags[link.b] |= BODY_LINKED;
        last = link.id;
    }
    return ORR_OK;
}

static orr_status get_grabs(orr_stream *stream, orr_world *world, uint32_t count) {
    MAKE_ROOM(ORR_FITS(world, world->grabs, count));
    for (orr_grab_id last = 0; world->grabs.count < count; world->tally.grabs++) {
        grab_record record = {0};
        ORR_PASS(stream, record);
        REQUIRE(record.id > last && record.id <= world->tally.progress.last_grab);
        REQUIRE(record.body < world->slot_count && orr_is_dynamic(world, record.body));
        const orr_grab_def def = {world->id[record.body], record.local, record.to, record.frequency, record.max_force};
        ORR_TRY(orr_check_grab(world, &def));
        world->grabs.at[world->grabs.count++] = (orr_grab){.id = record.id, .def = def, .slot = record.body};
        last = record.id;
    }
    return ORR_OK;
}

static orr_status get_contacts(orr_stream *stream, orr_world *world, uint32_t count) {
    orr_contacts *live = &world->live;
    MAKE_ROOM(ORR_FITS(world, *live, count));
    for (uint32_t i = 0; i < count; i++) {
        contact_record record = {0};
        ORR_PASS(stream, record);
        const orr_contact contact = {.pair = orr_pair_key(record.a, record.b),
                                     record.feature,
                                     .push = record.push,
                                     .drag = record.drag,
                                     .roll = record.roll,
                                     .sag = record.sag};
        REQUIRE(record.a < record.b && record.b < world->slot_count);
        REQUIRE(i == 0 || orr_contact_before(&live->at[i - 1], &contact));
        REQUIRE(record.push >= 0.0f && record.sag >= 0.0f && quad_is_finite(contact.memory));
        live->at[live->count++] = contact;
    }
    return ORR_OK;
}

static orr_status get_overlaps(orr_stream *stream, orr_world *world, uint32_t count) {
    MAKE_ROOM(ORR_FITS(world, world->overlaps, count));
    for (uint64_t last = 0; world->overlaps.count < count;) {
        uint64_t key = 0;
        ORR_PASS(stream, key);
        REQUIRE(key > last && key >> 32 > 0 && key >> 32 < world->slot_count);
        REQUIRE((uint32_t)key > 0 && (uint32_t)key < world->slot_count);
        world->overlaps.at[world->overlaps.count++] = last = key;
    }
    return ORR_OK;
}

static orr_status get_state(orr_stream *stream, orr_world *world) {
    header_record header = {0};
    ORR_PASS(stream, header);
    // The counts decide what is allocated, so they must be no more than the bytes could hold.
    const uint64_t least = header.bodies * (uint64_t)sizeof(body_record) +
                           header.links * (uint64_t)sizeof(link_record) + header.grabs * (uint64_t)sizeof(grab_record) +
                           header.contacts * (uint64_t)sizeof(contact_record) +
                           header.overlaps * (uint64_t)sizeof(uint64_t);
    REQUIRE(header.magic == ORR_STATE_MAGIC && header.physics == ORR_PHYSICS && least <= stream->size);
    ORR_TRY(get_header(world, &header));
    ORR_TRY(orr_world_reserve(world, (orr_capacity){.bodies = header.bodies, .links = header.links}));
    ORR_TRY(get_bodies(stream, world, header.bodies));
    ORR_TRY(check_islands(world));
    ORR_TRY(get_links(stream, world, header.links));
    ORR_TRY(get_grabs(stream, world, header.grabs));
    ORR_TRY(get_contacts(stream, world, header.contacts));
    ORR_TRY(get_overlaps(stream, world, header.overlaps));
    return stream->used == stream->size ? ORR_OK : ORR_BAD_STATE;
}

orr_status orr_world_restore(const orr_world_def *def, const void *buffer, size_t size, orr_world **world_out) {
    if (!def || !buffer || !world_out) return ORR_BAD_VALUE;
    orr_world_def blank = *def;
    blank.settings = orr_world_def_default().settings;
    orr_world *world;
    ORR_TRY(orr_world_create(&blank, &world));
    const orr_status status =
        get_state(&(orr_stream){.mode = STREAM_READ, .bytes = (void *)buffer, .size = size}, world);
    if (status == ORR_OK) {
        *world_out = world;
        return ORR_OK;
    }
    orr_world_destroy(world);
    return status == ORR_NO_MEMORY ? status : ORR_BAD_STATE;
}
