// Reads a saved scene, in one of two ways. If the engine takes the solver's section, the readable part is only
// compared with the result. If it does not, or they differ anywhere, the world is rebuilt from the readable part, and
// inherits from the section what still holds.
#include "scene/scene.h"
#include "scene/scene_defaults.h"
#include "scene/scene_players.h"
#include "scene/scene_rules.h"
#include "scene/scene_solver.h"
#include "simulation/simulation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define HALF_TURN 3.1416 // This is rounded up.

typedef struct scene_spec {
    orr_progress progress;
    const cJSON *settings, *lists[ENTITY_KINDS], *players, *rules, *solver;
    const cJSON *checked; ///< It stands for the fields that proto_check_format reads.
} scene_spec;

static const sim_field scene_fields[] = {
    {"format", offsetof(scene_spec, checked), .type = FIELD_ANY},
    {"version", offsetof(scene_spec, checked), .type = FIELD_ANY},
    {"tick", offsetof(scene_spec, progress.tick), .type = FIELD_COUNT},
    {"time", offsetof(scene_spec, progress.time), FIELD_DOUBLE, .max = 1e18, .unit = "s"},
    {GROUP(proto_last_id_fields, offsetof(scene_spec, progress))},
    {MEMBER(scene_spec, settings), .type = FIELD_ANY},
    {"bodies", offsetof(scene_spec, lists[BODY]), .type = FIELD_LIST},
    {"links", offsetof(scene_spec, lists[LINK]), .type = FIELD_LIST},
    {"grabs", offsetof(scene_spec, lists[GRAB]), .type = FIELD_LIST},
    {MEMBER(scene_spec, players), .type = FIELD_LIST},
    {MEMBER(scene_spec, rules), .type = FIELD_ANY},
    {MEMBER(scene_spec, solver), .type = FIELD_ANY},
    {0},
};

typedef struct loader {
    sim_world *world;
    proto_reader reader;
    sim_error *error;
    scene_spec scene;
    orr_settings physics;
    sim_rules_settings rules_settings;
    ownership owners;
    bool comparing;   ///< Whether the engine is the solver section's. A failure then needs no error.
    uint64_t last_id; ///< The id of the latest entry in the list that is being read.
} loader;

static orr_world *engine_of(const loader *self) {
    return self->world->state.engine;
}

// ---- One entry

// Decides which id an entry has, and begins the transaction in which it is added or given its metadata.
static bool begin_entry(loader *self, sim_entity_kind kind, uint64_t *id) {
    if (*id == 0) *id = self->last_id + 1;
    if (*id <= self->last_id) {
        return FAIL(self->error, BAD_VALUE, "id",
                    "id %" PRIu64 " comes after %" PRIu64 "; list %s in rising order of id, or leave the id out", *id,
                    self->last_id, sim_entity_plurals[kind]);
    }
    self->last_id = *id;
    orr_progress progress = orr_world_progress(engine_of(self));
    *sim_last_id_of(&progress, kind) = *id - 1;
    const bool ready =
        self->comparing
            ? sim_has(self->world, kind, *id)
            : sim_engine_agreed(self->world, orr_world_set_progress(engine_of(self), progress), self->error);
    return ready && sim_begin(self->world, &(sim_origin){0}, self->error);
}

static bool end_entry(loader *self, bool ok, sim_entity_kind kind, sim_metadata given) {
    if (self->owners == WITHOUT_OWNERS) given.owner = 0;
    return sim_end(self->world, ok && sim_set_metadata(self->world, kind, self->last_id, &given, self->error),
                   self->error);
}

static bool resolve(const loader *self, const sim_field *fields, sim_values values) {
    return sim_resolve_references(self->world, (sim_actor){0}, fields, values, self->error);
}

static bool apply(const loader *self, const sim_edit_type *type, sim_values values) {
    return sim_apply(self->world, &(sim_edit){type, values, {NOWHERE, NOWHERE}}, self->error);
}

static bool body_is_same(const loader *self, sim_values values) {
    const sim_body_spec *spec = values.data;
    sim_body_spec held = sim_body_spec_of(self->world, spec->id);
    proto_scene_body_from_engine(&held.def);
    held.metadata = spec->metadata;
    held.ground = spec->ground;
    return sim_fields_suit(sim_body_edit_fields, values, spec->def.shape, sim_shape_names, self->error) &&
           (spec->def.shape == ORR_COMPOUND || !GIVEN(values, spec->def.density)) &&
           sim_fields_same(proto_saved_body_fields, spec, &held, spec->def.shape);
}

static bool read_body(loader *self, const cJSON *entry) {
    sim_body_spec spec = proto_scene_default_body;
    const sim_values values = {&spec, (uint8_t[sizeof spec]){0}};
    if (!proto_fields_read(&self->reader, proto_saved_body_fields, entry, "a body", values)) return false;
    if (!begin_entry(self, BODY, &spec.id)) return false;
    proto_scene_body_to_engine(&spec.def, GIVEN(values, spec.def.mass));
    spec.temporary = false;
    GIVE(values, spec.def.angle, spec.def.angle); // A character that lies at the angle 0 must not stand up.
    const bool ok = self->comparing ? body_is_same(self, values) : apply(self, &sim_add, values);
    spec.metadata.massless |= sim_metadata_of(&self->world->state.metadata, BODY, spec.id).massless;
    return end_entry(self, ok, BODY, spec.metadata);
}

