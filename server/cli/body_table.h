#ifndef ORRERY_SERVER_BODY_TABLE_H
#define ORRERY_SERVER_BODY_TABLE_H

#include <orrery/orrery.h>

/// Prints the step count and `dt`, then a table with a row for each body.
void body_table_print(orr_world *world, uint64_t steps, double dt);

#endif
