// `orrery bench` on one thread, linked with the engine alone, which makes it quick to rebuild and plain to profile.
#include <stdlib.h>

#include "bench.h"

int main(int argc, char **argv) {
    const char *kernel = getenv("ORRERY_KERNEL");
    return bench_main(argc - 1, argv + 1, kernel && *kernel ? kernel : NULL, (bench_threads){.count_max = 1});
}
