// This edit gives a world its rules, or takes them away.
#include "simulation/edits/edits.h"

#include <stdlib.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// A source is the same, to its hash, whichever editor saved it. The caller frees the result.
static char *with_plain_line_ends(const char *source) {
    if (strncmp(source, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) source += strlen(BYTE_ORDER_MARK);
    char *plain = malloc(strlen(source) + 1);
    for (char *end = plain; end; source++) {
        if (source[0] == '\r' && source[1] == '\n') continue;
        *end++ = (char)(*source == '\r' ? '\n' : *source);
        if (!*source) break;
    }
    return plain;
}

bool sim_rules_take_source(sim_world *world, const sim_rules_args *args, bool is_new, sim_error *error) {
    sim_rules *rules = sim_rules_change(world);
    char *source = with_plain_line_ends(args->source);
    if (!source) return FAIL_FOR_MEMORY(error);
    const bool ok =
        (source[0] || FAIL(error, BAD_VALUE, "source", "the source is empty; to take the rules away, give false")) &&
        sim_rules_set_parcel(world, &rules->source, source, strlen(source), error) &&
        sim_rules_set_parcel(world, &rules->file, args->file, args->file ? strlen(args->file) : 0, error) &&
        world->config->runner->compile(world, rules, is_new, &rules->handlers, error);
    free(source);
    return ok;
}

// Those who joined before there were rules are new to them.
static bool announce_start(sim_world *world, sim_error *error) {
    const sim_players *players = &world->state.players;
    bool ok = sim_calls_announce(world, ON_START, NULL, NULL, error);
    for (size_t i = 0; ok && i < players->list.count; i++)
        ok = sim_calls_announce(world, ON_JOIN, players->list.items[i].name, NULL, error);
    return ok;
}

static bool check_rules(sim_values values, sim_error *error) {
    const sim_rules_args *args = values.data;
    return args->source || !args->file || FAIL(error, MISSING_FIELD, "source", "file names a source; give that too");
}

static bool apply_rules(sim_world *world, sim_values values, sim_error *error) {
    const sim_rules_args *args = values.data;
    const bool had_rules = world->state.rules.source != NULL;
    if (!args->source) {
        if (had_rules) sim_rules_clear(world);
        return true;
    }
    return sim_rules_take_source(world, args, true, error) && (had_rules || announce_start(world, error));
}

// clang-format off
const sim_field sim_rules_fields[] = {
    {MEMBER(sim_rules_args, source), FIELD_TEXT, FIELD_OPTIONAL, .max = SOURCE_BYTES_MAX, .default_text = "as it is",
     .doc = "A Lua 5.4 script of up to 1 MiB. New rules keep the state and the timers; false takes all away."},
    {MEMBER(sim_rules_args, file), FIELD_TEXT, .max = FILE_NAME_MAX, .default_text = "rules",
     .doc = "What errors call the script. No file is opened."},
    {0},
};
// clang-format on

const sim_edit_type sim_set_rules = {"rules", sim_rules_fields, sizeof(sim_rules_args), .check = check_rules,
                                     .apply = apply_rules};
