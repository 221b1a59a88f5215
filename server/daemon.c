#include "server/daemon.h"

#include "api/plugins/setup.h"
#include "core/base/memory.h"
#include "core/base/system/child.h"
#include "core/objects/registry.h"
#include "server/base/log.h"
#include "server/base/thread_slice.h"
#include "server/documents/library.h"
#include "server/sessions/sessions.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    // More than there are cores, so that long readings or a slow store leave some for the rest.
    SPARE_THREADS = 2,
    HEAVY_PER_THREAD = 4, // The system shares the cores fairly among that many heavy sessions.
};

static bool open_engine(Server *server, Error *err) {
    const Config *config = server->config;
    struct stat folder;
    if (config->assets && (stat(config->assets, &folder) != 0 || !S_ISDIR(folder.st_mode))) {
        return error_set(err, ERROR_FILE, "--assets %s: there is no such folder", config->assets);
    }
    EngineSetup setup = {.limits = &config->limits,
                         .isa = config->isa,
                         .fonts = config->fonts.items,
                         .font_count = config->fonts.count,
                         .plugins = config->plugins.items,
                         .plugin_count = config->plugins.count};
    server->engine = engine_set_up(&setup, err);
    if (server->engine) {
        server->engine->refuses_scripts = config->is_public && !config->has_public_scripts;
    }
    return server->engine;
}

static bool open_store(Server *server, Error *err) {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    Buffer place = {0};
    if (server->config->store) {
        buffer_add_string(&place, server->config->store);
    } else if (data && *data == '/') {
        buffer_printf(&place, "%s/flipbook/store.sqlite", data);
    } else if (home && *home) {
        buffer_printf(&place, "%s/.local/share/flipbook/store.sqlite", home);
    } else {
        return error_set(err, ERROR_PARAMETER,
                         "there is no HOME to keep the store in: give --store");
    }
    if (place.failed) {
        return error_no_memory(err);
    }
    server->store = store_open(buffer_string(&place), server->config->store_mb << 20,
                               server->config->is_store_relaxed, err);
    buffer_free(&place);
    return server->store;
}

static bool start_pools(Server *server, Error *err) {
    int threads = (int)server->config->threads;
    return (server->pools.compute = pool_create(threads, err)) &&
           (server->pools.heavy = pool_create(HEAVY_PER_THREAD * threads, err)) &&
           (server->pools.readers = pool_create(threads + SPARE_THREADS, err)) &&
           (server->pools.large_readers = pool_create(threads + SPARE_THREADS, err)) &&
           (server->pools.blocking = pool_create(threads + SPARE_THREADS, err)) &&
           (server->pools.videos = pool_create((int)server->config->max_videos, err));
}

// Without ffmpeg only videos are refused, which is no reason to serve nothing.
static char *find_ffmpeg(const Config *config) {
    char *path = child_find_program(config->ffmpeg ? config->ffmpeg : "ffmpeg");
    if (!path && config->ffmpeg) {
        log_message("warning", "--ffmpeg %s: there is no such program, so MP4 and WebM are refused",
                    config->ffmpeg);
    }
    return path;
}

static bool create_parts(Server *server, Error *err) {
    const Config *config = server->config;
    server->outputs = (Outputs){server->engine,
                                server->loop,
                                &server->pools,
                                &server->sources,
                                .is_private = config->tokens.count,
                                .ffmpeg = find_ffmpeg(config),
                                .frames.max_bytes = (size_t)config->cache_mb << 20};
    server->library =
        library_create(server->engine, server->store, config->assets, mem_budget() / 4);
    if (!outputs_open(&server->outputs) || !server->library) {
        return error_no_memory(err);
    }
    server->sessions =
        sessions_create(&(SessionsDesc){server->engine, &server->pools, server->store,
                                        server->library, server->outputs.encoder},
                        err);
    return server->sessions;
}

