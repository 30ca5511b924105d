#include "rules/runner.h"

#include "replication/event_json.h"
#include "rules/input_form.h"
#include "rules/script_cache.h"

static proto_world *world_of(sim_world *sim) {
    return CONTAINER_OF(sim, proto_world, sim);
}

static bool compile(sim_world *sim, const sim_rules *rules, bool is_new, unsigned *handlers, sim_error *error) {
    const script_cache *cache = proto_script_cache_of(world_of(sim), rules, is_new, error);
    if (cache) *handlers = cache->handlers;
    if (cache) proto_rules_output_forget_errors(&world_of(sim)->rules_output);
    return cache != NULL;
}

static bool check_input(sim_world *sim, const char *data, sim_error *error) {
    const script_cache *cache = proto_script_cache_of(world_of(sim), &sim->state.rules, false, error);
    return cache && (!cache->input_form || proto_input_check(cache->input_form, data, error));
}

static bool describe_input(sim_world *sim, char **form, sim_error *error) {
    const script_cache *cache = proto_script_cache_of(world_of(sim), &sim->state.rules, false, error);
    *form = cache && cache->input_form ? proto_compact_json(cache->input_form) : NULL;
    return cache && (*form || !cache->input_form || FAIL_FOR_MEMORY(error));
}

static void release(sim_world *sim) {
    proto_script_cache_free(sim->calls.cache, sim->config->memory);
    sim->calls.cache = NULL;
}

// ---- A call's arguments

// The world's name is left out, since a fork has another.
static void write_event(rules_writer *out, const sim_world *sim, const orr_event *event) {
    proto_message *message = proto_event_of_engine(sim, event);
    cJSON *fields = message ? cJSON_ParseWithLength(message->json.bytes, message->json.size) : NULL;
    out->failed |= !fields;
    cJSON_DeleteItemFromObjectCaseSensitive(fields, "world");
    if (fields) proto_value_write(out, fields);
    cJSON_Delete(fields);
    proto_message_release(message);
}

static void write_arguments(rules_writer *out, const sim_world *sim, const sim_call *call) {
    if (call->event) write_event(out, sim, call->event);
    if (call->timer) rules_append(out, (rules_span){call->timer->arguments, call->timer->size});
    if (call->player) proto_value_write_string(out, call->player);
    if (call->data && !call->player) rules_write(out, (rules_item){.tag = RULES_NIL});
    if (call->data) proto_value_write_json(out, call->data);
}

// The script is given `state` and `inputs` only if it does not have them. @return False if memory ran out.
static bool prepare(script_cache *cache, const sim_world *sim, const sim_call *call, rules_call *prepared) {
    const sim_rules *rules = &sim->state.rules;
    write_arguments(&cache->arguments, sim, call);
    if (!cache->is_primed || cache->inputs_revision != sim->state.players.revision)
        proto_inputs_write(&cache->inputs, cache->input_form, &sim->state.players);
    *prepared = (rules_call){
        .arguments = rules_written(&cache->arguments),
        .state = cache->is_primed && cache->state == rules->state ? (rules_span){0} : proto_state_value(rules),
        .inputs = rules_written(&cache->inputs),
        .tick = sim_tick(sim),
        .generator = rules->generator,
        .memory = rules->settings.rules_memory,
        .handler = call->handler,
        .serve = proto_rules_serve,
    };
    return !cache->arguments.failed && !cache->inputs.failed;
}

// ---- Its outcome

static bool keep(services *served, const rules_result *result) {
    sim_world *sim = &served->world->sim;
    if (result->state.size == 0 && result->generator == sim->state.rules.generator && served->timer_count == 0)
        return true;
    if (!proto_services_begin(served)) return false;
    sim_rules *rules = sim_rules_change(sim);
    rules->generator = result->generator;
    const bool is_empty =
        result->state.size > 0 && rules_compare_spans(result->state, proto_state_value(&(sim_rules){0})) == 0;
    return proto_services_keep_timers(served) &&
           (result->state.size == 0 || sim_rules_set_parcel(sim, &rules->state, result->state.bytes,
                                                            is_empty ? 0 : result->state.size, &served->error));
}

static void note_what_script_holds(script_cache *cache, const sim_world *sim) {
    cache->inputs_revision = sim->state.players.revision;
    if (cache->state == sim->state.rules.state) return;
    sim_parcel_release(sim->config->memory, cache->state);
    cache->state = sim_parcel_share(sim->state.rules.state);
}

static rules_fault run(script_cache *cache, proto_world *world, const sim_call *call, int64_t *budget) {
    static const rules_fault no_memory = {RULES_OUT_OF_MEMORY, .message = "memory ran out"};
    sim_world *sim = &world->sim;
    rules_call prepared;
    if (!prepare(cache, sim, call, &prepared)) return no_memory;
    services served = {world, .buffers = &cache->buffers};
    prepared.context = &served;
    prepared.budget = *budget;

    rules_result result;
    rules_run(cache->script, &prepared, &result);
    *budget = result.budget;
    if (result.fault.kind == RULES_OK && !keep(&served, &result)) result.fault = no_memory;
    if (sim->transaction.open) (void)sim_end(sim, result.fault.kind == RULES_OK, &served.error);
    proto_script_cache_count_heap(cache, sim->config->memory, result.heap);
    return result.fault;
}

static bool call(sim_world *sim, const sim_call *made, int64_t *budget) {
    proto_world *world = world_of(sim);
    sim_error error;
    script_cache *cache = proto_script_cache_of(world, &sim->state.rules, false, &error);
    if (!cache) {
        proto_rules_output_error(world, made->handler, &error);
        return false;
    }
    const size_t said = proto_rules_output_count(&world->rules_output);
    const rules_fault fault = run(cache, world, made, budget);
    cache->is_primed = fault.kind != RULES_OUT_OF_MEMORY;
    note_what_script_holds(cache, sim);
    rules_writer_clear(&cache->arguments);
    rules_writer_clear(&cache->inputs);
    proto_service_buffers_clear(&cache->buffers);
    if (fault.kind == RULES_OK) return true;

    proto_rules_output_withdraw_messages(&world->rules_output, said);
    proto_fault_describe(&fault, &sim->state.rules, false, &error);
    proto_rules_output_error(world, made->handler, &error);
    return fault.kind != RULES_OUT_OF_MEMORY;
}

const sim_runner proto_rules_runner = {compile, check_input, describe_input, call, release};
