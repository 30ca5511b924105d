#include "wal/checkpoint.h"

#include "hub/hub.h"
#include "scene/scene.h"
#include "wal/log_record.h"

#include <stdlib.h>

static const field head_fields[] = {
    {MEMBER(checkpoint_head, version), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, seq), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, physics), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, epoch), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, last_client), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, last_ticket), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, paused), .type = FIELD_BOOL},
    {0},
};

// ---- Writing

struct proto_checkpoint {
    budget *memory;
    checkpoint_head head;
    double history;
    world_capacity capacity;
    image *state, *mark;
    json_out waiting;
};

proto_checkpoint *checkpoint_of(world *home, uint64_t seq) {
    proto_hub *hub = home->hub;
    proto_checkpoint *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (proto_checkpoint){
        .memory = &hub->memory,
        .head = {LOG_VERSION, seq, ORR_PHYSICS, home->epoch, home->agenda.last_ticket, hub->last_client, home->paused},
        .history = home->history.seconds,
        .capacity = home->capacity,
        .mark = image_share(home->mark),
    };
    hub_unlock(hub);
    self->state = image_take_uncounted(&home->state, &hub->memory);
    agenda_write(&self->waiting, NULL, home, (agenda_filter){0});
    json_append(&self->waiting, "", 1);
    if (!self->state || self->waiting.failed) {
        proto_checkpoint_release(self);
        self = NULL;
    }
    hub_lock(hub);
    return self;
}

void proto_checkpoint_release(proto_checkpoint *checkpoint) {
    if (!checkpoint) return;
    image_release(checkpoint->state, checkpoint->memory);
    image_release(checkpoint->mark, checkpoint->memory);
    free(checkpoint->waiting.bytes);
    free(checkpoint);
}

// The engine is its own and outside the budget, and the labels are only read, so no other thread is disturbed.
static void write_image(json_out *out, const char *key, const proto_checkpoint *self, const image *taken) {
    const orr_world_def def = orr_world_def_default();
    world view = {.state.labels = taken->labels, .history.seconds = self->history, .capacity = self->capacity};
    if (orr_world_restore(&def, taken->bytes, taken->size, &view.state.engine) != ORR_OK) {
        out->failed = true;
        return;
    }
    scene_write(out, key, &view, WITH_OWNERS);
    orr_world_destroy(view.state.engine);
}

char *proto_checkpoint_encode(const proto_checkpoint *checkpoint, size_t *size) {
    json_out out = {0};
    record_begin(&out);
    json_text(&out, "format", LOG_FORMAT);
    fields_write(&out, head_fields, &checkpoint->head, 0);
    json_raw(&out, "waiting", checkpoint->waiting.bytes);
    write_image(&out, "scene", checkpoint, checkpoint->state);
    if (!images_are_same(checkpoint->state, checkpoint->mark)) write_image(&out, "mark", checkpoint, checkpoint->mark);
    if (record_end(&out)) {
        *size = out.size;
        return out.bytes;
    }
    free(out.bytes);
    return NULL;
}

// ---- Reading

static bool read_scene(world *home, const cJSON *scene, fault *why) {
    if (!cJSON_IsObject(scene)) return FAIL(why, BAD_VALUE, "scene", "a checkpoint needs a scene");
    return scene_read(home, scene, WITH_OWNERS, why);
}

static bool read_mark(world *home, const cJSON *scene, fault *why) {
    if (!scene) return world_set_mark(home) || FAIL_FOR_MEMORY(why);
    world *marked = world_create(home->hub, home->name);
    if (marked ? read_scene(marked, scene, why) : FAIL_FOR_MEMORY(why)) {
        home->mark = image_take(&marked->state, &home->hub->memory);
        if (!home->mark) (void)FAIL_FOR_MEMORY(why);
    }
    world_free(marked);
    return home->mark != NULL;
}

bool checkpoint_read(world *home, const cJSON *record, checkpoint_head *head, fault *why) {
    *head = (checkpoint_head){0};
    field_reader reader = {.why = why};
    if (!saved_check_format(record, LOG_FORMAT, LOG_VERSION, why) ||
        !fields_overlay(&reader, head_fields, record, head) || !read_scene(home, json_given(record, "scene"), why) ||
        !read_mark(home, json_given(record, "mark"), why)) {
        return false;
    }
    home->epoch = head->epoch;
    home->paused = head->paused;
    home->agenda.last_ticket = head->last_ticket;
    const cJSON *waiting = json_given(record, "waiting");
    for (const cJSON *entry = waiting ? waiting->child : NULL; entry; entry = entry->next) {
        if (!agenda_read(home, entry, why)) return false;
    }
    return true;
}
