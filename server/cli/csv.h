/// Trajectories as CSV (RFC 4180): a row for each body that is not static, at each tick.
#ifndef ORRERY_SERVER_CSV_H
#define ORRERY_SERVER_CSV_H

#include <protocol/protocol.h>
#include <stdio.h>

void csv_write_heading(FILE *file);
void csv_write_tick(FILE *file, const proto_hub *hub, const char *world, uint64_t epoch, orr_world *engine);

#endif
