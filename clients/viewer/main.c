#include "window.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: orrery view [--scene NAME|FILE]\n"
    "       orrery view [--host HOST] [--port N] [--world NAME]\n\n"
    "Shows a scene that runs in this process or, given any of the other flags, a served world.\n\n"
    "  --scene NAME|FILE  a built-in scene, a script that builds one, or a Tiled map (rope)\n"
    "  --host HOST        the server's name or address (127.0.0.1)\n"
    "  --port N           its port (7070)\n"
    "  --world NAME       the world to show (main)\n\n"
    "A token for the server is taken from ORRERY_TOKEN.\n";

typedef struct options {
    const char *scene, *host, *world;
    uint16_t port;
    bool remote;
} options;

static uint16_t read_port(const char *text) {
    char *end;
    const long port = strtol(text, &end, 10);
    if (*end || port < 1 || port > UINT16_MAX)
        errx(EXIT_USAGE, "--port takes a number from 1 to 65535, not \"%s\"", text);
    return (uint16_t)port;
}

static options read_options(int argc, char **argv) {
    static const struct option flags[] = {
        {"scene", required_argument, NULL, 's'}, {"host", required_argument, NULL, 'H'},
        {"port", required_argument, NULL, 'p'},  {"world", required_argument, NULL, 'w'},
        {"help", no_argument, NULL, 'h'},        {0},
    };
    options given = {.host = "127.0.0.1", .port = 7070, .world = "main"};
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        given.remote |= flag != 's';
        switch (flag) {
        case 's': given.scene = optarg; break;
        case 'H': given.host = optarg; break;
        case 'p': given.port = read_port(optarg); break;
        case 'w': given.world = optarg; break;
        case 'h': exit(fputs(usage, stdout) < 0);
        default: errx(EXIT_USAGE, "see orrery view --help");
        }
    }
    if (optind < argc) errx(EXIT_USAGE, "unexpected \"%s\"; see orrery view --help", argv[optind]);
    if (given.scene && given.remote) errx(EXIT_USAGE, "--scene runs here, so it takes no --host, --port or --world");
    if (!given.scene) given.scene = "rope";
    return given;
}

int main(int argc, char **argv) {
    const options given = read_options(argc, argv);
    source *feed = given.remote ? source_remote(given.host, given.port, given.world) : source_local(given.scene);
    const bool closed_by_user = window_show(feed, given.remote ? given.world : given.scene);
    feed->close(feed);
    return closed_by_user ? EXIT_SUCCESS : EXIT_FAILURE;
}
