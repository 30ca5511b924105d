#include "formats/document.h"

#include "formats/xml.h"
#include "simulation/base/text.h"
#include "json/validate.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

// ---- Files

static bool starts_with(const level_file *file, const char *bytes) {
    return file->size >= strlen(bytes) && memcmp(file->bytes, bytes, strlen(bytes)) == 0;
}

static level_file without_mark(level_file file) {
    return starts_with(&file, "\xEF\xBB\xBF") ? (level_file){file.path, file.bytes + 3, file.size - 3} : file;
}

static bool is_utf16(const level_file *file) {
    return starts_with(file, "\xFF\xFE") || starts_with(file, "\xFE\xFF") ||
           (file->size >= 2 && memchr(file->bytes, 0, 2));
}

// Gives the first character that is neither space nor part of a byte-order mark, in UTF-8 or UTF-16; or else 0.
static char first_character(const level_file *file) {
    for (size_t i = 0; i < file->size; i++) {
        if (!strchr(SPACE "\xEF\xBB\xBF\xFE\xFF", file->bytes[i])) return file->bytes[i];
    }
    return 0;
}

// A node for each tile would take forty times the memory of its text, so each list of tiles is made a string in place.
static void quote_tile_lists(char *json) {
    static const char key[] = "\"data\"";
    for (char *at = json; (at = strchr(at, '"'));) {
        const bool is_data = strncmp(at, key, strlen(key)) == 0;
        for (at++; *at != '"'; at++) at += *at == '\\';
        at++;
        if (!is_data) continue;
        char *open = at + strspn(at, SPACE ":");
        if (*open != '[') continue;
        char *close = open + 1 + strspn(open + 1, SPACE ",.0123456789");
        if (*close != ']' || close == open + 1) continue;
        *open = *close = '"';
        at = close + 1;
    }
}

static cJSON *parse(const char *bytes, size_t size, bool has_tiles, sim_error *error) {
    const proto_limits limits = {.nesting = 2 * (uint64_t)LEVEL_XML_DEPTH_MAX, .values = UINT64_MAX};
    char *text = calloc(size + 1, 1);
    cJSON *tree = NULL;
    sim_error_set_for_memory(error);
    if (text && proto_json_validate(memcpy(text, bytes, size), &(proto_text){.size = size}, &limits, error)) {
        if (has_tiles) quote_tile_lists(text);
        tree = cJSON_Parse(text);
    }
    free(text);
    return tree;
}

cJSON *level_json_parse(const char *bytes, size_t size, sim_error *error) {
    return parse(bytes, size, false, error);
}

// The validator's messages speak of a command, and some end in advice on sending one.
static void refuse_json(level_job *job, sim_error *error) {
    char *advice = strstr(error->message, "; send ");
    if (advice) *advice = '\0';
    const char *word = strstr(error->message, "command");
    const int before = (int)(word ? (size_t)(word - error->message) : strlen(error->message));
    level_set_failure(job, "%.*s%s%s", before, error->message, word ? "JSON" : "",
                      word ? word + strlen("command") : "");
}

static const cJSON *read_tree(level_job *job, const level_file *file) {
    const char first = first_character(file);
    if (first == '<') return level_xml_read(job, file);
    if (first != '{') {
        level_set_failure(job,
                          first ? "it is neither XML nor a JSON object, so it is no file of Tiled's" : "it is empty");
    } else if (is_utf16(file)) {
        level_set_failure(job, "it is JSON in UTF-16; save it as UTF-8");
    } else {
        sim_error error;
        const level_file text = without_mark(*file);
        cJSON *tree = parse(text.bytes, text.size, true, &error);
        if (tree) return level_keep(job, tree);
        refuse_json(job, &error);
    }
    return NULL;
}

const cJSON *level_document_read(level_job *job, const level_file *file, const char *type) {
    const cJSON *root = read_tree(job, file);
    const char *found = level_text(root, "type");
    if (*found && strcmp(found, type) != 0) level_set_failure(job, "it holds a \"%.64s\", not a Tiled %s", found, type);
    return job->failed ? NULL : root;
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && sim_text_equal_ignoring_case(dot, extension);
}

static bool mentions(const level_file *file, const char *text) {
    for (level_file rest = *file; rest.size > 0; rest.bytes++, rest.size--) {
        if (*rest.bytes == *text && starts_with(&rest, text)) return true;
    }
    return false;
}

bool level_is_map(const level_file *file) {
    if (has_extension(file->path, ".tmx") || has_extension(file->path, ".tmj") || first_character(file) == '<')
        return true;
    if (!mentions(file, "\"tilewidth\"")) return false;
    sim_error error;
    const level_file text = without_mark(*file);
    cJSON *tree = parse(text.bytes, text.size, true, &error);
    const bool is_map = level_member(tree, "tilewidth") && !level_member(tree, "cmd");
    cJSON_Delete(tree);
    return is_map;
}

// ---- Members

const cJSON *level_member(const cJSON *node, const char *name) {
    const cJSON *member = cJSON_IsObject(node) ? cJSON_GetObjectItemCaseSensitive(node, name) : NULL;
    return cJSON_IsNull(member) ? NULL : member;
}

const char *level_text(const cJSON *node, const char *name) {
    const char *text = cJSON_GetStringValue(level_member(node, name));
    return text ? text : "";
}

bool level_text_is(const cJSON *node, const char *name, const char *text) {
    return strcmp(level_text(node, name), text) == 0;
}

bool level_flag(const cJSON *node, const char *name) {
    const cJSON *member = level_member(node, name);
    return cJSON_IsTrue(member) || cJSON_GetNumberValue(member) == 1 || level_text_is(node, name, "1") ||
           level_text_is(node, name, "true");
}

const cJSON *level_first(level_job *job, const cJSON *node, const char *name) {
    const cJSON *list = level_member(node, name);
    if (cJSON_IsArray(list) || cJSON_IsObject(list)) return list->child;
    if (list) level_set_failure(job, "%s must be a list", name);
    return NULL;
}

size_t level_count(const cJSON *first) {
    size_t count = 0;
    for (; first; first = first->next) count++;
    return count;
}

static double number_in(const cJSON *member) {
    if (!cJSON_IsString(member)) return cJSON_GetNumberValue(member);
    char *end = NULL;
    const double number = strtod(member->valuestring, &end);
    return end > member->valuestring && end[strspn(end, SPACE)] == '\0' ? number : (double)NAN;
}

// Tiled writes six significant digits in TMX, and more in JSON. Both must give one scene.
static double to_six_digits(double number) {
    double scale = 1;
    while (scale < 1e9 && fabs(number) * scale < 1e5) scale *= 10;
    return round(number * scale) / scale;
}

double level_real(level_job *job, const cJSON *node, const char *name) {
    const cJSON *member = level_member(node, name);
    const double number = member ? number_in(member) : 0;
    if (fabs(number) <= 1e9) return to_six_digits(number);
    level_set_failure(job, "%s must be a number from -1e9 to 1e9", name);
    return 0;
}

int64_t level_whole(level_job *job, const cJSON *node, const char *name, int64_t min, int64_t max) {
    const cJSON *member = level_member(node, name);
    const double number = member ? number_in(member) : 0;
    if (number >= (double)min && number <= (double)max && number == floor(number)) return (int64_t)number;
    level_set_failure(job, "%s must be a whole number from %" PRId64 " to %" PRId64, name, min, max);
    return 0;
}
