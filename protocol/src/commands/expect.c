// `expect` makes a script a test. It looks at what `get` or `stats` would give, so it knows every field they do.
#include "commands/commands.h"

#include "simulation/base/text.h"
#include "values/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES_MAX = 120 };

typedef struct expect_args {
    sim_subject subject;
    const char *field;
    const cJSON *equals;
    double within, above, below;
} expect_args;

static void prepare_expect(void *args) {
    ((expect_args *)args)->above = -INFINITY;
    ((expect_args *)args)->below = INFINITY;
}

static bool has_bound(const proto_call *self) {
    const expect_args *args = self->args;
    return GIVEN(self->values, args->above) || GIVEN(self->values, args->below);
}

static bool check_expect(proto_call *self) {
    const expect_args *args = self->args;
    const sim_values values = self->values;
    if (!sim_needs_at_most_one(GIVEN(values, args->subject.body), "body", GIVEN(values, args->subject.link), "link",
                               self->error))
        return false;
    if (args->equals) return true;
    if (GIVEN(values, args->within))
        return FAIL(self->error, MISSING_FIELD, "equals", "within needs the field \"equals\"");
    return has_bound(self) || FAIL(self->error, MISSING_FIELD, "equals", "expect needs one of equals, above and below");
}

// ---- Finding the value

// Gives the subject's fields as a tree that can be compared with `equals`, or NULL if memory ran out.
static cJSON *tree_of_subject(proto_world *world, const sim_subject *subject) {
    cJSON *tree = cJSON_CreateObject();
    bool ok = tree != NULL;
    if (subject->body.id != 0) {
        ok = ok && sim_entity_visit(&world->sim, BODY, subject->body.id, proto_field_add_to_tree, tree);
    } else if (subject->link.id != 0) {
        ok = ok && sim_entity_visit(&world->sim, LINK, subject->link.id, proto_field_add_to_tree, tree);
    } else {
        ok = cJSON_AddNumberToObject(tree, "tick", (double)proto_world_tick(world)) &&
             proto_stats_visit(world, proto_field_add_to_tree, tree);
    }
    if (!ok) cJSON_Delete(tree);
    return ok ? tree : NULL;
}

// Gives an object's member, or a list's entry by its index or as x or y. Only within `data` and `state` does letter
// case matter.
static const cJSON *part_of(const cJSON *value, const char *name, bool in_data) {
    if (cJSON_IsObject(value))
        return in_data ? cJSON_GetObjectItemCaseSensitive(value, name) : proto_json_given(value, name);
    const size_t digits = strspn(name, "0123456789");
    if (digits > 0 && digits < 9 && !name[digits]) return cJSON_GetArrayItem(value, (int)strtol(name, NULL, 10));
    if (sim_text_same_name(name, "x")) return cJSON_GetArrayItem(value, 0);
    return sim_text_same_name(name, "y") ? cJSON_GetArrayItem(value, 1) : NULL;
}

static void refuse_path(sim_error *error, const char *path, const char *name, const cJSON *parent) {
    sim_guess meant = {.typed = name};
    for (const cJSON *each = parent->child; each && each->string; each = each->next)
        sim_guess_offer(&meant, each->string);
    if (meant.best) {
        sim_error_set(error, BAD_VALUE, "field", "there is no field \"%s\"; did you mean \"%.64s\"?", path, meant.best);
    } else {
        sim_error_set(error, BAD_VALUE, "field",
                      "there is no field \"%s\"; get, stats and state show the fields there are", path);
    }
}

static const cJSON *follow(const cJSON *value, const char *path, sim_error *error) {
    bool in_data = false;
    for (const char *rest = path;; rest++) {
        char name[PATH_BYTES_MAX + 1];
        const size_t size = strcspn(rest, ".");
        (void)snprintf(name, sizeof name, "%.*s", (int)size, rest);
        const cJSON *part = part_of(value, name, in_data);
        if (!part) refuse_path(error, path, name, value);
        rest += size;
        if (!part || !*rest) return part;
        value = part;
        in_data |= sim_text_same_name(name, "data") || sim_text_same_name(name, "state");
    }
}

// ---- Judging it

static bool is_equal(const cJSON *actual, const cJSON *wanted, double within) {
    if (cJSON_IsNumber(actual)) return fabs(actual->valuedouble - cJSON_GetNumberValue(wanted)) <= within;
    const bool has_parts = cJSON_IsArray(actual) || cJSON_IsObject(actual);
    if (!has_parts) return cJSON_Compare(actual, wanted, true);
    const bool suits = cJSON_IsObject(wanted) || (cJSON_IsArray(wanted) && cJSON_IsArray(actual));
    if (!suits || cJSON_GetArraySize(actual) != cJSON_GetArraySize(wanted)) return false;
    const cJSON *in_order = actual->child;
    for (const cJSON *each = wanted->child; each && in_order; each = each->next, in_order = in_order->next) {
        const cJSON *part = cJSON_IsObject(wanted) ? part_of(actual, each->string, true) : in_order;
        if (!part || !is_equal(part, each, within)) return false;
    }
    return true;
}

