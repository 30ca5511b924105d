#include "mirror.h"

static mirrored_body *body_with(mirror *self, double id) {
    assert_true(id >= 1 && id < MIRROR_IDS);
    return &self->bodies[(int)id];
}

static void hide_all(mirror *self) {
    memset(self->bodies, 0, sizeof self->bodies);
}

static void update(mirror *self, double id, mirrored_body body) {
    mirrored_body *was = body_with(self, id);
    bool news = body.jump || !was->shown;
    for (int i = 0; i < ORR_BINARY_VALUES; i++) news |= was->value[i] != body.value[i];
    assert_true(news);
    *was = body;
}

static void count_snapshot(mirror *self, bool full) {
    assert_true(full || self->has_snapshot);
    if (full) hide_all(self);
    for (int id = 0; id < MIRROR_IDS; id++) self->bodies[id].jump = false;
    self->has_snapshot = true;
    self->snapshots++;
    self->full_snapshots += full;
}

mirrored_body mirror_body_of(const cJSON *body) {
    static const char *const paths[ORR_BINARY_VALUES] = {"pos.0", "pos.1", "angle", "vel.0", "vel.1", "spin"};
    mirrored_body read = {.shown = true, .jump = at(body, "jump") != NULL};
    for (int i = 0; i < ORR_BINARY_VALUES; i++) read.value[i] = number_at(body, paths[i]);
    return read;
}

static void apply_binary(mirror *self, const char *text, size_t size) {
    const uint8_t *bytes = (const uint8_t *)text;
    assert_int_equal(bytes[1] | bytes[2] << 8 | bytes[3] << 16 | bytes[4] << 24, size - ORR_BINARY_PREFIX_SIZE);
    assert_int_equal(bytes[size], '\n');
    const orr_binary_view *view = &self->view;
    const char *fault = orr_binary_decode(&self->view, text + ORR_BINARY_PREFIX_SIZE, size - ORR_BINARY_PREFIX_SIZE);
    if (fault) fail_msg("%s", fault);

    for (size_t i = 0; i < view->left_count; i++) {
        assert_true(body_with(self, (double)view->left[i])->shown);
        body_with(self, (double)view->left[i])->shown = false;
    }
    for (size_t i = 0; i < view->count; i++) {
        assert_int_equal(view->bodies[i].entered, !body_with(self, (double)view->bodies[i].id)->shown);
    }
    count_snapshot(self, view->full);
    for (size_t index = 0; index < view->count; index++) {
        const orr_binary_body *each = &view->bodies[index];
        mirrored_body body = {.shown = true, .jump = each->jump};
        for (int i = 0; i < ORR_BINARY_VALUES; i++) body.value[i] = (double)each->value[i] / view->scale;
        if (each->listed) update(self, (double)each->id, body);
    }
}

static void apply_snapshot(mirror *self, const cJSON *event) {
    const cJSON *each;
    cJSON_ArrayForEach(each, at(event, "left")) {
        assert_true(body_with(self, each->valuedouble)->shown);
        body_with(self, each->valuedouble)->shown = false;
    }
    if (at(event, "entered")) {
        const cJSON *entered = at(event, "entered")->child;
        cJSON_ArrayForEach(each, at(event, "bodies")) {
            if (body_with(self, number_at(each, "id"))->shown) continue;
            assert_int_equal(number_at(entered, ""), number_at(each, "id"));
            entered = entered->next;
        }
        assert_null(entered);
    }
    count_snapshot(self, !self->takes_deltas || at(event, "full"));
    cJSON_ArrayForEach(each, at(event, "bodies")) update(self, number_at(each, "id"), mirror_body_of(each));
}

// With neither a region nor binary, only `change` tells that a body is gone or has become static.
static void apply_change(mirror *self, const cJSON *event) {
    const cJSON *each;
    cJSON_ArrayForEach(each, at(event, "removed.bodies")) body_with(self, each->valuedouble)->shown = false;
    cJSON_ArrayForEach(each, at(event, "bodies")) {
        if (strcmp(text_at(each, "type"), "static") == 0) body_with(self, number_at(each, "id"))->shown = false;
    }
}

static void apply_json(mirror *self, const char *text) {
    cJSON *message = cJSON_Parse(text);
    const char *event = at(message, "event") ? text_at(message, "event") : "";
    assert_null(at(message, "error"));
    if (strcmp(event, "snapshot") == 0) apply_snapshot(self, message);
    if (strcmp(event, "change") == 0 && !self->hears_of_leaving) apply_change(self, message);
    if (strcmp(event, "world") == 0) {
        hide_all(self);
        orr_binary_clear(&self->view);
        self->has_snapshot = false;
    }
    cJSON_Delete(message);
}

void mirror_read(mirror *self) {
    for (proto_message *message; (message = proto_session_take(self->client->session));) {
        const char *text = proto_message_text(message, &self->last_size);
        if ((uint8_t)text[0] == ORR_BINARY_MARK) {
            apply_binary(self, text, self->last_size);
        } else {
            apply_json(self, text);
        }
        proto_message_release(message);
    }
}

void mirror_subscribe(mirror *self, const char *fields) {
    mirror_read(self);
    self->takes_deltas = strstr(fields, "'delta':true") != NULL;
    self->hears_of_leaving = strstr(fields, "'region'") || strstr(fields, "'binary'");
    submit(self->client, "{'cmd':'subscribe',%s}", fields);
    mirror_read(self);
}

void mirror_free(mirror *self) {
    orr_binary_clear(&self->view);
}
