// Hosts the copies of one scene for orrery.Worlds. No client can reach them, so they have no observers, and each is
// driven through the simulation's own calls. They share only the hub's budget of memory, so any thread may run any.
#include "hosting.h"
#include "hub/world.h"
#include "parallel.h"
#include "row_edits.h"
#include "scene/scene.h"
#include "simulation/simulation.h"
#include "json/request.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CALL_COST_MAX = 100 * WORLD_SLICE_COST, ///< Python can act on a signal only between calls.
    EDITS_PER_THREAD_MIN = 256,             ///< Fewer take less time than starting a thread does.
};

struct py_worlds {
    proto_hub *hub;
    proto_request *def; ///< The subjects' names point into it.
    proto_world *scene;
    ARRAY_OF(proto_world *) members;
    size_t threads;
    uint64_t ticks_max;
    ARRAY_OF(py_subject) observed;
    py_row_edits acting, placing;
    py_lines said;
    proto_json saved;
};

/// A job is one call's work on all the worlds.
typedef struct job {
    const py_worlds *worlds;
    const double *rows; ///< The actions, or the wanted states; or NULL.
    const uint8_t *mask;
    uint64_t ticks;
    double *states;

    pthread_mutex_t mutex; ///< It guards the next two.
    size_t failed;         ///< The first world that has failed, or NOWHERE.
    sim_error error;
} job;

#define JOB(...) ((job){__VA_ARGS__, .mutex = PTHREAD_MUTEX_INITIALIZER, .failed = NOWHERE})

static void note_failure(job *self, size_t index, const sim_error *error) {
    pthread_mutex_lock(&self->mutex);
    if (index < self->failed) {
        self->failed = index;
        self->error = *error;
    }
    pthread_mutex_unlock(&self->mutex);
}

// Returns whether the job has succeeded in every world. Otherwise the error names the row of `list`.
static bool report(job *self, const char *list, bool is_fatal, py_error *error) {
    if (self->failed == NOWHERE) return true;
    sim_error_place(&self->error, list, self->failed);
    py_error_set(error, &self->error);
    error->is_fatal = is_fatal;
    return false;
}

static size_t threads_for_edits(const py_worlds *self, size_t edits) {
    const size_t useful = 1 + edits / EDITS_PER_THREAD_MIN;
    return useful < self->threads ? useful : self->threads;
}

// ---- Making them

static bool read_observed(py_worlds *self, const cJSON *list, sim_error *error) {
    size_t index = 0;
    for (const cJSON *each = list->child; each; each = each->next, index++) {
        py_subject body;
        if (py_subject_read(&body, BODY, each, &self->scene->sim, error) &&
            py_row_edits_add_state(&self->placing, body, error) &&
            (ARRAY_APPEND(&self->observed, body) || FAIL_FOR_MEMORY(error)))
            continue;
        sim_error_place(error, "observe", index);
        return false;
    }
    return true;
}

// Each action is tried with a value of 0, so one that its subject cannot take is refused now.
static bool read_actions(py_worlds *self, const cJSON *list, sim_error *error) {
    double *zeros = calloc((size_t)cJSON_GetArraySize(list) + 1, sizeof *zeros);
    if (!zeros) return FAIL_FOR_MEMORY(error);
    const cJSON *each = list->child;
    size_t index = 0;
    for (; each; each = each->next, index++) {
        if (!py_row_edits_add_action(&self->acting, each, &self->scene->sim, error) ||
            !py_row_edits_try(&self->acting, zeros, &self->scene->sim, error))
            break;
    }
    free(zeros);
    if (each) sim_error_place(error, "act", index);
    return !each;
}

static bool read_def(py_worlds *self, const char *text, size_t size, sim_error *error) {
    const proto_limits limits = proto_limits_for_files();
    self->def = proto_parse(&limits, &(proto_text){.bytes = text, .size = size});
    self->scene = proto_world_create(self->hub, "main");
    if (!self->def || !self->scene) return FAIL_FOR_MEMORY(error);
    const cJSON *json = self->def->json;
    if (!json) *error = self->def->error;
    return json && proto_scene_read(&self->scene->sim, proto_json_given(json, "scene"), WITHOUT_OWNERS, error) &&
           read_observed(self, proto_json_given(json, "observe"), error) &&
           read_actions(self, proto_json_given(json, "act"), error);
}

