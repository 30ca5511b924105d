#ifndef ORRERY_VIEWER_DRAW_H
#define ORRERY_VIEWER_DRAW_H

#include "camera.h"

#include <cairo.h>

/// Paints the background, and the scenery on it.
void draw_scenery(cairo_t *cr, const camera *cam, const mirror *world);

/// Paints the rest of a frame over that.
void draw_frame(cairo_t *cr, const camera *cam, const mirror *world);

#endif
