#include <string.h>

#include "geometry/walls.h"
#include "save/from_records.h"
#include "world/body.h"
#include "world/input_checks.h"

#define ENSURE_CAPACITY(fits)                                                                                          \
    do {                                                                                                               \
        if (!(fits)) ORR_TRY(orr_world_grow(world));                                                                   \
    } while (0)

/// A heading has a length of 1, but one of a span so short that its square is denormal is rounded far worse.
#define HEADING_MAX 2.0f

static bool is_timer(float seconds) {
    return seconds >= 0.0f && seconds <= ORR_TIME_TO_SLEEP;
}

static bool is_force(float value) {
    return fabsf(value) <= ORR_LINK_FORCE_MAX;
}

static bool is_body(const orr_world *world, uint32_t rank) {
    return rank > 0 && rank < world->state.slot_count;
}

orr_status orr_take_world(orr_world *world, const world_record *record, orr_record_counts counts) {
    const orr_settings settings = {
        .gravity = record->gravity,
        .bounds = {record->bounded != 0, (uint8_t)record->open, record->bounds_min, record->bounds_max},
        .air_drag = record->air_drag,
        .bounce_threshold = record->bounce_threshold,
        .rate = record->rate,
        .substeps = (int)(record->substeps & INT32_MAX),
        .iterations = (int)(record->iterations & INT32_MAX),
        .sleep = record->sleep != 0};
    const orr_progress progress = {record->tick, record->time, record->last_body, record->last_link, record->last_grab};
    ORR_TRY(orr_world_configure(world, &settings));
    ORR_TRY(orr_world_set_progress(world, progress));
    REQUIRE(record->run_start >= 0.0 && record->run_start <= record->time && is_timer(record->time_since_wake));
    REQUIRE(record->run_dt >= 0.0 && record->run_dt <= ORR_DT_MAX && record->run_ticks <= ORR_COUNT_MAX);
    orr_state *state = &world->state;
    state->timing.run_start = record->run_start;
    state->timing.run_dt = record->run_dt;
    state->timing.run_ticks = record->run_ticks;
    state->timing.time_since_wake = record->time_since_wake;
    state->timing.needs_step = record->needs_step != 0;

    ORR_TRY(orr_world_reserve(world, (orr_capacity){.bodies = counts.bodies, .links = counts.links}));
    ENSURE_CAPACITY(ORR_FITS(&world->memory, world->state.grabs, counts.grabs) &
                    ORR_FITS(&world->memory, world->state.contacts, counts.contacts) &
                    ORR_FITS(&world->memory, world->state.overlaps, counts.overlaps));
    return ORR_OK;
}

/// An unset value is written out if it stood for something else than it does today.
static float keep_meaning(float value, float then, float today) {
    return value == ORR_UNSET && then != today ? then : value;
}

static orr_body_def def_of(const properties_record *record, material_record unset) {
    orr_body_def def = orr_body_def_default();
    RECORDED_BODY_PROPERTIES(RECORD_TO_DEF)
    if (def.type != ORR_DYNAMIC) return def;
    def.friction = keep_meaning(def.friction, unset.friction, ORR_FRICTION_DEFAULT);
    def.rolling_resistance =
        keep_meaning(def.rolling_resistance, unset.rolling_resistance, ORR_ROLLING_RESISTANCE_DEFAULT);
    return def;
}

orr_status orr_take_properties(orr_world *world, orr_stream *stream, material_record unset, orr_body_def *def) {
    properties_record record = {0};
    ORR_TRANSFER(stream, record);
    const orr_body_def given = def_of(&record, unset);
    REQUIRE(given.mass > 0.0f);
    ORR_TRY(orr_check_body(world, &given, def));

    // The points are copied out, since the bytes may be unaligned.
    REQUIRE(def->point_count <= ORR_CHAIN_MAX && def->point_count * sizeof *def->points <= orr_bytes_left(stream));
    ENSURE_CAPACITY(ORR_FITS(&world->memory, world->scratch.keys, def->point_count));
    if (def->point_count > 0) orr_transfer(stream, world->scratch.keys.at, def->point_count * sizeof *def->points);
    def->points = (const orr_vec2 *)world->scratch.keys.at;
    REQUIRE(!orr_geometry_error(def));
    return ORR_OK;
}

orr_status orr_take_body(orr_world *world, orr_body_def *def, const body_record *record, const sleep_record *sleep) {
    REQUIRE(record->id > world->state.id[world->state.slot_count - 1] && record->id <= world->state.progress.last_body);
    def->pos = record->pos;
    def->vel = record->vel;
    def->spin = record->spin;
    def->angle = record->angle;
    ORR_TRY(orr_check_motion(world, def));
    const bool asleep = sleep->next != 0;
    const bool stationary = vec_is_zero(def->vel) && def->spin == 0.0f;
    REQUIRE(is_timer(sleep->sleep_time) && is_timer(sleep->speedup_time));
    REQUIRE(asleep ? def->type == ORR_DYNAMIC && stationary : def->type != ORR_STATIC || stationary);

    ENSURE_CAPACITY(orr_fits_geometry(world, def));
    const uint32_t slot = orr_append_slot(world, record->id);
    world->state.counts.bodies++;
    world->state.props[slot] = orr_props_from_def(def);
    world->state.geometry[slot] = orr_new_geometry(world, def);
    REQUIRE(def->point_count == world->state.geometry[slot]->point_count);
    world->state.flags[slot] = asleep ? ORR_BODY_ASLEEP : 0;
    world->state.pos[slot] = def->pos;
    world->state.motion[slot] = (orr_motion){def->vel, def->spin, def->angle};
    world->state.sleep[slot] = (orr_sleep_state){sleep->sleep_time, sleep->speedup_time, sleep->next};
    orr_update_derived(world, slot);
    world->state.counts.awake += orr_is_awake(world, slot);
    world->state.counts.asleep += asleep;
    return ORR_OK;
}

