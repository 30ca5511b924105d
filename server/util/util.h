/// util/ holds what every other folder may use: byte buffers, an intrusive list, the stderr log and these macros.
#ifndef ORRERY_SERVER_UTIL_H
#define ORRERY_SERVER_UTIL_H

#include <stddef.h>
#include <stdint.h>

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_SECOND UINT64_C(1000000000)

/// Returns the struct of type `type` whose `member` is at `pointer`.
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#endif