static void say(proto_json *out, const char *words) {
    proto_json_append(out, words, strlen(words));
}

static void say_value(proto_json *out, const cJSON *value) {
    proto_json text = {0};
    proto_json_tree(&text, NULL, value);
    if (!text.failed) proto_json_append(out, text.bytes, text.size < PATH_BYTES_MAX ? text.size : PATH_BYTES_MAX);
    out->failed |= text.failed;
    free(text.bytes);
}

// The message quotes the fields as the client gave them.
static void say_given(proto_json *out, const proto_call *self, const char *words, const char *name) {
    const cJSON *given = proto_json_given(self->json, name);
    if (!given) return;
    say(out, words);
    say_value(out, given);
}

static bool fail_expectation(proto_call *self, const cJSON *actual) {
    proto_json out = {0};
    say_given(&out, self, " of body ", "body");
    say_given(&out, self, " of link ", "link");
    say(&out, " to be");
    say_given(&out, self, " ", "equals");
    say_given(&out, self, " within ", "within");
    say_given(&out, self, " above ", "above");
    say_given(&out, self, proto_json_given(self->json, "above") ? " and below " : " below ", "below");
    say(&out, ", but it is ");
    say_value(&out, actual);
    if (out.failed) {
        (void)FAIL_FOR_MEMORY(self->error);
    } else {
        sim_error_set(self->error, FAILED, NULL, "expected %s%.*s at tick %" PRIu64,
                      ((const expect_args *)self->args)->field, (int)out.size, out.bytes,
                      proto_world_tick(self->world));
    }
    free(out.bytes);
    return false;
}

static bool judge(proto_call *self, const cJSON *actual) {
    const expect_args *args = self->args;
    if (has_bound(self) && !cJSON_IsNumber(actual)) {
        return FAIL(self->error, BAD_VALUE, "field",
                    "above and below need a number, and %s is none; for a vector, add .x or .y", args->field);
    }
    const bool in_bounds = !has_bound(self) || (actual->valuedouble > args->above && actual->valuedouble < args->below);
    if (!in_bounds || (args->equals && !is_equal(actual, args->equals, args->within))) {
        return fail_expectation(self, actual);
    }
    proto_json_tree(self->reply, "actual", actual);
    return true;
}

static bool is_about_state(const expect_args *args) {
    char first[PATH_BYTES_MAX + 1];
    (void)snprintf(first, sizeof first, "%.*s", (int)strcspn(args->field, "."), args->field);
    return args->subject.body.id == 0 && args->subject.link.id == 0 && sim_text_same_name(first, "state");
}

static bool expect_of_state(proto_call *self) {
    cJSON *state = proto_value_tree(proto_state_value(&self->world->sim.state.rules), false);
    if (!state) return FAIL_FOR_MEMORY(self->error);
    state->string = (char *)"state";
    const cJSON subject = {.child = state, .type = cJSON_Object};
    const cJSON *actual = follow(&subject, ((const expect_args *)self->args)->field, self->error);
    const bool ok = actual && judge(self, actual);
    free(state);
    return ok;
}

static bool run_expect(proto_call *self) {
    const expect_args *args = self->args;
    if (is_about_state(args)) return expect_of_state(self);
    cJSON *subject = tree_of_subject(self->world, &args->subject);
    if (!subject) return FAIL_FOR_MEMORY(self->error);
    const cJSON *actual = follow(subject, args->field, self->error);
    const bool ok = actual && judge(self, actual);
    cJSON_Delete(subject);
    return ok;
}

// clang-format off
const proto_command proto_expect_commands[] = {
    {.name = "expect", .summary = "Fails unless a field of a body, of a link, of the stats or of the rules' state is as given.",
     .reply = "actual: the field's value", .reply_type = "actual: unknown",
     .example = "{'cmd':'expect','body':'ball','field':'pos.y','below':9}",
     .flags = READS | COSTS_WORLD, .args_size = sizeof(expect_args), .prepare = prepare_expect, .check = check_expect,
     .run = run_expect,
     FIELDS({GROUP(sim_subject_fields, offsetof(expect_args, subject))},
            {MEMBER(expect_args, field), FIELD_TEXT, FIELD_REQUIRED, .max = PATH_BYTES_MAX,
             .doc = "As get gives it, or with no body or link as stats does: mass, pos.y, data.team, hash. Or a part of "
                    "the rules' state: state.score.ann."},
            {MEMBER(expect_args, equals), FIELD_ANY, .doc = "What it must be: a number, a vector or any other value."},
            {MEMBER(expect_args, within), FIELD_DOUBLE, .max = 1e300, .default_text = "0",
             .doc = "How far each number may be from equals."},
            {MEMBER(expect_args, above), FIELD_DOUBLE, .min = -1e300, .max = 1e300, .doc = "It must be greater."},
            {MEMBER(expect_args, below), FIELD_DOUBLE, .min = -1e300, .max = 1e300, .doc = "It must be less."})},
    {0},
};
// clang-format on
