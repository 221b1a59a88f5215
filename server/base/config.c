#include "server/base/config.h"

#include "core/base/maths.h"
#include "core/base/system/machine.h"

enum { MEGABYTES_MAX = 1 << 24, QUEUE_PER_THREAD = 96 };

#define AT(member) offsetof(Config, member)

// clang-format off
static const Flag FLAGS[] = {
    {"listen", "HOST:PORT", FLAG_TEXT, AT(listen),
     .help = "where to listen; port 0 picks one (127.0.0.1:8080)"},
    {"threads", "N", FLAG_WHOLE, AT(threads),
     "threads that simulate, draw and encode (the usable cores)", .min = 1, .max = 1024},
    {"assets", "DIR", FLAG_TEXT, AT(assets),
     .help = "a folder of files that documents may use"},
    {"font", "FILE", FLAG_TEXTS, AT(fonts),
     .help = "a font for characters that the built-in one lacks *"},
    {"plugin", "FILE", FLAG_TEXTS, AT(plugins),
     .help = "a shared library that adds a generated texture *"},
    {"ffmpeg", "FILE", FLAG_TEXT, AT(ffmpeg),
     .help = "the program that encodes MP4 and WebM (ffmpeg, in PATH)"},
    {"store", "PLACE", FLAG_TEXT, AT(store),
     .help = "an SQLite file, memory or redis://HOST (in ~/.local/share)"},
    {"store-sync", "MODE", FLAG_TEXT, AT(store_sync),
     .help = "full, or relaxed: a power cut may lose steps (full)"},
    {"store-mb", "N", FLAG_WHOLE, AT(store_mb),
     "the size at which the store is full; 0 for none (4096)", .min = 0, .max = MEGABYTES_MAX},
    {"memory-mb", "N", FLAG_WHOLE, AT(memory_mb),
     "the budget for all memory (half of what there is)", .min = 16, .max = MEGABYTES_MAX},
    {"cache-mb", "N", FLAG_WHOLE, AT(cache_mb),
     "of that, for finished frames (an eighth, up to 128)", .min = 0, .max = MEGABYTES_MAX},
    {"token", "SECRET", FLAG_TEXTS, AT(tokens),
     .help = "requests need `Authorization: Bearer SECRET` *"},
    {"signing-key", "SECRET", FLAG_TEXTS, AT(signing_keys),
     .help = "links signed with this key need no token *"},
    {"cors", "ORIGIN", FLAG_TEXTS, AT(cors),
     .help = "pages of this origin may call; '*' for any *"},
    {"public", NULL, FLAG_SWITCH, AT(is_public),
     .help = "serve other machines although there is no token"},
    {"public-scripts", NULL, FLAG_SWITCH, AT(has_public_scripts),
     .help = "with --public, run documents that have Lua all the same"},
    {"max-queue", "N", FLAG_WHOLE, AT(max_queue),
     "requests waiting or in work, before 429 (96 a thread)", .min = 1, .max = 1 << 20},
    {"max-queue-ms", "N", FLAG_WHOLE, AT(max_queue_ms),
     "the wait in a queue that stays crowded, before 429 (1000)", .min = 1, .max = 1 << 30},
    {"max-connections", "N", FLAG_WHOLE, AT(max_connections),
     "open connections, before 503 (10000)", .min = 1, .max = 1 << 20},
    {"max-videos", "N", FLAG_WHOLE, AT(max_videos),
     "ffmpeg processes at once; more videos wait their turn (4)", .min = 1, .max = 256},
    {"drain-ms", "N", FLAG_WHOLE, AT(drain_ms),
     "how long SIGTERM waits for requests under way (25000)", .min = 0, .max = 1 << 30},
    {"isa", "NAME", FLAG_TEXT, AT(isa),
     .help = "caps the instruction set: scalar, avx2, avx512 or neon"},
    {"quiet", NULL, FLAG_SWITCH, AT(is_quiet),
     .help = "log no line for each request"},
    {"help", NULL, FLAG_FINAL, AT(wants_help), "print this", .letter = 'h'},
    {"version", NULL, FLAG_FINAL, AT(wants_version), .help = "print the version"},
    {0},
};
// clang-format on

static bool is_origin(const char *text) {
    const char *authority = strstr(text, "://");
    return strcmp(text, "*") == 0 ||
           (authority && authority[3] && strlen(text) < 300 && !strpbrk(authority + 3, "/ \r\n"));
}

static bool complete(Config *config, Error *err) {
    if (!config->threads) {
        config->threads = machine_cores();
    }
    if (!config->max_queue) {
        config->max_queue = QUEUE_PER_THREAD * config->threads;
    }
    if (!config->memory_mb) {
        config->memory_mb = (int64_t)maths_max((double)machine_memory_bytes() / (2 << 20), 16);
    }
    if (config->cache_mb < 0) {
        config->cache_mb = (int64_t)maths_min((double)config->memory_mb / 8, 128);
    }
    config->is_store_relaxed = strcmp(config->store_sync, "relaxed") == 0;
    if (!config->is_store_relaxed && strcmp(config->store_sync, "full") != 0) {
        return error_set(err, ERROR_PARAMETER, "--store-sync: expected full or relaxed, got \"%s\"",
                         config->store_sync);
    }
    ARRAY_EACH(origin, &config->cors) {
        if (!is_origin(*origin)) {
            return error_set(err, ERROR_PARAMETER,
                             "--cors: expected an origin without a path, such as "
                             "https://example.com, got \"%s\"",
                             *origin);
        }
    }
    return true;
}

bool config_read(Config *config, char *const *argv, char *const *environment, Error *err) {
    *config = (Config){
        .listen = "127.0.0.1:8080",
        .cache_mb = -1,
        .store_sync = "full",
        .store_mb = 4096,
        .max_queue_ms = 1000,
        .max_connections = 10000,
        .max_videos = 4,
        .drain_ms = 25000,
        .limits = LIMITS_DEFAULT,
    };
    FlagsDesc desc = {FLAGS,
                      config,
                      .limits = &config->limits,
                      .refuses_empty = true,
                      .environment = environment,
                      .arena = &config->arena};
    return flags_read(&desc, argv + 1, err) &&
           (config->wants_help || config->wants_version || complete(config, err));
}

void config_free(Config *config) {
    ARRAY_FREE(&config->tokens);
    ARRAY_FREE(&config->signing_keys);
    ARRAY_FREE(&config->cors);
    ARRAY_FREE(&config->fonts);
    ARRAY_FREE(&config->plugins);
    arena_free(&config->arena);
}

void config_print_help(FILE *out) {
    fputs("Usage: flipbookd [FLAG]...\n"
          "Steps and draws JSON scenes, and serves their frames and state over HTTP.\n\n"
          "Flags, with their defaults:\n",
          out);
    Limits defaults = LIMITS_DEFAULT;
    FlagsDesc desc = {FLAGS, .limits = &defaults};
    flags_print(&desc, out);
    fputs("\nLimits:\n", out);
    flags_print_limits(&desc, out);
    fputs("\nEach is also a variable, which the flag overrides: --cache-mb is FLIPBOOK_CACHE_MB.\n"
          "* may be given several times, or in its variable as a list with commas.\n\n"
          "Examples:\n"
          "  flipbookd --assets ./art\n"
          "  curl --data-binary @scene.json 'localhost:8080/v1/frame?t=1000' -o frame.png\n"
          "  FLIPBOOK_TOKEN=$(cat token) flipbookd --listen 0.0.0.0:8080 --memory-mb 2048\n",
          out);
}
