#include "scene/scene_rules.h"

#include "simulation/edits/edits.h"
#include "json/base64.h"

#include <rules/value.h>

#include <stdlib.h>

void proto_scene_rules_write(proto_json *out, const sim_rules *rules) {
    if (!rules->source) return;
    proto_json_begin_object(out, "rules");
    proto_json_text(out, "source", rules->source->bytes);
    if (rules->file) proto_json_text(out, "file", rules->file->bytes);
    if (rules->state) proto_json_base64(out, "state", rules->state->bytes, rules->state->size);
    if (rules->timers) proto_json_begin_list(out, "timers");
    sim_timer timer;
    for (size_t offset = 0; sim_timers_next(rules->timers, &offset, &timer);) {
        proto_json_begin_object(out, NULL);
        proto_json_integer(out, "tick", timer.tick);
        proto_json_base64(out, "arguments", timer.arguments, timer.size);
        proto_json_end_object(out);
    }
    if (rules->timers) proto_json_end_list(out);
    proto_json_hash(out, "generator", rules->generator);
    proto_json_end_object(out);
}

// ---- Reading

typedef struct rules_spec {
    sim_rules_args script;
    const char *state, *generator;
    const cJSON *timers;
} rules_spec;

typedef struct timer_spec {
    uint64_t tick;
    const char *arguments;
} timer_spec;

static const sim_field rules_fields[] = {
    {GROUP(sim_rules_fields, offsetof(rules_spec, script))},
    {MEMBER(rules_spec, state), FIELD_TEXT, .max = INT32_MAX},
    {MEMBER(rules_spec, timers), .type = FIELD_LIST},
    {MEMBER(rules_spec, generator), FIELD_TEXT, .max = 16},
    {0},
};

static const sim_field timer_fields[] = {
    {MEMBER(timer_spec, tick), FIELD_COUNT, FIELD_REQUIRED, .doc = "When it fires."},
    {MEMBER(timer_spec, arguments), FIELD_TEXT, FIELD_REQUIRED, .max = INT32_MAX, .doc = "Its name and data."},
    {0},
};

static bool refuse_damaged(sim_error *error, const char *what) {
    return FAIL(error, BAD_VALUE, "rules", "the rules' %s is damaged; it must be as save wrote it", what);
}

static bool decode(proto_json *bytes, const char *text, const char *what, sim_error *error) {
    return proto_base64_decode(bytes, text) || (bytes->failed ? FAIL_FOR_MEMORY(error) : refuse_damaged(error, what));
}

static bool read_state(sim_world *world, const char *text, sim_error *error) {
    proto_json bytes = {.is_file = true};
    const bool ok = decode(&bytes, text, "state", error) &&
                    ((bytes.size > 0 && rules_measure_stored((rules_span){bytes.bytes, bytes.size}) == bytes.size &&
                      rules_is_table((rules_tag)bytes.bytes[0])) ||
                     refuse_damaged(error, "state")) &&
                    sim_rules_set_parcel(world, &sim_rules_change(world)->state, bytes.bytes, bytes.size, error);
    free(bytes.bytes);
    return ok;
}

static bool are_name_and_data(rules_span arguments) {
    const size_t name = rules_measure_stored(arguments);
    if (name == 0 || arguments.bytes[0] != RULES_STRING) return false;
    const size_t data = rules_measure_stored((rules_span){arguments.bytes + name, arguments.size - name});
    return data > 0 && name + data == arguments.size;
}

// The arguments of all the timers are decoded into one buffer, which may move until the last.
static bool read_timer(proto_reader *reader, const cJSON *entry, proto_json *bytes, sim_timer *timer) {
    timer_spec spec = {0};
    const size_t start = bytes->size;
    if (!proto_fields_read(reader, timer_fields, entry, "a timer", (sim_values){.data = &spec}) ||
        !decode(bytes, spec.arguments, "timer", reader->error)) {
        return false;
    }
    *timer = (sim_timer){spec.tick, .size = bytes->size - start};
    return are_name_and_data((rules_span){bytes->bytes + start, timer->size}) || refuse_damaged(reader->error, "timer");
}

static bool read_timers(sim_world *world, proto_reader *reader, const cJSON *list) {
    const size_t count = (size_t)cJSON_GetArraySize(list);
    if (count > TIMERS_MAX) return FAIL(reader->error, LIMIT, "timers", "there may be %d timers at most", TIMERS_MAX);
    sim_timer *timers = proto_reader_allocate(reader, count * sizeof *timers);
    proto_json bytes = {.is_file = true};
    bool ok = timers != NULL;
    const cJSON *entry = list->child;
    for (size_t i = 0; ok && i < count; i++, entry = entry->next) ok = read_timer(reader, entry, &bytes, &timers[i]);
    for (size_t i = 0, offset = 0; ok && i < count; offset += timers[i++].size)
        timers[i].arguments = bytes.bytes + offset;
    ok = ok && sim_timers_add(world, timers, count, reader->error);
    free(bytes.bytes);
    return ok;
}

static bool read_generator(sim_world *world, const char *text, sim_error *error) {
    if (strspn(text, "0123456789abcdef") != strlen(text)) return refuse_damaged(error, "generator");
    sim_rules_change(world)->generator = strtoull(text, NULL, 16);
    return true;
}

static bool read_rules(sim_world *world, proto_reader *reader, const cJSON *saved) {
    sim_error *error = reader->error;
    rules_spec spec = {0};
    if (!proto_fields_read(reader, rules_fields, saved, "rules", (sim_values){.data = &spec})) return false;
    if (!spec.script.source) return FAIL(error, MISSING_FIELD, "source", "a scene's rules need their source");
    return sim_rules_take_source(world, &spec.script, false, error) &&
           (!spec.state || read_state(world, spec.state, error)) &&
           (!spec.timers || read_timers(world, reader, spec.timers)) &&
           (!spec.generator || read_generator(world, spec.generator, error));
}

bool proto_scene_rules_read(sim_world *world, sim_rules_settings settings, const cJSON *saved, sim_error *error) {
    world->state.rules = (sim_rules){.generator = settings.seed, .settings = settings};
    if (!saved) return true;
    proto_reader reader = {.error = error};
    const bool ok =
        sim_begin(world, &(sim_origin){0}, error) && sim_end(world, read_rules(world, &reader, saved), error);
    proto_reader_free(&reader);
    return ok;
}
