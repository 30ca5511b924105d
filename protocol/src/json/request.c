#include "json/request.h"

#include "simulation/base/text.h"
#include "json/validate.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

proto_limits proto_limits_default(void) {
    return (proto_limits){
        .message_bytes = 16U << 20,
        .nesting = 32,
        .values = 4000000,
        .bodies = 1000000,
        .links = 2000000,
        .step_ticks = 10000000,
        .worlds = 10000,
        .connections = 10000,
        .waiting_commands = 10000,
        .memory_bytes = (uint64_t)4 << 30,
        .backlog_bytes = 16U << 20,
        .input_bytes = 256U << 20,
        .output_bytes = 1U << 30,
        .command_ms = 1000,
    };
}

proto_limits proto_limits_for_files(void) {
    return (proto_limits){.message_bytes = SIZE_MAX / 2, .nesting = 2 * PROTO_NESTING_MAX, .values = UINT64_MAX};
}

static bool copy_text(proto_request *self, const proto_text *text, const proto_limits *limits) {
    if (text->oversized || text->size > limits->message_bytes) {
        return FAIL(&self->error, LIMIT, NULL, "the command is longer than the limit of %" PRIu64 " bytes; split it",
                    limits->message_bytes);
    }
    if (text->unclosed) {
        return FAIL(&self->error, BAD_JSON, NULL,
                    "line %" PRIu64 ", column %" PRIu64 ": the list of commands ends too soon; expected ]", text->line,
                    text->column + 1);
    }
    self->text = malloc(text->size + 1);
    if (!self->text) return FAIL_FOR_MEMORY(&self->error);
    if (text->size > 0) memcpy(self->text, text->bytes, text->size);
    self->text[text->size] = '\0';
    return true;
}

proto_request *proto_request_create(const proto_limits *limits, const proto_text *text) {
    proto_request *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (proto_request){.source = *text};
    self->source.bytes = NULL;
    self->refused = !copy_text(self, text, limits);
    if (self->refused) self->source.size = 0;
    return self;
}

static bool check_text(proto_request *self, const proto_limits *limits) {
    if (!proto_json_validate(self->text, &self->source, limits, &self->error)) return false;
    return self->text[strspn(self->text, " \t\r\n")] == '{' ||
           FAIL(&self->error, BAD_JSON, NULL,
                "a command is one JSON object, such as {\"cmd\":\"help\"}; to send several at once, use batch");
}

void proto_request_parse(proto_request *self, const proto_limits *limits) {
    if (self->json || self->refused) return;
    self->checked = self->checked || check_text(self, limits);
    if (self->checked) self->json = cJSON_Parse(self->text);
    if (self->checked && !self->json) (void)FAIL_FOR_MEMORY(&self->error);
    self->refused = !self->json;
}

proto_request *proto_parse(const proto_limits *limits, const proto_text *text) {
    proto_request *self = proto_request_create(limits, text);
    if (self) proto_request_parse(self, limits);
    return self;
}

// cJSON would end a string at U+0000, which the check rewrites.
cJSON *proto_json_parse_own(const char *json) {
    if (!strstr(json, "\\u0000")) return cJSON_Parse(json);
    const proto_limits limits = proto_limits_for_files();
    char *text = sim_text_copy(json);
    sim_error error;
    const bool valid = text && proto_json_validate(text, &(proto_text){.size = strlen(json)}, &limits, &error);
    cJSON *tree = valid ? cJSON_Parse(text) : NULL;
    free(text);
    return tree;
}

size_t proto_request_bytes(const proto_request *self) {
    return sizeof *self + self->source.size;
}

void proto_request_destroy(proto_request *request) {
    if (!request) return;
    cJSON_Delete(request->json);
    free(request->text);
    free(request);
}

const cJSON *proto_request_id(const cJSON *command) {
    const cJSON *id = command ? proto_json_given(command, "id") : NULL;
    return id && (cJSON_IsString(id) || (cJSON_IsNumber(id) && isfinite(id->valuedouble))) ? id : NULL;
}
