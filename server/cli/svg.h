#ifndef ORRERY_SERVER_SVG_H
#define ORRERY_SERVER_SVG_H

#include "cli/trails.h"

#include <protocol/protocol.h>
#include <stdio.h>

/// Draws the trails, which are sorted, and over them their world as it is now, if it is still there.
void svg_write(FILE *file, proto_hub *hub, const trails *paths);

#endif
