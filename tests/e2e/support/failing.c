// Makes a copy of the program run out of memory. The linker sends it the project's allocations, and the calls by which
// the server has libuv and wslay allocate.
//
// A site is an allocation together with its nearest callers. The first allocation at a site that $ORRERY_SITES_TRIED
// does not list fails, and so do those after it, $ORRERY_FAILURES in all. SIGUSR1 puts an end to that.
#include <execinfo.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>
#include <wslay/wslay.h>

enum { DEPTH = 6 };

static const char *sites_tried;
static atomic_long failures_left;
static atomic_bool ran_out, relieved;

static void relieve(int number) {
    static const char words[] = "memory is back\n";
    (void)number;
    relieved = true;
    if (write(STDERR_FILENO, words, sizeof words - 1) < 0) abort();
}

__attribute__((constructor)) static void read_plan(void) {
    const char *failures = getenv("ORRERY_FAILURES");
    sites_tried = getenv("ORRERY_SITES_TRIED");
    if (!failures || !sites_tried) abort();
    failures_left = strtol(failures, NULL, 10);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = relieve, .sa_flags = SA_RESTART}, NULL);
}

// Code is loaded at a random page, so a site is named by where in its page each caller is.
__attribute__((noinline)) static bool fails(void) {
    if (relieved) return false;
    void *callers[DEPTH] = {0};
    const int depth = backtrace(callers, DEPTH);
    char site[3 * DEPTH + 1];
    for (size_t i = 0; i < DEPTH; i++) snprintf(site + 3 * i, 4, "%03x", (unsigned)((uintptr_t)callers[i] & 0xFFF));
    if (!strstr(sites_tried, site) && !atomic_exchange(&ran_out, true)) {
        fprintf(stderr, "memory runs out at %s\n", site);
        backtrace_symbols_fd(callers, depth, STDERR_FILENO);
    }
    return ran_out && failures_left-- > 0;
}

#define WRAP(type, name, parameters, arguments, failure)                                                               \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters {                                                                                    \
        return fails() ? (failure) : __real_##name arguments;                                                          \
    }

// clang-format off
WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(void *, realloc, (void *block, size_t size), (block, size), NULL)
WRAP(int, uv_write, (uv_write_t *request, uv_stream_t *to, const uv_buf_t *pieces, unsigned count, uv_write_cb done),
     (request, to, pieces, count, done), UV_ENOMEM)
WRAP(int, wslay_event_context_server_init,
     (wslay_event_context_ptr *made, const struct wslay_event_callbacks *callbacks, void *context),
     (made, callbacks, context), WSLAY_ERR_NOMEM)
WRAP(int, wslay_frame_context_init,
     (wslay_frame_context_ptr *made, const struct wslay_frame_callbacks *callbacks, void *context),
     (made, callbacks, context), WSLAY_ERR_NOMEM)
// clang-format on
