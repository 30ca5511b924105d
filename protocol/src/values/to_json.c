#include "values/values.h"

#include "json/number.h"

#include <protocol/protocol.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// A builder goes through a value twice: first with no block, to measure it.
typedef struct builder {
    const char *at;
    bool is_command;
    cJSON *nodes;
    char *texts;
    size_t node_count, text_bytes;
} builder;

static char *take_text(builder *self, size_t size) {
    self->text_bytes += size;
    return self->nodes ? self->texts + self->text_bytes - size : NULL;
}

static char *text_of_integer(builder *self, int64_t integer) {
    char *text = take_text(self, NUMBER_SIZE_MAX + 2);
    if (!text) return NULL;
    *text = '-';
    *proto_number_write_integer(text + (integer < 0), integer < 0 ? -(uint64_t)integer : (uint64_t)integer) = '\0';
    return text;
}

static char *text_of_string(builder *self, rules_span string) {
    if (strlen(string.bytes) == string.size) return (char *)string.bytes;
    char *text = take_text(self, 2 * string.size + 1);
    if (!text) return NULL;
    char *end = text;
    for (size_t i = 0; i < string.size; i++) {
        if (string.bytes[i] == '\0') *end++ = PROTO_NUL[0];
        *end++ = (char)(string.bytes[i] == '\0' ? PROTO_NUL[1] : string.bytes[i]);
    }
    *end = '\0';
    return text;
}

static cJSON *build(builder *self);

static cJSON *build_entries(builder *self, rules_item table, bool is_list) {
    cJSON *first = NULL;
    cJSON **link = &first;
    for (uint64_t i = 0; i < (uint64_t)table.listed + table.keyed; i++) {
        const rules_item key =
            i < table.listed ? (rules_item){RULES_INTEGER, .integer = (int64_t)i + 1} : rules_read(&self->at);
        char *name = is_list                   ? NULL
                     : key.tag == RULES_STRING ? text_of_string(self, key.string)
                                               : text_of_integer(self, key.integer);
        cJSON *entry = build(self);
        if (!entry) continue;
        entry->string = name;
        *link = entry;
        link = &entry->next;
    }
    return first;
}

static double number_of(const builder *self, int64_t integer) {
    const bool is_exact = integer >= -(int64_t)NUMBER_INTEGER_MAX && integer <= (int64_t)NUMBER_INTEGER_MAX;
    return is_exact || !self->is_command ? (double)integer : INFINITY;
}

static cJSON *build(builder *self) {
    const size_t index = self->node_count++;
    const rules_item item = rules_read(&self->at);
    cJSON node = {.type = cJSON_Number};
    switch (item.tag) {
    case RULES_NIL: node.type = cJSON_NULL; break;
    case RULES_FALSE: node.type = cJSON_False; break;
    case RULES_TRUE: node.type = cJSON_True; break;
    case RULES_INTEGER: node.valuedouble = number_of(self, item.integer); break;
    case RULES_FLOAT: node.valuedouble = item.number; break;
    case RULES_STRING: node = (cJSON){.type = cJSON_String, .valuestring = text_of_string(self, item.string)}; break;
    case RULES_TABLE:
    case RULES_VECTOR:
        node.type = item.listed > 0 && item.keyed == 0 ? cJSON_Array : cJSON_Object;
        node.child = build_entries(self, item, node.type == cJSON_Array);
        break;
    }
    if (!self->nodes) return NULL;
    self->nodes[index] = node;
    return &self->nodes[index];
}

cJSON *proto_value_tree(rules_span value, bool is_command) {
    builder measured = {.at = value.bytes};
    build(&measured);
    cJSON *nodes = malloc(measured.node_count * sizeof *nodes + measured.text_bytes);
    if (!nodes) return NULL;
    return build(&(builder){value.bytes, is_command, nodes, .texts = (char *)(nodes + measured.node_count)});
}

rules_span proto_state_value(const sim_rules *rules) {
    static const char empty_table[1 + 2 * sizeof(uint32_t)] = {RULES_TABLE};
    return rules->state ? (rules_span){rules->state->bytes, rules->state->size}
                        : (rules_span){empty_table, sizeof empty_table};
}

void proto_state_write(proto_json *out, const sim_world *world) {
    cJSON *tree = proto_value_tree(proto_state_value(&world->state.rules), false);
    out->failed |= !tree;
    if (tree) proto_json_tree(out, "state", tree);
    free(tree);
}
