#ifndef ORRERY_VIEWER_DRAW_H
#define ORRERY_VIEWER_DRAW_H

#include "camera.h"

#include <cairo.h>

/// Paints one whole frame.
void draw_frame(cairo_t *cr, const camera *cam, const mirror *world);

#endif
