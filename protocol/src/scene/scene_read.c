// Reads a saved scene, in one of two ways. If the engine takes the solver's section, the readable part is only
// compared with the result. If it does not, or they differ anywhere, the world is rebuilt from the readable part, and
// inherits from the section what still holds.
#include "hub/hub.h"
#include "scene/scene.h"
#include "scene/scene_defaults.h"
#include "scene/scene_solver.h"
#include "simulation/edits/bodies.h"
#include "simulation/edits/links.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct scene_spec {
    orr_progress progress;
    const cJSON *settings, *lists[ENTITY_KINDS], *solver;
    const cJSON *checked; ///< For the fields that saved_check_format reads.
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
    {MEMBER(scene_spec, solver), .type = FIELD_ANY},
    {0},
};

typedef struct loader {
    proto_call call; ///< So that things are added just as commands add them.
    scene_spec scene;
    orr_settings physics;
    ownership owners;
    bool comparing;   ///< Whether the engine is the solver section's. A failure then needs no fault.
    uint64_t last_id; ///< Of the list that is being read.
} loader;

static orr_world *engine_of(const loader *self) {
    return self->call.world->state.engine;
}

static uint64_t *counter_of(orr_progress *progress, sim_entity_kind kind) {
    return kind == BODY ? &progress->last_body : kind == LINK ? &progress->last_link : &progress->last_grab;
}

// ---- One entry

// Settles which id an entry has, and opens the edit in which it is added or labelled.
static bool begin_entry(loader *self, sim_entity_kind kind, uint64_t *id) {
    proto_world *world = self->call.world;
    if (*id == 0) *id = self->last_id + 1;
    if (*id <= self->last_id) {
        return FAIL(self->call.error, BAD_VALUE, "id",
                    "id %" PRIu64 " comes after %" PRIu64 "; list %s in rising order of id, or leave the id out", *id,
                    self->last_id, sim_entity_plurals[kind]);
    }
    self->last_id = *id;
    if (self->comparing) return proto_world_has(world, kind, *id) && sim_edit_begin(world, self->call.error);
    orr_progress progress = orr_world_progress(engine_of(self));
    *counter_of(&progress, kind) = *id - 1;
    return sim_engine_agreed(world, orr_world_set_progress(engine_of(self), progress), self->call.error) &&
           sim_edit_begin(world, self->call.error);
}

static bool end_entry(loader *self, bool ok, sim_entity_kind kind, sim_metadata given) {
    if (self->owners == WITHOUT_OWNERS) given.owner = 0;
    proto_world *world = self->call.world;
    return sim_edit_end(world, ok && sim_edit_set_traits(world, kind, self->last_id, &given, self->call.error));
}

static bool body_is_same(const loader *self, const sim_body_spec *spec, const cJSON *entry) {
    sim_body_spec held = sim_body_spec_of(self->call.world, spec->id);
    proto_scene_body_from_engine(&held.def);
    held.metadata = spec->metadata;
    return proto_fields_suit(sim_body_edit_fields, entry, spec->def.shape, sim_shape_names, self->call.error) &&
           !proto_json_given(entry, "density") &&
           sim_fields_same(proto_saved_body_fields, spec, &held, spec->def.shape);
}

static bool rebuild_body(loader *self, sim_body_spec *spec, const cJSON *entry) {
    return proto_call_add_body(&self->call, spec, entry, NULL);
}

static bool read_body(loader *self, const cJSON *entry) {
    sim_body_spec spec = proto_scene_default_body;
    if (!proto_fields_read(&self->call.reader, proto_saved_body_fields, entry, "a body", &spec)) return false;
    if (!begin_entry(self, BODY, &spec.id)) return false;
    proto_scene_body_to_engine(&spec.def, entry);
    spec.temporary = false;
    sim_metadata given = spec.metadata;
    const bool ok = self->comparing ? body_is_same(self, &spec, entry) : rebuild_body(self, &spec, entry);
    given.massless |= spec.metadata.massless;
    return end_entry(self, ok, BODY, given);
}

static bool link_is_same(const loader *self, const sim_link_spec *spec, const cJSON *entry) {
    sim_link_spec held = sim_link_spec_of(self->call.world, spec->id);
    held.metadata = spec->metadata;
    return proto_fields_suit(sim_link_fields, entry, spec->def.kind, sim_link_kind_names, self->call.error) &&
           !proto_json_given(entry, "at") && sim_fields_same(sim_link_entry_fields, spec, &held, spec->def.kind);
}

static bool read_link(loader *self, const cJSON *entry) {
    sim_link_spec spec = proto_scene_default_link;
    if (!proto_fields_read(&self->call.reader, sim_link_entry_fields, entry, "a link", &spec)) return false;
    if (!begin_entry(self, LINK, &spec.id)) return false;
    const bool ok =
        self->comparing ? link_is_same(self, &spec, entry) : proto_call_add_link(&self->call, &spec, entry, NULL);
    return end_entry(self, ok, LINK, spec.metadata);
}

