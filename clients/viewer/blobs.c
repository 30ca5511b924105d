#include "blobs.h"

#include <math.h>

bool blob_next(const mirror *world, blob *self) {
    const connector *links = world->links.items;
    size_t first = self->links ? (size_t)(self->links - links) + self->count : 0;
    for (size_t i = first; i < world->links.count; i++) {
        if (i > first && links[i].a != links[i - 1].b) first = i;
        if (!links[i].keeps_area || !mirror_body(world, links[i].a)) {
            first = i + 1;
        } else if (links[i].b == links[first].a) {
            *self = (blob){&links[first], i + 1 - first};
            return true;
        }
    }
    return false;
}

const body *blob_bead(const mirror *world, blob self, size_t index) {
    return mirror_body(world, self.links[index % self.count].a);
}

static double distance(orr_pos a, orr_pos b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/// Returns whether a ray to the right of `point` crosses the edge.
static bool crosses(orr_pos point, orr_pos from, orr_pos to) {
    if ((from.y > point.y) == (to.y > point.y)) return false;
    return point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x);
}

const body *blob_node_around(const mirror *world, orr_pos point) {
    for (blob each = {0}; blob_next(world, &each);) {
        const body *nearest = blob_bead(world, each, 0);
        bool inside = false;
        for (size_t i = 0; i < each.count; i++) {
            const body *node = blob_bead(world, each, i);
            inside ^= crosses(point, node->pos, blob_bead(world, each, i + 1)->pos);
            if (distance(point, node->pos) < distance(point, nearest->pos)) nearest = node;
        }
        if (inside) return nearest;
    }
    return NULL;
}
