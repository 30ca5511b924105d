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
    const cJSON *settings, *lists[THING_KINDS], *solver;
    const cJSON *checked; ///< For the fields that saved_check_format reads.
} scene_spec;

static const field scene_fields[] = {
    {"format", offsetof(scene_spec, checked), .type = FIELD_ANY},
    {"version", offsetof(scene_spec, checked), .type = FIELD_ANY},
    {"tick", offsetof(scene_spec, progress.tick), .type = FIELD_COUNT},
    {"time", offsetof(scene_spec, progress.time), FIELD_DOUBLE, .max = 1e18, .unit = "s"},
    {GROUP(last_id_fields, offsetof(scene_spec, progress))},
    {MEMBER(scene_spec, settings), .type = FIELD_ANY},
    {"bodies", offsetof(scene_spec, lists[BODY]), .type = FIELD_LIST},
    {"links", offsetof(scene_spec, lists[LINK]), .type = FIELD_LIST},
    {"grabs", offsetof(scene_spec, lists[GRAB]), .type = FIELD_LIST},
    {MEMBER(scene_spec, solver), .type = FIELD_ANY},
    {0},
};

typedef struct loader {
    call call; ///< So that things are added just as commands add them.
    scene_spec scene;
    orr_settings physics;
    ownership owners;
    bool comparing;   ///< Whether the engine is the solver section's. A failure then needs no fault.
    uint64_t last_id; ///< Of the list that is being read.
} loader;

static orr_world *engine_of(const loader *self) {
    return self->call.world->state.engine;
}

static uint64_t *counter_of(orr_progress *progress, thing kind) {
    return kind == BODY ? &progress->last_body : kind == LINK ? &progress->last_link : &progress->last_grab;
}

// ---- One entry

// Settles which id an entry has, and opens the edit in which it is added or labelled.
static bool begin_entry(loader *self, thing kind, uint64_t *id) {
    world *home = self->call.world;
    if (*id == 0) *id = self->last_id + 1;
    if (*id <= self->last_id) {
        return FAIL(self->call.why, BAD_VALUE, "id",
                    "id %" PRIu64 " comes after %" PRIu64 "; list %s in rising order of id, or leave the id out", *id,
                    self->last_id, thing_plurals[kind]);
    }
    self->last_id = *id;
    if (self->comparing) return world_has(home, kind, *id) && edit_begin(home, self->call.why);
    orr_progress progress = orr_world_progress(engine_of(self));
    *counter_of(&progress, kind) = *id - 1;
    return engine_agreed(home, orr_world_set_progress(engine_of(self), progress), self->call.why) &&
           edit_begin(home, self->call.why);
}

static bool end_entry(loader *self, bool ok, thing kind, traits given) {
    if (self->owners == WITHOUT_OWNERS) given.owner = 0;
    world *home = self->call.world;
    return edit_end(home, ok && edit_set_traits(home, kind, self->last_id, &given, self->call.why));
}

static bool body_is_same(const loader *self, const body_spec *spec, const cJSON *entry) {
    body_spec held = body_spec_of(self->call.world, spec->id);
    scene_body_from_engine(&held.def);
    held.traits = spec->traits;
    return fields_suit(body_edit_fields, entry, spec->def.shape, shape_names, self->call.why) &&
           !json_given(entry, "density") && fields_same(saved_body_fields, spec, &held, spec->def.shape);
}

static bool rebuild_body(loader *self, body_spec *spec, const cJSON *entry) {
    return call_add_body(&self->call, spec, entry, NULL);
}

static bool read_body(loader *self, const cJSON *entry) {
    body_spec spec = scene_default_body;
    if (!fields_read(&self->call.reader, saved_body_fields, entry, "a body", &spec)) return false;
    if (!begin_entry(self, BODY, &spec.id)) return false;
    scene_body_to_engine(&spec.def, entry);
    spec.temporary = false;
    traits given = spec.traits;
    const bool ok = self->comparing ? body_is_same(self, &spec, entry) : rebuild_body(self, &spec, entry);
    given.massless |= spec.traits.massless;
    return end_entry(self, ok, BODY, given);
}

static bool link_is_same(const loader *self, const link_spec *spec, const cJSON *entry) {
    link_spec held = link_spec_of(self->call.world, spec->id);
    held.traits = spec->traits;
    return fields_suit(link_fields, entry, spec->def.kind, link_kind_names, self->call.why) &&
           !json_given(entry, "at") && fields_same(link_entry_fields, spec, &held, spec->def.kind);
}

static bool read_link(loader *self, const cJSON *entry) {
    link_spec spec = scene_default_link;
    if (!fields_read(&self->call.reader, link_entry_fields, entry, "a link", &spec)) return false;
    if (!begin_entry(self, LINK, &spec.id)) return false;
    const bool ok = self->comparing ? link_is_same(self, &spec, entry) : call_add_link(&self->call, &spec, entry, NULL);
    return end_entry(self, ok, LINK, spec.traits);
}

static bool grab_is_same(const loader *self, const grab_spec *spec) {
    grab_spec held = grab_spec_of(self->call.world, spec->id);
    held.client = spec->client;
    return fields_same(grab_fields, spec, &held, 0);
}

static bool rebuild_grab(loader *self, grab_spec *spec) {
    orr_status status;
    ORR_WITH_ROOM(status, engine_of(self), orr_grab_add(engine_of(self), &spec->def, &spec->id));
    return edit_took(self->call.world, status, self->call.why);
}

