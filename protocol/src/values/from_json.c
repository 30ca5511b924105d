#include "values/values.h"

#include "json/number.h"
#include "json/request.h"

#include <protocol/protocol.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

void proto_value_write_string(rules_writer *out, const char *text) {
    if (!strstr(text, PROTO_NUL)) {
        rules_write_text(out, text);
        return;
    }
    char *bytes = malloc(strlen(text));
    size_t size = 0;
    for (; bytes && *text; text++) {
        const bool is_nul = strncmp(text, PROTO_NUL, 2) == 0;
        bytes[size++] = (char)(is_nul ? '\0' : *text);
        text += is_nul;
    }
    out->failed |= !bytes;
    if (bytes) rules_write(out, (rules_item){RULES_STRING, .string = {bytes, size}});
    free(bytes);
}

static void write_number(rules_writer *out, double number) {
    const bool is_whole = fabs(number) <= NUMBER_INTEGER_MAX && number == floor(number);
    rules_write(out, is_whole ? (rules_item){RULES_INTEGER, .integer = (int64_t)number}
                              : (rules_item){RULES_FLOAT, .number = number});
}

static void write_entries(rules_writer *out, const cJSON *json) {
    const uint32_t count = (uint32_t)cJSON_GetArraySize(json);
    if (cJSON_IsObject(json)) {
        rules_write(out, (rules_item){RULES_TABLE, .keyed = count});
    } else {
        const bool is_vector = count == 2 && cJSON_IsNumber(json->child) && cJSON_IsNumber(json->child->next);
        rules_write(out, (rules_item){is_vector ? RULES_VECTOR : RULES_TABLE, .listed = count});
    }
    for (const cJSON *each = json->child; each; each = each->next) {
        if (cJSON_IsObject(json)) proto_value_write_string(out, each->string);
        proto_value_write(out, each);
    }
}

void proto_value_write(rules_writer *out, const cJSON *json) {
    if (cJSON_IsNumber(json)) {
        write_number(out, json->valuedouble);
    } else if (cJSON_IsString(json)) {
        proto_value_write_string(out, json->valuestring);
    } else if (cJSON_IsArray(json) || cJSON_IsObject(json)) {
        write_entries(out, json);
    } else {
        rules_write(out, (rules_item){.tag = cJSON_IsTrue(json)    ? RULES_TRUE
                                             : cJSON_IsFalse(json) ? RULES_FALSE
                                                                   : RULES_NIL});
    }
}

void proto_value_write_json(rules_writer *out, const char *json) {
    cJSON *tree = proto_json_parse_own(json);
    out->failed |= !tree;
    if (tree) proto_value_write(out, tree);
    cJSON_Delete(tree);
}
