#ifndef ORRERY_SERVER_BODY_TABLE_H
#define ORRERY_SERVER_BODY_TABLE_H

#include <orrery/orrery.h>

/// Prints for people how a world was run, then a line for each of its bodies.
void body_table_print(orr_world *world, uint64_t steps, double dt);

#endif