static bool add_member(py_worlds *self, sim_scratch *scratch) {
    char name[WORLD_NAME_MAX + 1];
    (void)snprintf(name, sizeof name, "%zu", self->members.count);
    proto_world *member = ARRAY_RESERVE(&self->members, 1) ? proto_world_create(self->hub, name) : NULL;
    if (!member) return false;
    self->members.items[self->members.count++] = member;
    member->runs_scene = true; // The host hears the rules of an unregistered world only then.
    return sim_copy(&member->sim, &self->scene->sim, scratch);
}

static bool start(py_worlds *self, const char *text, size_t size, size_t count, sim_error *error) {
    const proto_hub_def def = py_hub_def(&self->said);
    self->ticks_max = def.limits.step_ticks;
    self->hub = proto_hub_create(&def, &(proto_failure){0});
    if (!(self->hub ? read_def(self, text, size, error) : FAIL_FOR_MEMORY(error))) return false;
    sim_scratch scratch = {0};
    bool added = true;
    while (added && self->members.count < count) added = add_member(self, &scratch);
    free(scratch.items);
    return added || FAIL(error, LIMIT, "count", "memory ran out after %zu worlds; all may take %" PRIu64 " bytes",
                         self->members.count, def.limits.memory_bytes);
}

py_worlds *py_worlds_create(const char *def, size_t size, size_t count, size_t threads, py_error *error) {
    sim_error cause;
    py_worlds *self = malloc(sizeof *self);
    if (self) *self = (py_worlds){.threads = threads < PY_THREADS_MAX ? threads : PY_THREADS_MAX, .said = PY_NO_LINES};
    const py_settings outer = py_enter();
    const bool started = self ? start(self, def, size, count, &cause) : FAIL_FOR_MEMORY(&cause);
    py_leave(&outer);
    if (started) return self;
    py_error_set(error, &cause);
    if (self) py_worlds_destroy(self);
    return NULL;
}

void py_worlds_destroy(py_worlds *self) {
    for (size_t i = 0; i < self->members.count; i++) proto_world_free(self->members.items[i]);
    proto_world_free(self->scene);
    proto_hub_destroy(self->hub);
    proto_request_destroy(self->def);
    free(self->members.items);
    free(self->observed.items);
    free(self->acting.edits.items);
    free(self->placing.edits.items);
    free(self->said.text.bytes);
    free(self->saved.bytes);
    free(self);
}

// ---- Observing

// Returns whether the view has the body. That is much quicker than orr_body_get, which copies a whole def.
static bool read_state(const orr_view *view, orr_body_id id, double *state) {
    const orr_body_id *found = view->count > 0 ? bsearch(&id, view->id, view->count, sizeof id, sim_compare_ids) : NULL;
    if (!found || (view->flags[found - view->id] & ORR_BODY_GONE)) return false;
    const orr_pos pos = view->pos[found - view->id];
    const orr_motion motion = view->motion[found - view->id];
    const double read[PY_STATE_COLUMNS] = {pos.x, pos.y, motion.vel.x, motion.vel.y, motion.angle, motion.spin};
    for (size_t i = 0; i < PY_STATE_COLUMNS; i++) state[i] = read[i];
    return true;
}

static void observe(const job *self, size_t index) {
    const py_subject *bodies = self->worlds->observed.items;
    const size_t count = self->worlds->observed.count;
    const sim_world *world = &self->worlds->members.items[index]->sim;
    orr_view view = {0};
    orr_view_acquire(world->state.engine, &view);
    for (size_t i = 0; i < count; i++) {
        double *state = self->states + (index * count + i) * PY_STATE_COLUMNS;
        if (read_state(&view, bodies[i].ref.id, state) || read_state(&view, py_subject_id(&bodies[i], world), state))
            continue;
        for (size_t column = 0; column < PY_STATE_COLUMNS; column++) state[column] = NAN;
    }
    orr_view_release(world->state.engine, &view);
}

const char *py_worlds_save(py_worlds *self, size_t index) {
    free(self->saved.bytes);
    self->saved = (proto_json){.is_file = true};
    const py_settings outer = py_enter();
    proto_scene_write(&self->saved, NULL, &self->members.items[index]->sim, WITHOUT_OWNERS);
    py_leave(&outer);
    proto_json_append(&self->saved, "", 1);
    return self->saved.failed ? NULL : self->saved.bytes;
}

const char *py_worlds_take_said(py_worlds *self) {
    return py_lines_take(&self->said);
}

// ---- Stepping. Every world's transaction stays open until all the worlds have accepted their actions.

static void begin_actions(void *context, size_t first, size_t end) {
    job *self = context;
    const py_row_edits *acting = &self->worlds->acting;
    for (size_t i = first; i < end; i++) {
        sim_world *world = &self->worlds->members.items[i]->sim;
        sim_error error;
        if (!sim_begin(world, &(sim_origin){0}, &error) ||
            !py_row_edits_apply(acting, self->rows + i * acting->columns, world, &error))
            note_failure(self, i, &error);
    }
}

