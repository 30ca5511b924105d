/// A blob is a closed ring of bodies, joined by consecutive links that keep an area, as the command `blob` makes them.
#ifndef ORRERY_VIEWER_BLOBS_H
#define ORRERY_VIEWER_BLOBS_H

#include "mirror.h"

typedef struct blob {
    const connector *links; ///< The ring's links, each of which starts at a body that exists.
    size_t count;
} blob;

/// Moves `self`, which starts as zero, to the next blob. @return False if there is none.
bool blob_next(const mirror *world, blob *self);

const body *blob_bead(const mirror *world, blob self, size_t index);

/// Returns the nearest body of the blob that surrounds `point`, or NULL.
const body *blob_node_around(const mirror *world, orr_pos point);

#endif
