// Decodes records for both sinks.
#include "save/from_records.h"
#include "world/input_checks.h"

/// Replaces ORR_UNSET by the value that it stood for when it was saved, if it stands for another today.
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

orr_status orr_read_properties(orr_restorer *self, orr_stream *stream, material_record unset) {
    orr_world *world = self->world;
    orr_body_def *def = &self->def;
    self->run_has_geometry = false;
    properties_record record = {0};
    ORR_READ(stream, record);
    const orr_body_def given = def_of(&record, unset);
    REQUIRE(given.mass > 0.0f && orr_check_body(world, &given, def) == ORR_OK);

    // The points are copied out, since the bytes may be unaligned.
    REQUIRE(def->point_count <= ORR_CHAIN_MAX && def->point_count * sizeof *def->points <= orr_bytes_left(stream));
    if (!ORR_FITS_SO_FAR(&world->memory, world->scratch.keys, def->point_count)) return ORR_NEEDS_ROOM;
    if (def->point_count > 0) orr_read(stream, world->scratch.keys.at, def->point_count * sizeof *def->points);
    def->points = (const orr_vec2 *)world->scratch.keys.at;
    return ORR_OK;
}

const orr_geometry *orr_find_old_geometry(orr_restorer *self, orr_body_id id) {
    orr_old_bodies *old = &self->old;
    while (old->next < old->count && old->id[old->next] < id) old->next++;
    return old->next < old->count && old->id[old->next] == id ? old->geometry[old->next] : &orr_point_geometry;
}

orr_settings orr_settings_from_record(const world_record *record) {
    return (orr_settings){
        .gravity = record->gravity,
        .bounds = {record->bounded != 0, (uint8_t)record->open, record->bounds_min, record->bounds_max},
        .air_drag = record->air_drag,
        .bounce_threshold = record->bounce_threshold,
        .rate = record->rate,
        .substeps = (int)(record->substeps & INT32_MAX),
        .iterations = (int)(record->iterations & INT32_MAX),
        .sleep = record->sleep != 0};
}

orr_link_def orr_link_def_from_record(const link_record *record, orr_body_id a, orr_body_id b) {
    orr_link_def def = orr_link_def_default();
    def.a = a;
    def.b = b;
    RECORDED_LINK_PROPERTIES(RECORD_TO_DEF)
    return def;
}
