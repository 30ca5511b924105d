#include "wal/checkpoint.h"

#include "scene/scene.h"
#include "wal/log_record.h"

#include <stdlib.h>

const sim_field proto_checkpoint_head_fields[] = {
    {MEMBER(checkpoint_head, version), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, seq), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, physics), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, epoch), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, last_client), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, last_ticket), .type = FIELD_COUNT},
    {MEMBER(checkpoint_head, paused), .type = FIELD_BOOL},
    {0},
};

struct proto_checkpoint {
    sim_budget *memory;
    checkpoint_head head;
    sim_options options;
    sim_image *state, *mark;
    proto_json waiting;
};

void proto_schedule_write(proto_json *out, const char *key, const sim_world *world, sim_schedule_filter filter) {
    proto_json_begin_list(out, key);
    for (size_t i = world->schedule.entries.count; i-- > 0;) {
        const sim_scheduled *each = &world->schedule.entries.items[i];
        if (!sim_schedule_selects(filter, each)) continue;
        proto_json_begin_object(out, NULL);
        proto_json_integer(out, "ticket", each->origin.ticket);
        proto_json_actor(out, each->origin.actor, each->origin.player_name);
        proto_record_write_command(out, "command", each->origin.source);
        proto_json_end_object(out);
    }
    proto_json_end_list(out);
}

proto_checkpoint *proto_checkpoint_of(proto_runtime *runtime, const sim_world *world, uint64_t seq) {
    proto_checkpoint *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (proto_checkpoint){
        .memory = &runtime->memory,
        .head = {LOG_VERSION, seq, ORR_PHYSICS, world->epoch, world->schedule.last_ticket, runtime->last_client,
                 world->options.paused},
        .options = world->options,
        .mark = sim_image_share(world->mark),
    };
    proto_unlock(runtime);
    self->state = sim_image_take_uncounted(world);
    proto_schedule_write(&self->waiting, NULL, world, (sim_schedule_filter){0});
    proto_json_append(&self->waiting, "", 1);
    if (!self->state || self->waiting.failed) {
        proto_checkpoint_release(self);
        self = NULL;
    }
    proto_lock(runtime);
    return self;
}

void proto_checkpoint_release(proto_checkpoint *checkpoint) {
    if (!checkpoint) return;
    sim_image_release(checkpoint->state, checkpoint->memory);
    sim_image_release(checkpoint->mark, checkpoint->memory);
    free(checkpoint->waiting.bytes);
    free(checkpoint);
}

// The engine is its own and outside the budget, and the rest is only read, so no other thread is disturbed.
static void write_image(proto_json *out, const char *key, const proto_checkpoint *self, const sim_image *taken) {
    const orr_world_def def = orr_world_def_default();
    sim_world view = {.state = {.metadata = taken->metadata, .players = taken->players, .rules = taken->rules},
                      .options = self->options};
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
    proto_fields_write(&out, proto_checkpoint_head_fields, &checkpoint->head, NULL, 0);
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
