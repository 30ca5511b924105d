/// The picture is where the predicted world's bodies are drawn. It lies between the last two ticks, and lets a body
/// that a rollback has moved glide to its new place. Nothing here changes a world.
#ifndef ORRERY_PROTOCOL_PREDICTION_PICTURE_H
#define ORRERY_PROTOCOL_PREDICTION_PICTURE_H

#include "simulation/state/state.h"

#include <protocol/prediction.h>

typedef struct placement {
    double x, y, angle;
} placement;

typedef struct figure {
    orr_body_id id;
    uint64_t key;
    uint64_t likeness; ///< Around a rollback, it is a hash of what a predicted body is. Otherwise it is 0.
    placement now;     ///< Where it is after the latest tick.
    placement step;    ///< How far that tick moved it.
    placement offset;  ///< How far it is drawn from there.
    orr_motion motion;
} figure;

typedef ARRAY_OF(figure) figure_array;

/// A zeroed picture is empty.
typedef struct picture {
    figure_array figures, spare; ///< They are in order of id.
    ARRAY_OF(proto_pose) poses;
    uint64_t last_key;
    bool is_gliding;
    bool failed; ///< Whether memory has run out.
} picture;

typedef enum picture_cause {
    AFTER_TICK,
    AFTER_EDIT,     ///< The bodies are shown where they now are.
    AFTER_ROLLBACK, ///< The world is at the same tick as before, by another way.
} picture_cause;

/// Notes what the bodies above `floor` are, before a rollback that may give them other ids.
void proto_picture_prepare_rollback(picture *self, const sim_world *world, orr_body_id floor);

/// Takes the world's bodies as they are now. `floor` is as it was for proto_picture_prepare_rollback.
void proto_picture_take(picture *self, const sim_world *world, picture_cause cause, orr_body_id floor);

/// Lets so many seconds of the gliding pass.
void proto_picture_glide(picture *self, double seconds);

/// Gives the poses at a share of a tick before the latest, from 0 to 1. `time` is left to the caller.
proto_poses proto_picture_poses(picture *self, double behind);

void proto_picture_free(picture *self);

#endif
