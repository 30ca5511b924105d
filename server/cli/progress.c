#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>
#include <uv.h>

#define QUIET_NS UINT64_C(500000000)
#define REDRAW_NS UINT64_C(100000000)
#define ERASE_LINE "\r\033[K"

progress progress_start(void) {
    const uint64_t now_ns = uv_hrtime();
    return (progress){.start_ns = now_ns, .next_ns = now_ns + QUIET_NS, .enabled = isatty(STDERR_FILENO)};
}

void progress_show(progress *self, const char *unit, uint64_t done, uint64_t total) {
    if (!self->enabled) return;
    const uint64_t now_ns = uv_hrtime();
    if (now_ns < self->next_ns) return;
    self->next_ns = now_ns + REDRAW_NS;
    self->shown = true;

    fprintf(stderr, ERASE_LINE "%s %" PRIu64, unit, done);
    if (total > 0) fprintf(stderr, " of %" PRIu64 " (%.0f%%)", total, 100.0 * (double)done / (double)total);
    fprintf(stderr, ", %.1f s", (double)(now_ns - self->start_ns) / 1e9);
}

void progress_erase(progress *self) {
    if (self->shown) fputs(ERASE_LINE, stderr);
    self->shown = false;
}
