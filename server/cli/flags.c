#include "cli/flags.h"

#include "cli/cli.h"
#include "util/stderr_log.h"

#include <assert.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// These are the results of getopt_long with SHORT_OPTIONS. A flag from the table gives FIRST_FLAG plus its index, or
// its letter.
#define SHORT_OPTIONS "-:h"
enum { OPERAND = 1, HELP = 'h', VALUE_MISSING = ':', UNKNOWN = '?', FIRST_FLAG = 256 };

void flags_add(flag_set *set, const flag *flags) {
    for (; flags->name; flags++) {
        assert(set->count < FLAGS_MAX);
        set->flags[set->count++] = *flags;
    }
}

static void print_help(const flag_set *set) {
    printf("%s\n", set->usage);
    for (const flag *option = set->flags; option < set->flags + set->count; option++) {
        char form[64];
        const char letter[] = {option->letter ? '-' : '\0', option->letter, ',', ' ', '\0'};
        snprintf(form, sizeof form, "%s--%s %s", letter, option->name, option->value ? option->value : "");
        printf("  %-26s%s", form, option->help);
        if (option->whole) printf(" (%" PRIu64 ")", *option->whole);
        if (option->text && *option->text) printf(" (%s)", *option->text);
        putchar('\n');
    }
}

static bool store_number(const flag *option, const char *value) {
    char *end = NULL;
    const double number = strtod(value, &end);
    const bool in_range = end != value && *end == '\0' && number >= option->min && number <= option->max;
    if (!in_range || (option->whole && number != (double)(uint64_t)number)) {
        stderr_log_error("--%s takes a %snumber from %.16g to %.16g, not \"%s\"", option->name,
                         option->whole ? "whole " : "", option->min, option->max, value);
        return false;
    }
    if (option->whole) *option->whole = (uint64_t)number;
    if (option->real) *option->real = number;
    return true;
}

static bool store(const flag *option, const char *value) {
    if (option->texts && option->texts->count == WORDS_MAX) {
        stderr_log_error("--%s may be given at most %d times", option->name, WORDS_MAX);
        return false;
    }
    if (option->given) *option->given = true;
    if (option->on) *option->on = true;
    if (option->text) *option->text = value;
    if (option->texts) option->texts->items[option->texts->count++] = value;
    return !(option->whole || option->real) || store_number(option, value);
}

static bool store_operand(const char *command, const char *word, const char **operand) {
    if (operand && !*operand) {
        *operand = word;
        return true;
    }
    stderr_log_error("unexpected \"%s\"; see orrery %s --help", word, command);
    return false;
}

static void describe_to_getopt(const flag_set *set, struct option *options, char *letters) {
    for (size_t i = 0; i < set->count; i++) {
        const flag *option = &set->flags[i];
        const int argument = option->on ? no_argument : required_argument;
        options[i] = (struct option){option->name, argument, NULL, FIRST_FLAG + (int)i};
        if (option->letter) *letters++ = option->letter;
        if (option->letter && !option->on) *letters++ = ':';
    }
    options[set->count] = (struct option){"help", no_argument, NULL, HELP};
}

static const flag *flag_of(const flag_set *set, int found) {
    if (found >= FIRST_FLAG) return &set->flags[found - FIRST_FLAG];
    const flag *option = set->flags;
    while (option->letter != found) option++;
    return option;
}

static bool take(const flag_set *set, int found, const char *command, const char *word, const char **operand) {
    switch (found) {
    case OPERAND: return store_operand(command, word, operand);
    case HELP: print_help(set); return false;
    case VALUE_MISSING: stderr_log_error("%s needs a value", word); return false;
    case UNKNOWN: stderr_log_error("%s has no flag \"%s\"; see orrery %s --help", command, word, command); return false;
    default: return store(flag_of(set, found), optarg);
    }
}

bool flags_read(const flag_set *set, int argc, char **argv, const char **operand, int *status) {
    struct option options[FLAGS_MAX + 2] = {{0}};
    char letters[sizeof SHORT_OPTIONS + 2 * FLAGS_MAX] = SHORT_OPTIONS;
    describe_to_getopt(set, options, letters + sizeof SHORT_OPTIONS - 1);
    for (;;) {
        const char *word = argv[optind];
        const int found = getopt_long(argc, argv, letters, options, NULL);
        *status = found == HELP ? STATUS_OK : STATUS_USAGE;
        if (found == -1) break;
        if (!take(set, found, argv[0], word, operand)) return false;
    }
    for (int i = optind; i < argc; i++) { // These are the operands after "--".
        if (!store_operand(argv[0], argv[i], operand)) return false;
    }
    return true;
}
