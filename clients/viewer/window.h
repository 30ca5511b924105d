#ifndef ORRERY_VIEWER_WINDOW_H
#define ORRERY_VIEWER_WINDOW_H

#include "source.h"

/// Shows a world until the window is closed. @return False, after printing an error, if it ended any other way.
bool window_show(source *feed, const char *name);

#endif
