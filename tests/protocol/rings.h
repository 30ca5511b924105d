/// Measures blobs.
#ifndef ORRERY_TESTS_PROTOCOL_RINGS_H
#define ORRERY_TESTS_PROTOCOL_RINGS_H

#include "client.h"

/// The area inside the centres of `count` bodies of a list; above 0 if they run counter-clockwise.
double ring_area(const cJSON *bodies, int first, int count);

#endif
