// A binary heap of the impacts to come.
#include <assert.h>

#include "ccd/toi_solver.h"

void orr_queue_impact(orr_ccd *ccd, orr_toi_event impact) {
    assert(ccd->queue.count < ccd->queue.capacity);
    assert(impact.a < impact.b);
    orr_toi_event *heap = ccd->queue.at;
    uint32_t place = ccd->queue.count++;
    for (; place > 0 && orr_impact_before(&impact, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = impact;
}

orr_toi_event orr_next_impact(orr_ccd *ccd) {
    assert(ccd->queue.count > 0);
    orr_toi_event *heap = ccd->queue.at;
    const uint32_t count = --ccd->queue.count;
    const orr_toi_event first = heap[0];
    uint32_t place = 0;
    for (uint32_t child = 1; child < count; place = child, child = 2 * child + 1) {
        if (child + 1 < count && orr_impact_before(&heap[child + 1], &heap[child])) child++;
        if (!orr_impact_before(&heap[child], &heap[count])) break;
        heap[place] = heap[child];
    }
    heap[place] = heap[count];
    return first;
}