// Of its travel, a hinge takes only the whole turns. With none given, its limits decide them.
static bool turns_are_same(sim_values values, const orr_link_def *held) {
    const orr_link_def *def = &((const sim_link_spec *)values.data)->def;
    return held->kind != ORR_HINGE || (held->limited && !GIVEN(values, def->travel)) ||
           fabs(def->travel - held->travel) <= HALF_TURN;
}

static bool link_is_same(const loader *self, sim_values values) {
    const sim_link_spec *given = values.data;
    if (!resolve(self, sim_link_fields, values)) return false;
    const sim_link_spec held = sim_link_spec_of(self->world, given->id);
    sim_link_spec spec = *given;
    spec.metadata = held.metadata;
    spec.def.travel = held.def.travel;
    spec.travel_speed = held.travel_speed;
    return sim_derive_link(&spec.def, values, self->error) && !GIVEN(values, given->at) &&
           turns_are_same(values, &held.def) && sim_links_same(sim_link_entry_fields, &spec, &held);
}

static bool read_link(loader *self, const cJSON *entry) {
    sim_link_spec spec = proto_scene_default_link;
    const sim_values values = {&spec, (uint8_t[sizeof spec]){0}};
    if (!proto_fields_read(&self->reader, sim_link_entry_fields, entry, "a link", values)) return false;
    if (!begin_entry(self, LINK, &spec.id)) return false;
    return end_entry(self, self->comparing ? link_is_same(self, values) : apply(self, &sim_link, values), LINK,
                     spec.metadata);
}

static bool grab_is_same(const loader *self, const sim_grab_spec *spec) {
    sim_grab_spec held = sim_grab_spec_of(self->world, spec->id);
    held.client = spec->client;
    return sim_fields_same(sim_grab_fields, spec, &held, 0);
}

static bool rebuild_grab(loader *self, sim_grab_spec *spec) {
    spec->def.body = spec->body.id;
    orr_status status;
    ORR_WITH_ROOM(status, engine_of(self), orr_grab_add(engine_of(self), &spec->def, &spec->id));
    return sim_engine_edited(self->world, status, self->error);
}

static bool read_grab(loader *self, const cJSON *entry) {
    sim_grab_spec spec = proto_scene_default_grab;
    const sim_values values = {&spec, (uint8_t[sizeof spec]){0}};
    if (!proto_fields_read(&self->reader, sim_grab_fields, entry, "a grab", values) ||
        !resolve(self, sim_grab_fields, values) || !begin_entry(self, GRAB, &spec.id)) {
        return false;
    }
    const bool ok = self->comparing ? grab_is_same(self, &spec) : rebuild_grab(self, &spec);
    return end_entry(self, ok, GRAB, (sim_metadata){.owner = spec.client});
}

// ---- The whole

static size_t count_of(const loader *self, sim_entity_kind kind) {
    return (size_t)cJSON_GetArraySize(self->scene.lists[kind]);
}

static bool read_list(loader *self, sim_entity_kind kind) {
    static bool (*const readers[ENTITY_KINDS])(loader *, const cJSON *) = {read_body, read_link, read_grab};
    const cJSON *list = self->scene.lists[kind];
    size_t index = 0;
    self->last_id = 0;
    for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next, index++) {
        const bool ok = readers[kind](self, entry);
        proto_reader_free(&self->reader);

        if (ok) continue;
        if (!self->comparing) sim_error_place(self->error, sim_entity_plurals[kind], index);
        return false;
    }
    uint64_t *counter = sim_last_id_of(&self->scene.progress, kind);
    if (*counter < self->last_id) *counter = self->last_id;
    return true;
}

static bool read_lists(loader *self) {
    return read_list(self, BODY) && read_list(self, LINK) && read_list(self, GRAB);
}

static bool rebuild(loader *self) {
    orr_world *engine = engine_of(self);
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_world_configure(engine, &self->physics));
    return sim_engine_agreed(self->world, status, self->error) && read_lists(self) &&
           sim_engine_agreed(self->world, orr_world_set_progress(engine, self->scene.progress), self->error);
}

static bool outline_is_same(const loader *self) {
    const orr_settings physics = orr_world_settings(engine_of(self));
    const orr_counts counts = orr_world_counts(engine_of(self));
    const orr_progress held = orr_world_progress(engine_of(self));
    const orr_progress *given = &self->scene.progress;
    return counts.bodies == count_of(self, BODY) && counts.links == count_of(self, LINK) &&
           counts.grabs == count_of(self, GRAB) && held.tick == given->tick && held.time == given->time &&
           sim_fields_same(proto_last_id_fields, &held, given, 0) &&
           sim_fields_same(sim_physics_fields, &physics, &self->physics, 0);
}

