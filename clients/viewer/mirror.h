/// The viewer's copy of a world, kept up to date from a subscription's messages.
#ifndef ORRERY_VIEWER_MIRROR_H
#define ORRERY_VIEWER_MIRROR_H

#include "figure.h"

typedef struct body {
    orr_body_id id;
    orr_pos pos;
    double angle;
    figure figure;
    bool is_static;
    bool is_scenery; ///< Whether it is a static compound, which may have many thousands of shapes.
} body;

typedef enum joint_mark { MARK_NONE, MARK_PIN, MARK_CROSS, MARK_BLOCK, MARK_DIAMOND, MARK_SHEAVES } joint_mark;

/// A link or a grab: a line from a point on one body to a point on another, or in the world.
typedef struct connector {
    uint64_t id;
    orr_body_id a, b;
    orr_pos at_a, at_b, anchor;
    orr_pos over_a, over_b; ///< The points that a pulley's line runs over.
    joint_mark mark;
    bool dashed, sprung, keeps_area;
} connector;

/// An array of bodies or connectors, in id order.
typedef struct item_list {
    void *items;
    size_t count, capacity;
} item_list;

typedef struct mirror {
    item_list bodies, links, grabs;
    orr_bounds bounds;
    uint64_t tick;
    bool paused;
    bool begun;               ///< Whether a `world` event has arrived.
    bool changed;             ///< Set by any update, and cleared by the reader.
    bool reshaped;            ///< Set by the first `world` event and by new bounds, and cleared by the reader.
    uint64_t scenery_version; ///< Rises when scenery comes, changes or goes.
    char notice[400];         ///< Why the latest command was refused, or why the subscription is over.
} mirror;

/// Applies one reply or event. A command that the subscription cannot do without is marked by having an `id`.
/// @return False, with `notice` set, if the subscription is over.
bool mirror_apply(mirror *self, const char *json, size_t size);

/// Returns the body with this id, or NULL.
body *mirror_body(const mirror *self, orr_body_id id);

void mirror_free(mirror *self);

#endif