// Each sleeper must be the next of exactly one sleeper, or the islands are not rings.
orr_status orr_check_islands(orr_world *world) {
    memset(world->scratch.ints, 0, world->state.slot_count * sizeof *world->scratch.ints);
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        const uint32_t next = world->state.sleep[slot].next;
        if (next != 0) REQUIRE(is_body(world, next) && orr_is_asleep(world, next) && world->scratch.ints[next]++ == 0);
    }
    return ORR_OK;
}

orr_status orr_take_link(orr_world *world, const link_record *record, const loads_record *loads) {
    const orr_link_id last = world->state.links.count > 0 ? world->state.links.at[world->state.links.count - 1].id : 0;
    REQUIRE(record->id > last && record->id <= world->state.progress.last_link && record->length != ORR_UNSET);
    REQUIRE(is_body(world, record->a) && record->b < world->state.slot_count);
    REQUIRE(is_force(record->force) && vec_length(record->heading) <= HEADING_MAX);
    orr_link_def def = orr_link_def_default();
    def.a = world->state.id[record->a];
    def.b = world->state.id[record->b];
    RECORDED_LINK_PROPERTIES(RECORD_TO_DEF)
    orr_link link = {
        .id = record->id, .a = record->a, .b = record->b, .heading = record->heading, .force = record->force};
    ORR_TRY(orr_check_link(world, &def, &link.def));
    for (int row = 0; row < ORR_JOINT_ROWS; row++) REQUIRE(is_force(link.loads[row] = loads->rows[row]));
    world->state.links.at[world->state.links.count++] = link;
    world->state.counts.links++;
    world->state.flags[link.a] |= BODY_LINKED;
    world->state.flags[link.b] |= BODY_LINKED;
    return ORR_OK;
}

orr_status orr_take_grab(orr_world *world, const grab_record *record) {
    const orr_grab_id last = world->state.grabs.count > 0 ? world->state.grabs.at[world->state.grabs.count - 1].id : 0;
    REQUIRE(record->id > last && record->id <= world->state.progress.last_grab);
    REQUIRE(is_body(world, record->body) && orr_is_dynamic(world, record->body));
    const orr_grab_def def = {world->state.id[record->body], record->local, record->to, record->frequency,
                              record->max_force};
    ORR_TRY(orr_check_grab(world, &def));
    world->state.grabs.at[world->state.grabs.count++] = (orr_grab){.id = record->id, .def = def, .slot = record->body};
    world->state.counts.grabs++;
    return ORR_OK;
}

orr_status orr_take_overlap(orr_world *world, const overlap_record *record) {
    orr_keys *overlaps = &world->state.overlaps;
    const uint64_t key = orr_pair_key(record->sensor, record->body);
    REQUIRE(is_body(world, record->sensor) && is_body(world, record->body));
    REQUIRE(overlaps->count == 0 || key > overlaps->at[overlaps->count - 1]);
    overlaps->at[overlaps->count++] = key;
    return ORR_OK;
}

orr_status orr_take_touch(orr_world *world, touch_record touch, const contact_record *impulses) {
    REQUIRE(touch.a >= -ORR_WALL_COUNT && touch.a != 0 && is_body(world, touch.b) && touch.a < (int32_t)touch.b);
    orr_contacts *cached_contacts = &world->state.contacts;
    const uint32_t wall = touch.a < 0 ? (uint32_t)(-1 - touch.a) : 0;
    orr_contact contact = {.pair = orr_pair_key(touch.a < 0 ? 0 : (uint32_t)touch.a, touch.b)};
    if (impulses) {
        contact.feature = impulses->feature;
        contact.impulses = (orr_quad){impulses->normal_impulse, impulses->tangent_impulse, impulses->rolling_impulse,
                                      impulses->compensation};
        REQUIRE(contact.normal_impulse >= 0.0f && contact.compensation >= 0.0f && quad_is_finite(contact.impulses));
    } else if (cached_contacts->count > 0 && cached_contacts->at[cached_contacts->count - 1].pair == contact.pair) {
        cached_contacts->at[cached_contacts->count - 1].feature |= 1u << wall;
        return ORR_OK;
    } else {
        contact.feature = 1u << wall; // Until orr_find_features, this is the set of walls that it touches.
    }
    REQUIRE(cached_contacts->count == 0 ||
            orr_contact_before(&cached_contacts->at[cached_contacts->count - 1], &contact));
    cached_contacts->at[cached_contacts->count++] = contact;
    return ORR_OK;
}
