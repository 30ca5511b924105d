/// Measures blobs.
#ifndef ORRERY_TESTS_PROTOCOL_RINGS_H
#define ORRERY_TESTS_PROTOCOL_RINGS_H

#include "client.h"

/// Gives the area inside the centres of `count` bodies of a list. It is above 0 if they run counter-clockwise.
double ring_area(const cJSON *bodies, int first, int count);

#endif
