#include "rules/script_cache.h"

#include "hub/hub.h"
#include "rules/input_form.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void proto_fault_describe(const rules_fault *fault, const sim_rules *rules, bool at_top_level, sim_error *error) {
    char place[FILE_NAME_MAX + 16];
    (void)snprintf(place, sizeof place, fault->line > 0 ? "%.100s:%d" : "%.100s",
                   rules->file ? rules->file->bytes : "rules", fault->line);
    if (fault->kind == RULES_OVER_BUDGET && at_top_level) {
        sim_error_set(error, LIMIT, NULL, "%s: the top level ran past its budget of %d instructions", place,
                      RULES_OPEN_BUDGET);
    } else if (fault->kind == RULES_OVER_MEMORY && at_top_level) {
        sim_error_set(error, LIMIT, NULL, "%s: the top level ran past its memory of %d bytes", place,
                      RULES_OPEN_MEMORY);
    } else if (fault->kind == RULES_OVER_BUDGET) {
        sim_error_set(error, LIMIT, NULL, "%s: the rules ran past rules_budget, %d instructions a tick", place,
                      rules->settings.rules_budget);
    } else if (fault->kind == RULES_OVER_MEMORY) {
        sim_error_set(error, LIMIT, NULL,
                      "%s: the rules ran past rules_memory, %d bytes for state and all that a call makes", place,
                      rules->settings.rules_memory);
    } else {
        sim_error_set(error, fault->kind == RULES_ERROR ? FAILED : LIMIT, NULL, "%s: %s", place, fault->message);
    }
    error->line = fault->line;
}

// ---- Compiling

static void list_name(rules_writer *names, const char *name) {
    rules_append(names, (rules_span){name, strlen(name)});
    rules_append(names, (rules_span){" ", 1});
}

static void serve_nothing(void *context, rules_request *request) {
    (void)context, (void)request;
}

static rules_script *open_script(proto_world *world, const sim_parcel *source, bool prints, rules_opened *opened) {
    rules_writer names = {0};
    for (sim_handler each = 0; each < HANDLER_COUNT; each++) list_name(&names, sim_handler_names[each]);
    const size_t handlers_size = names.size;
    const proto_command *row;
    for (size_t i = 0; (row = proto_rules_command_at(world->hub, i)); i++) list_name(&names, row->name);
    rules_script *script = NULL;
    opened->fault.kind = RULES_OUT_OF_MEMORY;
    if (!names.failed) {
        const rules_def def = {{source->bytes, source->size},
                               {names.bytes, handlers_size},
                               {names.bytes + handlers_size, names.size - handlers_size},
                               prints ? proto_rules_serve : serve_nothing,
                               &(services){.world = world}};
        script = rules_open(&def, opened);
    }
    free(names.bytes);
    return script;
}

static bool take_input_form(script_cache *self, rules_span input, sim_error *error) {
    if (input.bytes[0] == RULES_NIL) return true;
    self->input_bytes = malloc(input.size);
    if (!self->input_bytes) return FAIL_FOR_MEMORY(error);
    self->input_form =
        proto_value_tree((rules_span){memcpy(self->input_bytes, input.bytes, input.size), input.size}, false);
    return self->input_form ? proto_input_form_check(self->input_form, error) : FAIL_FOR_MEMORY(error);
}

static bool compile(script_cache *self, proto_world *world, const sim_rules *rules, bool is_new, sim_error *error) {
    rules_opened opened;
    self->script = open_script(world, rules->source, is_new, &opened);
    if (!self->script && opened.fault.kind == RULES_OUT_OF_MEMORY) return FAIL_FOR_MEMORY(error);
    if (!self->script) {
        proto_fault_describe(&opened.fault, rules, true, error);
        error->code = BAD_VALUE;
        (void)snprintf(error->field, sizeof error->field, "source");
        return false;
    }
    self->handlers = opened.handlers;
    proto_script_cache_count_heap(self, world->sim.config->memory, opened.heap);
    return take_input_form(self, opened.input, error);
}

// ---- The cache

script_cache *proto_script_cache_of(proto_world *world, const sim_rules *rules, bool is_new, sim_error *error) {
    sim_budget *memory = world->sim.config->memory;
    script_cache *self = world->sim.calls.cache;
    if (self && self->source == rules->source) return self;
    if (!self || is_new || !sim_parcels_are_equal(self->source, rules->source)) {
        script_cache *made = calloc(1, sizeof *made);
        if (!(made ? compile(made, world, rules, is_new, error) : FAIL_FOR_MEMORY(error))) {
            proto_script_cache_free(made, memory);
            return NULL;
        }
        proto_script_cache_free(self, memory);
        world->sim.calls.cache = self = made;
    }
    sim_parcel_release(memory, self->source);
    self->source = sim_parcel_share(rules->source);
    return self;
}

// What a call may take is bounded by the world's own settings, and must not depend on what other worlds have taken. So
// the heap is counted even past the limit. All threads share that count, so small changes are left out of it.
void proto_script_cache_count_heap(script_cache *self, sim_budget *memory, size_t heap) {
    if (heap <= self->heap && heap >= self->heap / 4) return;
    sim_budget_refund(memory, self->heap);
    sim_budget_force(memory, self->heap = heap + heap / 2);
}

void proto_script_cache_free(script_cache *self, sim_budget *memory) {
    if (!self) return;
    if (self->script) rules_close(self->script);
    sim_budget_refund(memory, self->heap);
    sim_parcel_release(memory, self->source);
    sim_parcel_release(memory, self->state);
    free(self->input_form);
    free(self->input_bytes);
    free(self->arguments.bytes);
    free(self->inputs.bytes);
    proto_service_buffers_free(&self->buffers);
    free(self);
}
