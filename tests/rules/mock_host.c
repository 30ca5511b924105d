#include "mock_host.h"

enum { ECHO = RULES_COMMAND, LOCATE, REFUSE };

static rules_span span_of(const char *text) {
    return (rules_span){text, strlen(text)};
}

static void write_table_with(rules_writer *out, const char *key) {
    rules_write(out, (rules_item){RULES_TABLE, .keyed = 1});
    rules_write_text(out, key);
}

static void serve(void *context, rules_request *request) {
    mock_host *self = context;
    rules_writer_clear(&self->answer);
    if (request->service == RULES_PRINT) {
        rules_append(&self->printed, request->argument);
        rules_append(&self->printed, span_of("\n"));
    } else if (request->service == ECHO) {
        rules_append(&self->answer, request->argument);
    } else if (request->service == LOCATE) {
        write_table_with(&self->answer, "pos");
        rules_write(&self->answer, (rules_item){RULES_VECTOR, .listed = 2});
        rules_write(&self->answer, (rules_item){RULES_FLOAT, .number = 3});
        rules_write(&self->answer, (rules_item){RULES_FLOAT, .number = 4});
    } else if (request->service == REFUSE) {
        rules_append(&self->answer, span_of("not today"));
        request->refused = true;
    }
    request->answer = rules_written(&self->answer);
}

void host_reopen(mock_host *self) {
    rules_close(self->script);
    const rules_def def = {span_of(self->source), span_of("on_start on_tick "), span_of("echo locate refuse "), serve,
                           self};
    rules_opened opened;
    self->script = rules_open(&def, &opened);
    self->is_fresh = true;
    self->fault = opened.fault;
    self->heap = opened.heap;
}

mock_host *host_open(const char *source) {
    mock_host *self = malloc(sizeof *self);
    *self = (mock_host){.source = malloc(strlen(source) + 1), .budget = 1000000, .memory = 4 << 20};
    memcpy(self->source, source, strlen(source) + 1);
    rules_write(&self->state, (rules_item){.tag = RULES_TABLE});
    host_reopen(self);
    return self;
}

mock_host *host_with(const char *top, const char *start, const char *body) {
    char source[4096];
    const int size = snprintf(source, sizeof source, "%s\nfunction on_start() %s\nend\nfunction on_tick()\n%s\nend",
                              top, start, body);
    assert_in_range(size, 0, sizeof source - 1);
    return host_open(source);
}

void host_close(mock_host *self) {
    rules_close(self->script);
    free(self->source);
    free(self->state.bytes);
    free(self->printed.bytes);
    free(self->answer.bytes);
    free(self);
}

bool host_call(mock_host *self, uint32_t handler) {
    if (!self->script) fail_msg("line %d: %s\n%s", self->fault.line, self->fault.message, self->source);
    rules_call call = {.tick = self->tick++,
                       .generator = self->generator,
                       .budget = self->budget,
                       .memory = self->memory,
                       .handler = handler,
                       .serve = serve,
                       .context = self};
    rules_writer inputs = {0};
    if (self->is_fresh) {
        write_table_with(&inputs, "ann");
        write_table_with(&inputs, "x");
        rules_write(&inputs, (rules_item){RULES_INTEGER, .integer = 1});
        call.state = rules_written(&self->state);
        call.inputs = rules_written(&inputs);
    }
    rules_result result;
    rules_run(self->script, &call, &result);
    free(inputs.bytes);
    self->is_fresh = false;
    self->fault = result.fault;
    self->spent = self->budget - result.budget;
    self->heap = result.heap;
    if (result.fault.kind != RULES_OK) return false;
    self->generator = result.generator;
    if (result.state.size > 0) {
        assert_int_equal(rules_measure_stored(result.state), result.state.size);
        self->state.size = 0;
        rules_append(&self->state, result.state);
    }
    return true;
}

void host_must_call(mock_host *self, uint32_t handler) {
    if (!host_call(self, handler)) fail_msg("line %d: %s\n%s", self->fault.line, self->fault.message, self->source);
}

const char *host_printed(mock_host *self) {
    *rules_extend(&self->printed, 1) = '\0';
    self->printed.size--;
    return self->printed.bytes;
}

void expect_fault(const mock_host *self, rules_fault_kind kind, int line, const char *words) {
    const rules_fault *fault = &self->fault;
    if (fault->kind == RULES_OK) fail_msg("there was no fault in\n%.999s", self->source);
    if (fault->kind != kind || fault->line != line || !strstr(fault->message, words)) {
        fail_msg("expected fault %d at line %d with \"%s\", and got %d at line %d: %s\n%.999s", kind, line, words,
                 fault->kind, fault->line, fault->message, self->source);
    }
}

void expect_printed(const char *expressions, const char *expected) {
    char text[1024];
    (void)snprintf(text, sizeof text, "print(%s)", expressions);
    mock_host *host = host_with("", "", text);
    host_must_call(host, ON_TICK);
    (void)snprintf(text, sizeof text, "%.*s", (int)host->printed.size - 1, host->printed.bytes);
    host_close(host);
    for (char *tab; (tab = strchr(text, '\t'));) *tab = ' ';
    if (strcmp(text, expected) != 0) fail_msg("%s gives \"%s\", and not \"%s\"", expressions, text, expected);
}

bool same_bytes(const rules_writer *left, const rules_writer *right) {
    return left->size == right->size && (left->size == 0 || memcmp(left->bytes, right->bytes, left->size) == 0);
}
