// The two functions that libFuzzer calls.
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    if (getenv("ORRERY_FUZZ_SEEDS")) fuzz_sow();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_try((span){(const char *)bytes, size});
    return 0;
}

void fuzz_seed(span input) {
    static int count;
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%d", getenv("ORRERY_FUZZ_SEEDS"), ++count);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(input.bytes, 1, input.size, file) == input.size && fclose(file) == 0);
}

void fuzz_fail(const char *file, int line, const char *promise) {
    fprintf(stderr, "%s:%d: broken: %s\n", file, line, promise);
    abort();
}

void fuzz_append(buffer *to, const void *bytes, size_t size) {
    REQUIRE(size == 0 || buffer_append(to, bytes, size));
}

unsigned fuzz_take_byte(span *input) {
    if (input->size == 0) return 0;
    const unsigned byte = (uint8_t)input->bytes[0];
    span_skip(input, 1);
    return byte;
}