// Takes the solver section's engine, if the readable part says the same.
static bool adopt(loader *self, orr_world *saved) {
    sim_world *world = self->world;
    sim_state empty = world->state;
    world->state = (sim_state){.engine = saved};
    self->comparing = true;
    const bool same = outline_is_same(self) && read_lists(self);
    self->comparing = false;
    if (same) {
        sim_state_free(&empty, world->config->memory);
    } else {
        sim_metadata_free(&world->state.metadata, world->config->memory);
        world->state = empty;
    }
    return same;
}

// Taking `asleep` from a body is an edit too, and the engine cannot see it.
static bool wake_as_listed(loader *self) {
    orr_world *engine = engine_of(self);
    const cJSON *list = self->scene.lists[BODY];
    orr_status status = ORR_OK;
    orr_body_id id = 0;
    for (const cJSON *entry = list ? list->child : NULL; entry && status == ORR_OK; entry = entry->next) {
        const double given = cJSON_GetNumberValue(proto_json_given(entry, "id"));
        id = given > 0 ? (orr_body_id)given : id + 1;
        const sim_body_spec held = sim_body_spec_of(self->world, id);
        if (!held.asleep || cJSON_IsTrue(proto_json_given(entry, "asleep"))) continue;
        ORR_WITH_ROOM(status, engine, orr_body_set(engine, id, &held.def));
    }
    return sim_engine_agreed(self->world, status, self->error);
}

// A hinge that was given other turns is another link, and must not inherit the old ones.
static orr_status drop_recounted_hinges(const loader *self, orr_world *saved) {
    orr_status status = ORR_OK;
    for (orr_link_id id = 0; status == ORR_OK && (id = orr_link_next(engine_of(self), id)) != 0;) {
        const orr_link_def def = sim_link_spec_of(self->world, id).def;
        double before = 0;
        if (def.kind != ORR_HINGE || orr_link_travel(saved, id, &before, NULL) != ORR_OK) continue;
        if (fabs(def.travel - before) > HALF_TURN) ORR_WITH_ROOM(status, saved, orr_link_remove(saved, id));
    }
    return status;
}

static bool inherit(loader *self, orr_world *saved) {
    orr_status status = drop_recounted_hinges(self, saved);
    if (status == ORR_OK) ORR_WITH_ROOM(status, engine_of(self), orr_world_inherit(engine_of(self), saved));
    return sim_engine_agreed(self->world, status, self->error) && wake_as_listed(self);
}

// Running out of memory is a failure here too, so that it never quietly changes how a scene goes on.
static bool fill(loader *self) {
    sim_world *world = self->world;
    const orr_world_def def = sim_engine_def(world);
    solver_section section;
    if (!proto_scene_solver_read(self->scene.solver, &def, &section)) return FAIL_FOR_MEMORY(self->error);
    world->inexact = section.inexact;
    if (!section.engine) return rebuild(self);

    self->error->code = BAD_VALUE;
    if (adopt(self, section.engine)) return true;
    world->inexact = "the scene was edited after it was saved";
    const bool ok = self->error->code != LIMIT && rebuild(self) && inherit(self, section.engine);
    orr_world_destroy(section.engine);
    return ok;
}

static bool read_settings(loader *self) {
    sim_options *options = &self->world->options;
    sim_settings settings = {proto_scene_default_settings, *options, proto_scene_default_rules_settings};
    const sim_values values = {&settings, (uint8_t[sizeof settings]){0}};
    const cJSON *given = self->scene.settings;
    if (given && !proto_fields_read(&self->reader, sim_creation_fields, given, "settings", values)) return false;
    self->physics = settings.physics;
    self->rules_settings = settings.rules;
    options->paused = settings.options.paused;
    options->history = settings.options.history;
    options->grace = settings.options.grace;
    options->prediction = settings.options.prediction;
    sim_capacity *wanted = &settings.options.capacity;
    if (options->capacity.fixed || !wanted->fixed) return true;
    // Where the scene was saved, the limits may have been higher.
    if (wanted->bodies > options->capacity.bodies) wanted->bodies = options->capacity.bodies;
    if (wanted->links > options->capacity.links) wanted->links = options->capacity.links;
    return sim_fix_capacity(self->world, sim_values_of(values, wanted), self->error);
}

static bool check_capacity(const loader *self) {
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        if (!sim_check_capacity(self->world, kind, count_of(self, kind), self->error)) return false;
    }
    return true;
}

bool proto_scene_read(sim_world *world, const cJSON *scene, ownership owners, sim_error *error) {
    loader self = {.world = world, .reader.error = error, .error = error, .owners = owners};
    const bool ok =
        proto_check_format(scene, SCENE_FORMAT, SCENE_VERSION, error) &&
        proto_fields_read(&self.reader, scene_fields, scene, "a scene", (sim_values){.data = &self.scene}) &&
        read_settings(&self) && check_capacity(&self) && fill(&self) &&
        proto_scene_players_read(world, self.scene.players, error) &&
        proto_scene_rules_read(world, self.rules_settings, self.scene.rules, error);
    proto_reader_free(&self.reader);
    return ok;
}