static bool grab_is_same(const loader *self, const sim_grab_spec *spec) {
    sim_grab_spec held = sim_grab_spec_of(self->call.world, spec->id);
    held.client = spec->client;
    return sim_fields_same(sim_grab_fields, spec, &held, 0);
}

static bool rebuild_grab(loader *self, sim_grab_spec *spec) {
    orr_status status;
    ORR_WITH_ROOM(status, engine_of(self), orr_grab_add(engine_of(self), &spec->def, &spec->id));
    return sim_edit_took(self->call.world, status, self->call.error);
}

static bool read_grab(loader *self, const cJSON *entry) {
    sim_grab_spec spec = proto_scene_default_grab;
    if (!proto_fields_read(&self->call.reader, sim_grab_fields, entry, "a grab", &spec)) return false;
    if (!begin_entry(self, GRAB, &spec.id)) return false;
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
        proto_field_reader_free(&self->call.reader);
        self->call.reply->size = 0;
        if (ok) continue;
        sim_error_place(self->call.error, sim_entity_plurals[kind], index);
        return false;
    }
    uint64_t *counter = counter_of(&self->scene.progress, kind);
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
    return sim_engine_agreed(self->call.world, status, self->call.error) && read_lists(self) &&
           sim_engine_agreed(self->call.world, orr_world_set_progress(engine, self->scene.progress), self->call.error);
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
    proto_world *world = self->call.world;
    sim_state empty = world->state;
    world->state = (sim_state){.engine = saved};
    self->comparing = true;
    const bool same = outline_is_same(self) && read_lists(self);
    self->comparing = false;
    if (same) {
        sim_state_free(&empty, &world->hub->memory);
    } else {
        sim_metadata_free(&world->state.metadata, &world->hub->memory);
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
        const sim_body_spec held = sim_body_spec_of(self->call.world, id);
        if (!held.asleep || cJSON_IsTrue(proto_json_given(entry, "asleep"))) continue;
        ORR_WITH_ROOM(status, engine, orr_body_set(engine, id, &held.def));
    }
    return sim_engine_agreed(self->call.world, status, self->call.error);
}

static bool inherit(loader *self, const orr_world *saved) {
    orr_status status;
    ORR_WITH_ROOM(status, engine_of(self), orr_world_inherit(engine_of(self), saved));
    return sim_engine_agreed(self->call.world, status, self->call.error) && wake_as_listed(self);
}

// Running out of memory is a failure here too, so that it never quietly changes how a scene goes on.
static bool fill(loader *self) {
    proto_world *world = self->call.world;
    const orr_world_def def = proto_world_engine_def(world);
    solver_section section;
    if (!proto_scene_solver_read(self->scene.solver, &def, &section)) return FAIL_FOR_MEMORY(self->call.error);
    world->inexact = section.inexact;
    if (!section.engine) return rebuild(self);

    self->call.error->code = BAD_VALUE;
    if (adopt(self, section.engine)) return true;
    world->inexact = "the scene was edited after it was saved";
    const bool ok = self->call.error->code != LIMIT && rebuild(self) && inherit(self, section.engine);
    orr_world_destroy(section.engine);
    return ok;
}

static bool read_settings(loader *self) {
    proto_world *world = self->call.world;
    sim_settings settings = proto_world_settings_of(world);
    settings.physics = proto_scene_default_settings;
    const cJSON *given = self->scene.settings;
    if (given && !proto_fields_read(&self->call.reader, sim_creation_fields, given, "settings", &settings))
        return false;
    self->physics = settings.physics;
    world->paused = settings.paused;
    world->history.seconds = settings.history;
    if (world->capacity.fixed || !settings.capacity.fixed) return true;
    // Where the scene was saved, the limits may have been higher.
    const cJSON *capacity = proto_json_given(given, "capacity");
    if (settings.capacity.bodies > world->capacity.bodies) settings.capacity.bodies = world->capacity.bodies;
    if (settings.capacity.links > world->capacity.links) settings.capacity.links = world->capacity.links;
    return proto_world_fix_capacity(world, &settings.capacity, capacity, self->call.error);
}

static bool has_room(const loader *self) {
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        if (!proto_call_has_room(&self->call, kind, count_of(self, kind))) return false;
    }
    return true;
}

bool proto_scene_read(proto_world *world, const cJSON *scene, ownership owners, sim_error *error) {
    proto_json unsent = {0};
    loader self = {
        .call = {.hub = world->hub,
                 .world = world,
                 .reader = {.world = world, .error = error},
                 .reply = &unsent,
                 .error = error},
        .owners = owners,
    };
    const bool ok = proto_check_format(scene, SCENE_FORMAT, SCENE_VERSION, error) &&
                    proto_fields_read(&self.call.reader, scene_fields, scene, "a scene", &self.scene) &&
                    read_settings(&self) && has_room(&self) && fill(&self);
    proto_call_free(&self.call);
    free(unsent.bytes);
    return ok;
}