static void undo_actions(const py_worlds *self) {
    for (size_t i = 0; i < self->members.count; i++) {
        sim_world *world = &self->members.items[i]->sim;
        if (world->transaction.open) (void)sim_end(world, false, &(sim_error){0});
    }
}

static void commit_and_run(void *context, size_t first, size_t end) {
    job *self = context;
    for (size_t i = first; i < end; i++) {
        sim_world *world = &self->worlds->members.items[i]->sim;
        sim_error error;
        if (world->transaction.open) (void)sim_finish(world, true, &error); // No observer can refuse it.
        if (!sim_run(world, 1 / orr_world_settings(world->state.engine).rate, self->ticks)) {
            sim_error_set_for_memory(&error);
            note_failure(self, i, &error);
        }
        observe(self, i);
    }
}

// What rules will cost is not known until they have run, so with them a call is one tick.
static uint64_t ticks_for_call(const py_worlds *self, uint64_t wanted) {
    if (wanted <= 1) return wanted;
    if (self->scene->sim.state.rules.source) return 1;
    uint64_t cost = 1;
    for (size_t i = 0; i < self->members.count; i++) cost += proto_world_tick_cost(self->members.items[i]);
    const uint64_t most = 1 + CALL_COST_MAX / cost;
    return wanted < most ? wanted : most;
}

int64_t py_worlds_step(py_worlds *self, const double *actions, uint64_t ticks, double *states, py_error *error) {
    job work = JOB(self, .rows = actions, .ticks = ticks_for_call(self, ticks), .states = states);
    if (ticks > self->ticks_max) {
        sim_error_set(&work.error, LIMIT, "ticks", "one step may run %" PRIu64 " ticks at most", self->ticks_max);
        py_error_set(error, &work.error);
        return -1;
    }
    const size_t count = self->members.count;
    if (actions)
        py_parallel_for(count, threads_for_edits(self, count * self->acting.edits.count), begin_actions, &work);
    if (!report(&work, "actions", false, error)) {
        undo_actions(self);
        return -1;
    }
    py_parallel_for(count, self->threads, commit_and_run, &work);
    return report(&work, "worlds", true, error) ? (int64_t)(ticks - work.ticks) : -1;
}

// ---- Resetting. Every world begins as the scene, so a state that the scene accepts is one that the world will.

static bool is_chosen(const job *self, size_t index) {
    return !self->mask || self->mask[index];
}

static const double *wanted_state(const job *self, size_t index) {
    return self->rows + index * self->worlds->placing.columns;
}

static void try_states(void *context, size_t first, size_t end) {
    job *self = context;
    for (size_t i = first; i < end && self->failed == NOWHERE; i++) {
        sim_error error;
        if (is_chosen(self, i) &&
            !py_row_edits_try(&self->worlds->placing, wanted_state(self, i), &self->worlds->scene->sim, &error))
            note_failure(self, i, &error);
    }
}

static bool reset_one(const job *self, size_t index, sim_scratch *scratch, sim_error *error) {
    const py_worlds *worlds = self->worlds;
    proto_world *member = worlds->members.items[index];
    sim_world *world = &member->sim;
    proto_rules_output_forget_errors(&member->rules_output);
    if (!sim_copy(world, &worlds->scene->sim, scratch)) return FAIL_FOR_MEMORY(error);
    return !self->rows ||
           (sim_begin(world, &(sim_origin){0}, error) &&
            sim_finish(world, py_row_edits_apply(&worlds->placing, wanted_state(self, index), world, error), error));
}

static void reset_chosen(void *context, size_t first, size_t end) {
    job *self = context;
    sim_scratch scratch = {0};
    for (size_t i = first; i < end; i++) {
        sim_error error;
        if (is_chosen(self, i) && !reset_one(self, i, &scratch, &error)) {
            note_failure(self, i, &error);
        } else {
            observe(self, i);
        }
    }
    free(scratch.items);
}

bool py_worlds_reset(py_worlds *self, const uint8_t *mask, const double *wanted, double *states, py_error *error) {
    job work = JOB(self, .rows = wanted, .mask = mask, .states = states);
    const size_t count = self->members.count;
    if (wanted) py_parallel_for(count, 1, try_states, &work); // There is only one scene to try them on.
    if (!report(&work, "states", false, error)) return false;
    py_parallel_for(count, threads_for_edits(self, count), reset_chosen, &work);
    return report(&work, "worlds", true, error);
}
