#ifndef ORRERY_VIEWER_DRAW_H
#define ORRERY_VIEWER_DRAW_H

#include "camera.h"

#include <cairo.h>

/// Paints one whole frame.
void draw_frame(cairo_t *pen, const camera *eye, const mirror *world);

#endif
