// Makes a copy of the program run out of memory. The linker sends it the project's allocations, and the calls by which
// the server has libuv and wslay allocate.
//
// A site is an allocation together with its nearest callers. With $ORRERY_FAIL="SITE COUNT", the first allocation at
// the SITE-th different one fails, and so do those after it, COUNT in all. SIGUSR1 puts an end to that.
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>
#include <wslay/wslay.h>

enum { DEPTH = 5, SITES_MAX = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *sites[SITES_MAX][DEPTH];
static long site_count, failing_site, failures_left;
static atomic_bool relieved;

static void relieve(int number) {
    static const char words[] = "memory is back\n";
    (void)number;
    relieved = true;
    if (write(STDERR_FILENO, words, sizeof words - 1) < 0) abort();
}

__attribute__((constructor)) static void read_plan(void) {
    char *plan = getenv("ORRERY_FAIL");
    if (!plan) abort();
    failing_site = strtol(plan, &plan, 10);
    failures_left = strtol(plan, NULL, 10);
    if (failing_site < 1 || failing_site > SITES_MAX) abort();
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = relieve, .sa_flags = SA_RESTART}, NULL);
}

static void note_site(void *const *callers) {
    for (long i = 0; i < site_count; i++) {
        if (memcmp(sites[i], callers, sizeof *sites) == 0) return;
    }
    memcpy(sites[site_count++], callers, sizeof *sites);
    if (site_count < failing_site) return;
    fputs("memory runs out at\n", stderr);
    backtrace_symbols_fd(callers, DEPTH, STDERR_FILENO);
}

__attribute__((noinline)) static bool fails(void) {
    if (relieved) return false;
    void *callers[DEPTH] = {0};
    backtrace(callers, DEPTH);
    pthread_mutex_lock(&lock);
    if (site_count < failing_site) note_site(callers);
    const bool failing = site_count == failing_site && failures_left-- > 0;
    pthread_mutex_unlock(&lock);
    return failing;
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
