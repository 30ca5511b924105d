/// A hub whose world `main` is the scene pile, with one session, for the benchmarks of commands. Any failure exits.
#ifndef ORRERY_BENCH_PILED_HUB_H
#define ORRERY_BENCH_PILED_HUB_H

#include <protocol/protocol.h>

typedef struct piled_hub {
    proto_hub *hub;
    proto_session *session;
} piled_hub;

/// Builds a pile of `balls`, and runs it for `ticks`.
piled_hub piled_hub_open(uint32_t balls, unsigned ticks);
void piled_hub_close(const piled_hub *self);

/// Takes a command from its text to its reply, which must be an error if and only if it `fails`.
void piled_hub_run(const piled_hub *self, const char *command, bool fails);

double cpu_seconds(void);

#endif
