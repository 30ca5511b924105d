#include "client.h"

enum { CLIENTS_MAX = 16, COMMAND_BYTES_MAX = 1 << 15 };

static proto_hub *hub;
static proto_limits limits;
static client clients[CLIENTS_MAX];
static size_t client_count;

// ---- Connecting

client *start(const proto_hub_def *def) {
    const proto_hub_def chosen = def ? *def : proto_hub_def_default();
    proto_failure failure;
    end_test(NULL);
    limits = chosen.limits;
    hub = proto_hub_create(&chosen, &failure);
    if (!hub) fail_msg("%s", failure.message);
    return join(NULL);
}

client *start_paused(void) {
    proto_hub_def def = proto_hub_def_default();
    def.paused = true;
    return start(&def);
}

client *join(const char *world) {
    assert_true(client_count < CLIENTS_MAX);
    client *self = &clients[client_count++];
    *self = (client){.hub = hub, .limits = limits, .replies = cJSON_CreateArray(), .events = cJSON_CreateArray()};
    self->session = proto_session_open(hub, &(proto_session_def){.world = world});
    assert_non_null(self->session);
    return self;
}

void leave(client *self) {
    proto_session_close(self->session);
    self->session = NULL;
}

int end_test(void **state) {
    for (; client_count > 0; client_count--) {
        client *last = &clients[client_count - 1];
        leave(last);
        cJSON_Delete(last->replies);
        cJSON_Delete(last->events);
    }
    proto_hub_destroy(hub);
    hub = NULL;
    return 0;
}

// ---- Talking

static char *with_double_quotes(char *text) {
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return text;
}

void submit_raw(client *self, const char *text, size_t size) {
    proto_session_submit(self->session, proto_parse(&self->limits, &(proto_text){.bytes = text, .size = size}));
}

static const char *submit_list(client *self, const char *format, va_list values) {
    static char text[COMMAND_BYTES_MAX];
    assert_true(vsnprintf(text, sizeof text, format, values) < (int)sizeof text);
    submit_raw(self, with_double_quotes(text), strlen(text));
    return text;
}

void submit(client *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    submit_list(self, format, values);
    va_end(values);
}

static void file_message(client *self, proto_message *message) {
    size_t size = 0;
    const char *text = proto_message_text(message, &size);
    assert_ptr_equal(memchr(text, '\n', size + 1), text + size);
    cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
    if (!json) fail_msg("not JSON: %s", text);
    const char *event = cJSON_GetStringValue(at(json, "event"));
    assert_int_equal(proto_message_is_error(message), at(json, "error") != NULL);
    cJSON_AddItemToArray(event ? self->events : self->replies, json);
    if (event && !self->next_event) self->next_event = json;

    const size_t used = strlen(self->order);
    const char *word = event ? event : at(json, "error") ? "error" : "ok";
    (void)snprintf(self->order + used, sizeof self->order - used, "%s ", word);
    proto_message_release(message);
}

const cJSON *read_all(client *self) {
    for (proto_message *message; (message = proto_session_take(self->session));) file_message(self, message);
    return self->replies->child ? self->replies->child->prev : NULL;
}

static const cJSON *await_reply(client *self) {
    do read_all(self);
    while (proto_hub_work(self->hub));
    assert_int_equal(proto_session_waiting(self->session), 0);
    return read_all(self);
}

const cJSON *ask(client *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    submit_list(self, format, values);
    va_end(values);
    return await_reply(self);
}

const cJSON *must(client *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *sent = submit_list(self, format, values);
    va_end(values);
    const cJSON *reply = await_reply(self);
    if (!cJSON_IsTrue(at(reply, "ok"))) fail_msg("%s: %s", sent, text_at(reply, "error.message"));
    return reply;
}

void run_clock(client *self, uint64_t until_ns) {
    while (proto_hub_deadline(self->hub) <= until_ns) {
        proto_hub_set_time(self->hub, proto_hub_deadline(self->hub));
        assert_true(proto_hub_tick(self->hub));
        read_all(self);
    }
    proto_hub_set_time(self->hub, until_ns);
}

// ---- Looking at what came

void assert_error(const cJSON *reply, const char *code, const char *field) {
    const char *named = cJSON_GetStringValue(at(reply, "error.field"));
    const bool same_code = at(reply, "error") && strcmp(text_at(reply, "error.code"), code) == 0;
    if (!same_code || (field && (!named || strcmp(named, field) != 0))) {
        fail_msg("expected %s in %s: %s", code, field ? field : "any field", cJSON_PrintUnformatted(reply));
    }
}

void skip_messages(client *self) {
    read_all(self);
    self->order[0] = '\0';
    self->next_event = NULL;
}

void assert_order(client *self, const char *expected) {
    read_all(self);
    assert_string_equal(self->order, expected);
    self->order[0] = '\0';
}

const cJSON *next_event(client *self, const char *name) {
    read_all(self);
    while (self->next_event) {
        const cJSON *event = self->next_event;
        self->next_event = event->next;
        if (!name || strcmp(text_at(event, "event"), name) == 0) return event;
    }
    return NULL;
}

int count_events(client *self, const char *name) {
    int count = 0;
    while (next_event(self, name)) count++;
    return count;
}

const cJSON *at(const cJSON *value, const char *path) {
    while (value && *path) {
        char key[64];
        const int size = (int)strcspn(path, ".");
        (void)snprintf(key, sizeof key, "%.*s", size, path);
        value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, (int)strtol(key, NULL, 10))
                                     : cJSON_GetObjectItemCaseSensitive(value, key);
        path += size + (path[size] == '.');
    }
    return value;
}

double number_at(const cJSON *value, const char *path) {
    if (!cJSON_IsNumber(at(value, path))) fail_msg("no number at %s in %s", path, cJSON_PrintUnformatted(value));
    return cJSON_GetNumberValue(at(value, path));
}

const char *text_at(const cJSON *value, const char *path) {
    if (!cJSON_IsString(at(value, path))) fail_msg("no string at %s in %s", path, cJSON_PrintUnformatted(value));
    return cJSON_GetStringValue(at(value, path));
}

int count_at(const cJSON *value, const char *path) {
    if (!cJSON_IsArray(at(value, path))) fail_msg("no list at %s in %s", path, cJSON_PrintUnformatted(value));
    return cJSON_GetArraySize(at(value, path));
}

const char *hash_of(client *self) {
    return text_at(must(self, "{'cmd':'stats'}"), "hash");
}

void assert_same(const cJSON *actual, const cJSON *expected) {
    if (cJSON_Compare(actual, expected, true)) return;
    fail_msg("%s\nis not\n%s", cJSON_PrintUnformatted(actual), cJSON_PrintUnformatted(expected));
}

void assert_json(const cJSON *value, const char *expected) {
    char text[1024];
    (void)snprintf(text, sizeof text, "%s", expected);
    cJSON *parsed = cJSON_Parse(with_double_quotes(text));
    assert_same(value, parsed);
    cJSON_Delete(parsed);
}

void assert_close(double actual, double expected, double within) {
    if (!(fabs(actual - expected) <= within)) fail_msg("%.9g is not within %g of %.9g", actual, within, expected);
}

uint32_t draw(uint32_t *seed, uint32_t bound) {
    *seed = *seed * 1664525 + 1013904223;
    return (uint32_t)(((uint64_t)(*seed >> 8) * bound) >> 24);
}

double draw_real(uint32_t *seed, double low, double high) {
    return low + (high - low) * draw(seed, 1 << 24) / (1 << 24);
}
