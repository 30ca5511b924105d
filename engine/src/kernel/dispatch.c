#include <string.h>

#include "kernel/kernel.h"

const orr_kernel *orr_find_kernel(const char *name) {
    const orr_kernel *fastest_first[4];
    int count = 0;
#ifdef ORR_HAS_AVX512
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
        fastest_first[count++] = &orr_kernel_avx512;
#endif
#ifdef ORR_HAS_AVX2
    if (__builtin_cpu_supports("avx2")) fastest_first[count++] = &orr_kernel_avx2;
#endif
    fastest_first[count++] = &orr_kernel_baseline;
    fastest_first[count++] = &orr_kernel_scalar;
    for (int i = 0; i < count; i++) {
        if (!name || strcmp(name, fastest_first[i]->name) == 0) return fastest_first[i];
    }
    return NULL;
}

const char *orr_kernel_name(const char *wanted) {
    const orr_kernel *kernel = orr_find_kernel(wanted);
    return kernel ? kernel->name : NULL;
}
