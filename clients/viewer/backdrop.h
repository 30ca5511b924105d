/// The background and the scenery, kept as an image that each frame only copies.
#ifndef ORRERY_VIEWER_BACKDROP_H
#define ORRERY_VIEWER_BACKDROP_H

#include "camera.h"

#include <cairo.h>

typedef struct backdrop {
    cairo_surface_t *image;
    camera of_image;          ///< It sees a margin around what the window saw.
    uint64_t scenery_version; ///< The mirror's, when the image was drawn.
    camera latest;            ///< The window's, in the last frame.
    uint64_t moved_ms;        ///< When that last changed.
} backdrop;

/// Covers the window. While the camera moves, the image is shifted and stretched, and it is drawn afresh at rest.
/// @return False if it was shifted or stretched, so that another frame is due.
bool backdrop_paint(backdrop *self, cairo_t *cr, const camera *cam, const mirror *world, uint64_t now_ms);

void backdrop_free(backdrop *self);

#endif
