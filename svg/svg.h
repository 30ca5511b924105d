#ifndef ORRERY_SVG_H
#define ORRERY_SVG_H

#include "trails.h"

#include <protocol/protocol.h>
#include <stdio.h>

/// Draws the trails, which must be sorted, and over them their world's current state, if the world still exists.
void svg_write(FILE *file, proto_hub *hub, const trails *paths);

#endif
