/// Which part of the world the window shows.
#ifndef ORRERY_VIEWER_CAMERA_H
#define ORRERY_VIEWER_CAMERA_H

#include "mirror.h"

typedef struct camera {
    int width, height; ///< The window's size, in pixels.
    orr_pos centre;
    double scale; ///< Pixels per metre.
} camera;

/// Shows the world's bounds or, if it has none, its bodies.
void camera_fit(camera *self, const mirror *world);

/// Returns the world point at a pixel.
orr_pos camera_point(const camera *self, int x, int y);

/// Returns whether a world point is in the window, or within `margin` metres of it.
bool camera_sees(const camera *self, orr_pos point, double margin);

/// Drags the world along by so many pixels.
void camera_pan(camera *self, int dx, int dy);

/// Zooms by `factor`, keeping the point at that pixel where it is.
void camera_zoom(camera *self, double factor, int x, int y);

#endif
