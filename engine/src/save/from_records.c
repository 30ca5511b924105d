// Decodes records for both sinks.
#include "save/from_records.h"
#include "save/shape_records.h"
#include "world/input_checks.h"

/// Replaces ORR_UNSET by the value that it stood for when it was saved, if it stands for another today.
static float keep_meaning(float value, float then, float today) {
    return value == ORR_UNSET && then != today ? then : value;
}

static void keep_material(float *friction, float *rolling_resistance, material_record unset) {
    *friction = keep_meaning(*friction, unset.friction, ORR_FRICTION_DEFAULT);
    *rolling_resistance = keep_meaning(*rolling_resistance, unset.rolling_resistance, ORR_ROLLING_RESISTANCE_DEFAULT);
}

static orr_body_def def_of(const properties_record *record) {
    orr_body_def def = orr_body_def_default();
    RECORDED_BODY_PROPERTIES(RECORD_TO_DEF)
    return def;
}

orr_status orr_read_properties(orr_restorer *self, orr_stream *stream, orr_stream *shapes, material_record unset) {
    self->run_has_geometry = false;
    properties_record record = {0};
    ORR_READ(stream, record);
    orr_body_def given = def_of(&record);
    ORR_TRY(orr_read_shapes(self->world, stream, shapes, &given));
    if (given.type == ORR_DYNAMIC) {
        keep_material(&given.friction, &given.rolling_resistance, unset);
        orr_shape_def *entries = (orr_shape_def *)given.shapes;
        for (uint32_t i = 0; i < given.shape_count; i++)
            keep_material(&entries[i].friction, &entries[i].rolling_resistance, unset);
    }
    REQUIRE(given.mass > 0.0f && orr_check_body(self->world, &given, &self->def) == ORR_OK);
    return ORR_OK;
}

const orr_geometry *orr_find_old_geometry(orr_restorer *self, orr_body_id id) {
    orr_old_bodies *old = &self->old;
    while (old->next < old->count && old->id[old->next] < id) old->next++;
    return old->next < old->count && old->id[old->next] == id ? old->geometry[old->next] : &orr_point_geometry;
}

orr_character orr_character_from_record(const character_record *record) {
    orr_character def;
    RECORDED_CHARACTER_PROPERTIES(RECORD_TO_DEF)
    return def;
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

orr_link_def orr_link_def_from_record(const orr_link_records *records, orr_body_id a, orr_body_id b) {
    orr_link_def def = orr_link_def_default();
    def.a = a;
    def.b = b;
    {
        const link_record *record = &records->link;
        RECORDED_LINK_PROPERTIES(RECORD_TO_DEF)
    }
    if (records->joint.id != 0) {
        const joint_record *record = &records->joint;
        RECORDED_JOINT_PROPERTIES(RECORD_TO_DEF)
    }
    return def;
}
