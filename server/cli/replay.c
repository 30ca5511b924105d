// `orrery replay`: replays a recording or a write-ahead log, and reports whether the hashes match.
#include "cli/cli.h"
#include "cli/hub_setup.h"
#include "store/files.h"
#include "util/stderr_log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <protocol/log.h>
#include <stdio.h>
#include <string.h>

static int print_result(const char *path, const proto_replay *report) {
    if (report->physics != ORR_PHYSICS) {
        printf("physics differs: it was recorded with physics %" PRIu64 ", and this release has physics %d\n",
               report->physics, ORR_PHYSICS);
        return STATUS_FAILED;
    }
    if (report->difference.line != 0) {
        printf("tick %" PRIu64 " differs; tick %" PRIu64 " was the last that is known to be the same\n",
               report->difference.tick, report->difference.last_same_tick);
        stderr_log_error("%s:%" PRIu64 ": %s", path, report->difference.line, report->difference.message);
        return STATUS_FAILED;
    }
    printf("the same in %" PRIu64 " ticks, %" PRIu64 " commands and %" PRIu64 " hashes; it ends at tick %" PRIu64
           " with hash %016" PRIx64 "\n",
           report->ticks, report->commands, report->hashes, report->tick, report->hash);
    return STATUS_OK;
}

static int replay(proto_hub *hub, const char *path, span contents) {
    proto_replay report;
    proto_failure failure;
    if (!proto_hub_replay(hub, contents.bytes, contents.size, &report, &failure)) {
        stderr_log_error("%s:%" PRIu64 ": %s", path, failure.line, failure.message);
        return STATUS_USAGE;
    }
    if (report.valid_bytes < contents.size) stderr_log_error("%s ends in a torn record, which is left out", path);
    return print_result(path, &report);
}

int replay_main(int argc, char **argv, const char *kernel) {
    flag_set set = {.usage = "Usage: orrery replay FILE [flags]\n\n"
                             "Runs a recording from serve --record again, and names the first tick that differs.\n"
                             "Exits with 0 if none does; 1 if one does; 2 for bad usage or an unreadable file.\n"};
    proto_hub_def def = proto_hub_def_default();
    const char *path = NULL;
    int status = STATUS_OK;
    hub_setup_add_limit_flags(&set, &def.limits);
    if (!flags_read(&set, argc, argv, &path, &status)) return status;
    if (!path) {
        stderr_log_error("replay needs a file; see orrery replay --help");
        return STATUS_USAGE;
    }

    buffer contents = {0};
    const int error = file_read(AT_FDCWD, path, 0, &contents);
    if (error) stderr_log_error("cannot read \"%s\": %s", path, strerror(error));
    proto_hub *hub = error ? NULL : hub_setup_create(def, NULL, kernel);
    status = hub ? replay(hub, path, buffer_unread(&contents)) : STATUS_USAGE;
    proto_hub_destroy(hub);
    buffer_free(&contents);
    return status;
}
