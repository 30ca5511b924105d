#include "json/validate.h"

#include "simulation/base/text.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A body lies this much deeper in a scene than in an `add`. Whatever `add` took, `load` must take too.
enum { SCENE_DEPTH = 3 };

// Before 1.7.19, cJSON reads only this much of a number, with its sign.
enum { NUMBER_LENGTH_MAX = 63 };

// The NUL after the text matches nothing in the grammar, so looking at `*at` needs no check against `end`.
typedef struct scanner {
    char *start, *at, *end;
    uint64_t line, column, values;
    uint64_t deepest;
    bool has_nul;
    const proto_limits *limits;
    sim_error *error;
} scanner;

static const char not_text[] = "this is not UTF-8 text; save or send it as UTF-8";

static bool refuse(const scanner *scan, const char *reason) {
    // Wherever it is, this is the cause: a file in UTF-16, for one, is full of NULs.
    const size_t left = (size_t)(scan->end - scan->at);
    if (left > 0 && (*scan->at == '\0' || sim_text_character_size(scan->at, left) == 0)) reason = not_text;

    uint64_t line = scan->line ? scan->line : 1;
    uint64_t column = scan->column + 1;
    for (const char *at = scan->start; at < scan->at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    return FAIL(scan->error, BAD_JSON, NULL, "line %" PRIu64 ", column %" PRIu64 ": %s%s", line, column,
                scan->at == scan->end ? "the command ends too soon; " : "", reason);
}

static bool skip(scanner *scan, char wanted) {
    const bool found = *scan->at == wanted;
    scan->at += found;
    return found;
}

static bool skip_word(scanner *scan, const char *word) {
    const bool found = strncmp(scan->at, word, strlen(word)) == 0;
    if (found) scan->at += strlen(word);
    return found;
}

static void skip_space(scanner *scan) {
    while (*scan->at == ' ' || *scan->at == '\t' || *scan->at == '\r' || *scan->at == '\n') scan->at++;
}

static size_t skip_digits(scanner *scan) {
    const char *first = scan->at;
    while (*scan->at >= '0' && *scan->at <= '9') scan->at++;
    return (size_t)(scan->at - first);
}

static bool is_inexact(const char *digits, size_t count) {
    static const char largest[] = "9007199254740992";
    const size_t width = sizeof largest - 1;
    return count > width || (count == width && memcmp(digits, largest, width) > 0);
}

// The result has an exponent, so a second scan of it, as of a log, does not take it for an inexact integer.
static void rewrite_number(char *digits, size_t size, double value) {
    char text[sizeof "1.7976931348623157e+308"] = "1e999";
    if (isfinite(value)) (void)snprintf(text, sizeof text, "%.16e", fabs(value));
    assert(strlen(text) <= size);
    memset(digits, ' ', size);
    for (size_t i = 0; text[i]; i++) digits[i] = text[i];
}

static bool scan_number(scanner *scan) {
    const bool negative = skip(scan, '-');
    char *digits = scan->at;
    const size_t count = skip_digits(scan);
    if (count == 0) return refuse(scan, "expected a digit");
    if (count > 1 && digits[0] == '0') return refuse(scan, "a number cannot have a leading zero");
    if (skip(scan, '.') && skip_digits(scan) == 0) return refuse(scan, "expected a digit after the point");
    if (skip(scan, 'e') || skip(scan, 'E')) {
        if (!skip(scan, '+')) skip(scan, '-');
        if (skip_digits(scan) == 0) return refuse(scan, "expected a digit in the exponent");
    }
    const size_t size = (size_t)(scan->at - digits);
    if (size == count && is_inexact(digits, count)) {
        rewrite_number(digits, size, INFINITY);
    } else if (size + negative > NUMBER_LENGTH_MAX) {
        rewrite_number(digits, size, strtod(digits, NULL));
    }
    return true;
}

// Reads \uXXXX. Gives -1, and does not move, if that is not what comes next.
static long skip_code_unit(scanner *scan) {
    if (scan->at[0] != '\\' || scan->at[1] != 'u') return -1;
    long unit = 0;
    for (int i = 2; i < 6; i++) {
        const char digit = scan->at[i];
        const int letter = digit | 0x20;
        if (digit >= '0' && digit <= '9') {
            unit = unit * 16 + (digit - '0');
        } else if (letter >= 'a' && letter <= 'f') {
            unit = unit * 16 + (letter - 'a' + 10);
        } else {
            return -1;
        }
    }
    scan->at += 6;
    return unit;
}

static bool scan_escape(scanner *scan) {
    if (scan->at[1] && strchr("\"\\/bfnrt", scan->at[1])) {
        scan->at += 2;
        return true;
    }
    const long unit = skip_code_unit(scan);
    if (unit < 0) return refuse(scan, "a backslash must begin \\\", \\\\, \\/, \\b, \\f, \\n, \\r, \\t or \\uXXXX");
    if (unit == 0) scan->has_nul = true;
    if (unit < 0xD800 || unit > 0xDFFF) return true;
    const long low = unit < 0xDC00 ? skip_code_unit(scan) : -1;
    return (low >= 0xDC00 && low <= 0xDFFF) || refuse(scan, "half of a surrogate pair is not a character");
}

// It starts after the opening quote.
static bool scan_string(scanner *scan) {
    while (!skip(scan, '"')) {
        if (scan->at == scan->end) return refuse(scan, "expected a closing quote");
        if ((unsigned char)*scan->at < ' ') return refuse(scan, "a control character in a string must be escaped");
        if (*scan->at == '\\') {
            if (!scan_escape(scan)) return false;
            continue;
        }
        const size_t size = sim_text_character_size(scan->at, (size_t)(scan->end - scan->at));
        if (size == 0) return refuse(scan, not_text);
        scan->at += size;
    }
    return true;
}

static bool scan_key(scanner *scan) {
    if (!skip(scan, '"')) return refuse(scan, "expected a field's name in double quotes");
    if (!scan_string(scan)) return false;
    skip_space(scan);
    return skip(scan, ':') || refuse(scan, "expected a colon");
}

static bool is_scene_next(const scanner *scan) {
    char key[sizeof "\"scene\""] = "";
    if ((size_t)(scan->end - scan->at) < sizeof key) return false;
    memcpy(key, scan->at, sizeof key - 1);
    return sim_text_same_name(key, "\"scene\"");
}

// Python's json module writes these by default.
static bool is_nonfinite_next(const scanner *scan) {
    const char *word = scan->at + (*scan->at == '-');
    return (*word == 'N' && strncmp(word, "NaN", strlen("NaN")) == 0) ||
           (*word == 'I' && strncmp(word, "Infinity", strlen("Infinity")) == 0);
}

static bool scan_value(scanner *scan, uint64_t depth);

// It starts after the opening bracket of a list or an object.
static bool scan_members(scanner *scan, char closer, uint64_t depth) {
    if (depth > scan->deepest) {
        return FAIL(scan->error, LIMIT, NULL, "lists and objects are nested deeper than the limit of %" PRIu64,
                    scan->limits->nesting);
    }
    skip_space(scan);
    if (skip(scan, closer)) return true;
    do {
        skip_space(scan);
        if (*scan->at == closer) return refuse(scan, "JSON allows no comma before a closing bracket");
        if (depth == 1) scan->deepest = scan->limits->nesting + (is_scene_next(scan) ? SCENE_DEPTH : 0);
        if (closer == '}' && !scan_key(scan)) return false;
        if (!scan_value(scan, depth)) return false;
        skip_space(scan);
    } while (skip(scan, ','));
    return skip(scan, closer) || refuse(scan, closer == '}' ? "expected a comma or }" : "expected a comma or ]");
}

static bool scan_value(scanner *scan, uint64_t depth) {
    if (++scan->values > scan->limits->values) {
        return FAIL(scan->error, LIMIT, NULL, "the command has more values than the limit of %" PRIu64 "; split it",
                    scan->limits->values);
    }
    skip_space(scan);
    if (skip(scan, '{')) return scan_members(scan, '}', depth + 1);
    if (skip(scan, '[')) return scan_members(scan, ']', depth + 1);
    if (skip(scan, '"')) return scan_string(scan);
    if (is_nonfinite_next(scan)) return refuse(scan, "JSON has no NaN or Infinity; give a finite number");
    if (*scan->at == '-' || (*scan->at >= '0' && *scan->at <= '9')) return scan_number(scan);
    if (skip_word(scan, "true") || skip_word(scan, "false") || skip_word(scan, "null")) return true;
    return refuse(scan, depth > 0 ? "expected a JSON value" : "expected a JSON object, such as {\"cmd\":\"help\"}");
}

// In valid JSON a backslash occurs only inside a string, where it always begins an escape.
static void replace_nul_escapes(char *text) {
    char *out = text;
    while (*text) {
        if (strncmp(text, "\\u0000", 6) == 0) {
            *out++ = PROTO_NUL[0];
            *out++ = PROTO_NUL[1];
            text += 6;
            continue;
        }
        if (*text == '\\') *out++ = *text++;
        *out++ = *text++;
    }
    *out = '\0';
}

bool proto_json_validate(char *text, const proto_text *source, const proto_limits *limits, sim_error *error) {
    scanner scan = {
        .start = text,
        .at = text,
        .end = text + source->size,
        .line = source->line,
        .column = source->column,
        .deepest = limits->nesting,
        .limits = limits,
        .error = error,
    };
    if (!scan_value(&scan, 0)) return false;
    skip_space(&scan);
    if (scan.at != scan.end)
        return refuse(&scan, "text follows the command; send one command a line, or in a list put commas between");
    if (scan.has_nul) replace_nul_escapes(text);
    return true;
}