static void fill_contexts(Server *server) {
    server->sources =
        (SourceEnv){&server->config->limits, &server->pools, server->library, server->sessions};
    server->sessions_context =
        (SessionsContext){server->sessions, &server->outputs, &server->pools};
    server->metrics_context =
        (MetricsContext){server->store, server->library, &server->outputs, server->sessions};
    server->contexts[CONTEXT_ENGINE] = server->engine;
    server->contexts[CONTEXT_STORE] = server->store;
    server->contexts[CONTEXT_LIBRARY] = server->library;
    server->contexts[CONTEXT_OUTPUTS] = &server->outputs;
    server->contexts[CONTEXT_SESSIONS] = &server->sessions_context;
    server->contexts[CONTEXT_METRICS] = &server->metrics_context;
}

static void shed_caches(void *user) {
    Server *server = user;
    outputs_shed(&server->outputs);
    library_shed(server->library);
}

static void on_drain_deadline(Timer *timer) {
    Server *server = CONTAINER_OF(timer, Server, drain_deadline);
    log_message("warning", "cancelling what is still under way");
    http_hang_up(server->http);
}

static void on_signal(Watch *watch, uint32_t events) {
    (void)events;
    Server *server = CONTAINER_OF(watch, Server, signals);
    struct signalfd_siginfo signal;
    if (read(watch->fd, &signal, sizeof signal) != sizeof signal) {
        return;
    }
    // A second signal ends the drain at once.
    int64_t wait_ms = http_is_draining(server->http) ? 0 : server->config->drain_ms;
    loop_start_timer_in(server->loop, &server->drain_deadline, wait_ms);
    if (!http_is_draining(server->http)) {
        log_message("info", "draining, for up to %" PRId64 " ms", wait_ms);
        http_drain(server->http);
        outputs_drain(&server->outputs);
        sessions_drain(server->sessions);
    }
}

// Before any thread starts, so that all of them inherit the mask.
static bool catch_signals(Server *server, Error *err) {
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    sigaddset(&ending, SIGINT);
    pthread_sigmask(SIG_BLOCK, &ending, NULL);
    // A peer that has gone and a disk quota are errors to handle, not reasons to die.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    server->signals.fd = signalfd(-1, &ending, SFD_CLOEXEC | SFD_NONBLOCK);
    return loop_watch(server->loop, &server->signals, EPOLLIN) ||
           error_set(err, ERROR_INTERNAL, "cannot watch for signals: %s", strerror(errno));
}

Server *server_create(const Config *config, Error *err) {
    mem_set_budget((size_t)config->memory_mb << 20);
    Server *server = mem_alloc(sizeof(Server));
    if (!server) {
        error_no_memory(err);
        return NULL;
    }
    *server = (Server){
        .config = config,
        .loop = loop_create(err),
        .signals = {.ready = on_signal, .fd = -1},
        .drain_deadline = {.fire = on_drain_deadline},
    };
    HttpDesc http = {.config = config,
                     .loop = server->loop,
                     .pools = &server->pools,
                     .routes = ROUTES,
                     .contexts = server->contexts,
                     .shed = shed_caches,
                     .user = server};
    if (!server->loop || !catch_signals(server, err) || !(server->http = http_create(&http, err)) ||
        !open_engine(server, err) || !open_store(server, err) || !start_pools(server, err) ||
        !create_parts(server, err)) {
        server_destroy(server);
        return NULL;
    }
    fill_contexts(server);
    return server;
}

void server_run(Server *server) {
    log_start();
    thread_slice_shorten();
    while (!http_is_draining(server->http) || loop_is_held(server->loop)) {
        http_turn(server->http);
    }
    log_stop();
}

void server_destroy(Server *server) {
    http_destroy(server->http);
    sessions_destroy(server->sessions);
    // A thread of one pool may still be inside pool_submit to another, though its task has run.
    Pool *pools[] = {server->pools.readers, server->pools.large_readers, server->pools.blocking,
                     server->pools.videos,  server->pools.heavy,         server->pools.compute};
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        pool_stop(pools[i]);
    }
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        pool_destroy(pools[i]);
    }
    outputs_close(&server->outputs);
    library_destroy(server->library);
    store_close(server->store);
    engine_destroy(server->engine);
    if (server->signals.fd >= 0) {
        close(server->signals.fd);
    }
    loop_destroy(server->loop);
    mem_free(server);
}
