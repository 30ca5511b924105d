#include "request.h"

#include "scan.h"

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
    };
}

proto_limits limits_for_files(void) {
    return (proto_limits){.message_bytes = SIZE_MAX / 2, .nesting = 2 * PROTO_NESTING_MAX, .values = UINT64_MAX};
}

static bool parse_copy(proto_request *request, const proto_text *text, const proto_limits *limits) {
    char *copy = request->text;
    if (!scan_json(copy, text, limits, &request->why)) return false;
    if (copy[strspn(copy, " \t\r\n")] != '{') {
        return FAIL(&request->why, BAD_JSON, NULL,
                    "a command is one JSON object, such as {\"cmd\":\"help\"}; to send several at once, use batch");
    }
    request->json = cJSON_Parse(copy);
    return request->json || FAIL_FOR_MEMORY(&request->why);
}

static bool parse(proto_request *request, const proto_text *text, const proto_limits *limits) {
    if (text->oversized || text->size > limits->message_bytes) {
        return FAIL(&request->why, LIMIT, NULL, "the command is longer than the limit of %" PRIu64 " bytes; split it",
                    limits->message_bytes);
    }
    if (text->unclosed) {
        return FAIL(&request->why, BAD_JSON, NULL,
                    "line %" PRIu64 ", column %" PRIu64 ": the list of commands ends too soon; expected ]", text->line,
                    text->column + 1);
    }
    request->text = malloc(text->size + 1);
    if (!request->text) return FAIL_FOR_MEMORY(&request->why);
    if (text->size > 0) memcpy(request->text, text->bytes, text->size);
    request->text[text->size] = '\0';
    return parse_copy(request, text, limits);
}

proto_request *proto_parse(const proto_limits *limits, const proto_text *text) {
    proto_request *request = malloc(sizeof *request);
    if (!request) return NULL;
    *request = (proto_request){.size = text->size, .line = text->line, .indented = text->indented};
    parse(request, text, limits);
    return request;
}

void proto_request_destroy(proto_request *request) {
    if (!request) return;
    cJSON_Delete(request->json);
    free(request->text);
    free(request);
}

const cJSON *request_id(const cJSON *command) {
    const cJSON *id = command ? json_given(command, "id") : NULL;
    return id && (cJSON_IsString(id) || (cJSON_IsNumber(id) && isfinite(id->valuedouble))) ? id : NULL;
}