static bool read_grab(loader *self, const cJSON *entry) {
    grab_spec spec = scene_default_grab;
    if (!fields_read(&self->call.reader, grab_fields, entry, "a grab", &spec)) return false;
    if (!begin_entry(self, GRAB, &spec.id)) return false;
    const bool ok = self->comparing ? grab_is_same(self, &spec) : rebuild_grab(self, &spec);
    return end_entry(self, ok, GRAB, (traits){.owner = spec.client});
}

// ---- The whole

static size_t count_of(const loader *self, thing kind) {
    return (size_t)cJSON_GetArraySize(self->scene.lists[kind]);
}

static bool read_list(loader *self, thing kind) {
    static bool (*const readers[THING_KINDS])(loader *, const cJSON *) = {read_body, read_link, read_grab};
    const cJSON *list = self->scene.lists[kind];
    size_t index = 0;
    self->last_id = 0;
    for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next, index++) {
        const bool ok = readers[kind](self, entry);
        field_reader_free(&self->call.reader);
        self->call.reply->size = 0;
        if (ok) continue;
        fault_place(self->call.why, thing_plurals[kind], index);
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
    return engine_agreed(self->call.world, status, self->call.why) && read_lists(self) &&
           engine_agreed(self->call.world, orr_world_set_progress(engine, self->scene.progress), self->call.why);
}

static bool outline_is_same(const loader *self) {
    const orr_settings physics = orr_world_settings(engine_of(self));
    const orr_counts counts = orr_world_counts(engine_of(self));
    const orr_progress held = orr_world_progress(engine_of(self));
    const orr_progress *given = &self->scene.progress;
    return counts.bodies == count_of(self, BODY) && counts.links == count_of(self, LINK) &&
           counts.grabs == count_of(self, GRAB) && held.tick == given->tick && held.time == given->time &&
           fields_same(last_id_fields, &held, given, 0) && fields_same(physics_fields, &physics, &self->physics, 0);
}

// Takes the solver section's engine, if the readable part says the same.
static bool adopt(loader *self, orr_world *saved) {
    world *home = self->call.world;
    world_state empty = home->state;
    home->state = (world_state){.engine = saved};
    self->comparing = true;
    const bool same = outline_is_same(self) && read_lists(self);
    self->comparing = false;
    if (same) {
        state_free(&empty, &home->hub->memory);
    } else {
        labels_free(&home->state.labels, &home->hub->memory);
        home->state = empty;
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
        const double given = cJSON_GetNumberValue(json_given(entry, "id"));
        id = given > 0 ? (orr_body_id)given : id + 1;
        const body_spec held = body_spec_of(self->call.world, id);
        if (!held.asleep || cJSON_IsTrue(json_given(entry, "asleep"))) continue;
        ORR_WITH_ROOM(status, engine, orr_body_set(engine, id, &held.def));
    }
    return engine_agreed(self->call.world, status, self->call.why);
}

static bool inherit(loader *self, const orr_world *saved) {
    orr_status status;
    ORR_WITH_ROOM(status, engine_of(self), orr_world_inherit(engine_of(self), saved));
    return engine_agreed(self->call.world, status, self->call.why) && wake_as_listed(self);
}

// Running out of memory is a failure here too, so that it never quietly changes how a scene goes on.
static bool fill(loader *self) {
    world *home = self->call.world;
    const orr_world_def def = world_engine_def(home);
    solver_section section;
    if (!scene_solver_read(self->scene.solver, &def, &section)) return FAIL_FOR_MEMORY(self->call.why);
    home->inexact = section.inexact;
    if (!section.engine) return rebuild(self);

    self->call.why->code = BAD_VALUE;
    if (adopt(self, section.engine)) return true;
    home->inexact = "the scene was edited after it was saved";
    const bool ok = self->call.why->code != LIMIT && rebuild(self) && inherit(self, section.engine);
    orr_world_destroy(section.engine);
    return ok;
}

static bool read_settings(loader *self) {
    world *home = self->call.world;
    world_settings settings = world_settings_of(home);
    settings.physics = scene_default_settings;
    const cJSON *given = self->scene.settings;
    if (given && !fields_read(&self->call.reader, creation_fields, given, "settings", &settings)) return false;
    self->physics = settings.physics;
    home->paused = settings.paused;
    home->history.seconds = settings.history;
    if (home->capacity.fixed || !settings.capacity.fixed) return true;
    // Where the scene was saved, the limits may have been higher.
    const cJSON *capacity = json_given(given, "capacity");
    if (settings.capacity.bodies > home->capacity.bodies) settings.capacity.bodies = home->capacity.bodies;
    if (settings.capacity.links > home->capacity.links) settings.capacity.links = home->capacity.links;
    return world_fix_capacity(home, &settings.capacity, capacity, self->call.why);
}

static bool has_room(const loader *self) {
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        if (!call_has_room(&self->call, kind, count_of(self, kind))) return false;
    }
    return true;
}

bool scene_read(world *home, const cJSON *scene, ownership owners, fault *why) {
    json_out unsent = {0};
    loader self = {
        .call = {.hub = home->hub, .world = home, .reader = {.world = home, .why = why}, .reply = &unsent, .why = why},
        .owners = owners,
    };
    const bool ok = saved_check_format(scene, SCENE_FORMAT, SCENE_VERSION, why) &&
                    fields_read(&self.call.reader, scene_fields, scene, "a scene", &self.scene) &&
                    read_settings(&self) && has_room(&self) && fill(&self);
    call_free(&self.call);
    free(unsent.bytes);
    return ok;
}
