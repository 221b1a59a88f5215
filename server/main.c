// flipbookd: the render service.
#include "api/problem/problem.h"
#include "core/base/system/version.h"
#include "server/daemon.h"

#include <malloc.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

// Left alone, glibc gives each thread an arena, where what a reader has freed is of no use to the
// pool; and after one large block it keeps up to 64 MiB of each from the system.
static void tune_allocator(const Config *config) {
    mallopt(M_ARENA_MAX, (int)config->threads);
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 2 << 20);
}

static int serve(const Config *config) {
    tune_allocator(config);
    Error err;
    Server *server = server_create(config, &err);
    if (!server) {
        fprintf(stderr, "flipbookd: %s\n", problem_detail(&err).text);
        return err.code == ERROR_PARAMETER ? EXIT_USAGE : EXIT_FAILED;
    }
    printf("listening on %s\n", http_url(server->http));
    fflush(stdout);
    server_run(server);
    server_destroy(server);
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    (void)argc;
    Config config;
    Error err;
    int status = EXIT_DONE;
    if (!config_read(&config, argv, environ, &err)) {
        fprintf(stderr, "flipbookd: %s\nTry flipbookd --help.\n", problem_detail(&err).text);
        status = EXIT_USAGE;
    } else if (config.wants_help) {
        config_print_help(stdout);
    } else if (config.wants_version) {
        printf("flipbookd %s (engine %d)\n", version_string(), ENGINE_NUMBER);
    } else {
        status = serve(&config);
    }
    config_free(&config);
    return status;
}
