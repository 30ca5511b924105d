#include "wal/checkpoint.h"

#include "hub/hub.h"
#include "scene/scene.h"
#include "wal/log_record.h"

#include <stdlib.h>

static const sim_field head_fields[] = {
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
    sim_budget *memory;
    checkpoint_head head;
    double history;
    sim_capacity capacity;
    sim_image *state, *mark;
    proto_json waiting;
};

proto_checkpoint *proto_checkpoint_of(proto_world *world, uint64_t seq) {
    proto_hub *hub = world->hub;
    proto_checkpoint *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (proto_checkpoint){
        .memory = &hub->memory,
        .head = {LOG_VERSION, seq, ORR_PHYSICS, world->epoch, world->schedule.last_ticket, hub->last_client,
                 world->paused},
        .history = world->history.seconds,
        .capacity = world->capacity,
        .mark = sim_image_share(world->mark),
    };
    hub_unlock(hub);
    self->state = sim_image_take_uncounted(&world->state, &hub->memory);
    sim_schedule_write(&self->waiting, NULL, world, (sim_schedule_filter){0});
    proto_json_append(&self->waiting, "", 1);
    if (!self->state || self->waiting.failed) {
        proto_checkpoint_release(self);
        self = NULL;
    }
    hub_lock(hub);
    return self;
}

void proto_checkpoint_release(proto_checkpoint *checkpoint) {
    if (!checkpoint) return;
    sim_image_release(checkpoint->state, checkpoint->memory);
    sim_image_release(checkpoint->mark, checkpoint->memory);
    free(checkpoint->waiting.bytes);
    free(checkpoint);
}

// The engine is its own and outside the budget, and the labels are only read, so no other thread is disturbed.
static void write_image(proto_json *out, const char *key, const proto_checkpoint *self, const sim_image *taken) {
    const orr_world_def def = orr_world_def_default();
    proto_world view = {
        .state.metadata = taken->metadata, .history.seconds = self->history, .capacity = self->capacity};
    if (orr_world_restore(&def, taken->bytes, taken->size, &view.state.engine) != ORR_OK) {
        out->failed = true;
        return;
    }
    proto_scene_write(out, key, &view, WITH_OWNERS);
    orr_world_destroy(view.state.engine);
}

char *proto_checkpoint_encode(const proto_checkpoint *checkpoint, size_t *size) {
    proto_json out = {0};
    proto_record_begin(&out);
    proto_json_text(&out, "format", LOG_FORMAT);
    proto_fields_write(&out, head_fields, &checkpoint->head, 0);
    proto_json_raw(&out, "waiting", checkpoint->waiting.bytes);
    write_image(&out, "scene", checkpoint, checkpoint->state);
    if (!sim_images_are_same(checkpoint->state, checkpoint->mark))
        write_image(&out, "mark", checkpoint, checkpoint->mark);
    if (proto_record_end(&out)) {
        *size = out.size;
        return out.bytes;
    }
    free(out.bytes);
    return NULL;
}

// ---- Reading

static bool read_scene(proto_world *world, const cJSON *scene, sim_error *error) {
    if (!cJSON_IsObject(scene)) return FAIL(error, BAD_VALUE, "scene", "a checkpoint needs a scene");
    return proto_scene_read(world, scene, WITH_OWNERS, error);
}

static bool read_mark(proto_world *world, const cJSON *scene, sim_error *error) {
    if (!scene) return proto_world_set_mark(world) || FAIL_FOR_MEMORY(error);
    proto_world *marked = proto_world_create(world->hub, world->name);
    if (marked ? read_scene(marked, scene, error) : FAIL_FOR_MEMORY(error)) {
        world->mark = sim_image_take(&marked->state, &world->hub->memory);
        if (!world->mark) (void)FAIL_FOR_MEMORY(error);
    }
    proto_world_free(marked);
    return world->mark != NULL;
}

bool proto_checkpoint_read(proto_world *world, const cJSON *record, checkpoint_head *head, sim_error *error) {
    *head = (checkpoint_head){0};
    field_reader reader = {.error = error};
    if (!proto_check_format(record, LOG_FORMAT, LOG_VERSION, error) ||
        !proto_fields_overlay(&reader, head_fields, record, head) ||
        !read_scene(world, proto_json_given(record, "scene"), error) ||
        !read_mark(world, proto_json_given(record, "mark"), error)) {
        return false;
    }
    world->epoch = head->epoch;
    world->paused = head->paused;
    world->schedule.last_ticket = head->last_ticket;
    const cJSON *waiting = proto_json_given(record, "waiting");
    for (const cJSON *entry = waiting ? waiting->child : NULL; entry; entry = entry->next) {
        if (!sim_schedule_read(world, entry, error)) return false;
    }
    return true;
}
