// Gives a program its poses in one form, whether they come from the predictor or from the server's snapshots.
#include "filter.h"

#include <stdlib.h>

static bool reserve(orr_client *client, pose_buffer *buffer, size_t count) {
    if (count <= buffer->capacity) return true;
    orr_pose *grown = realloc(buffer->poses, 2 * count * sizeof *grown);
    if (!grown) {
        orr_connection_end(client, "out of memory");
        return false;
    }
    *buffer = (pose_buffer){grown, 2 * count};
    return true;
}

static orr_poses from_predictor(orr_client *client, pose_buffer *buffer, proto_poses given) {
    if (!reserve(client, buffer, given.count)) return (orr_poses){0};
    for (size_t i = 0; i < given.count; i++) {
        const proto_pose *each = &given.poses[i];
        buffer->poses[i] = (orr_pose){
            (uint64_t)each->id, (uint64_t)each->key, each->x, each->y, each->angle, each->vx, each->vy, each->spin,
        };
    }
    return (orr_poses){buffer->poses, given.count, given.time};
}

static orr_poses from_view(orr_client *client, pose_buffer *buffer, const orr_binary_view *view) {
    if (!reserve(client, buffer, view->count)) return (orr_poses){0};
    for (size_t i = 0; i < view->count; i++) {
        const orr_binary_body *body = &view->bodies[i];
        buffer->poses[i] = (orr_pose){
            .id = body->id,
            .key = body->id,
            .x = (double)body->value[ORR_BINARY_X] / view->scale,
            .y = (double)body->value[ORR_BINARY_Y] / view->scale,
            .angle = (double)body->value[ORR_BINARY_ANGLE] / view->scale,
            .vx = (double)body->value[ORR_BINARY_VX] / view->scale,
            .vy = (double)body->value[ORR_BINARY_VY] / view->scale,
            .spin = (double)body->value[ORR_BINARY_SPIN] / view->scale,
        };
    }
    return (orr_poses){buffer->poses, view->count, view->time};
}

orr_poses orr_client_poses(orr_client *client, orr_poses_kind kind) {
    predicting_filter *self = filter_of(client);
    if (!self) return (orr_poses){0};
    const bool is_confirmed = kind == ORR_POSES_CONFIRMED;
    pose_buffer *buffer = is_confirmed ? &self->confirmed : &self->predicted;
    return proto_predictor_status(self->predictor).active
               ? from_predictor(client, buffer, proto_predictor_poses(self->predictor, is_confirmed))
               : from_view(client, buffer, orr_client_view(client, NULL));
}
