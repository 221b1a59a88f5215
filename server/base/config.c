#include "server/base/config.h"

#include "core/base/maths.h"
#include "core/base/system/machine.h"
#include "core/base/values/suggest.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum OptionKind { OPTION_SWITCH, OPTION_NUMBER, OPTION_TEXT, OPTION_TEXTS } OptionKind;

typedef struct Option {
    const char *flag, *argument;
    OptionKind kind;
    size_t offset; // In Config.
    const char *help;
    int64_t min, max;
} Option;

enum { OPTIONS_MAX = 64, MEGABYTES_MAX = 1 << 24, QUEUE_PER_THREAD = 96 };

#define AT(member) offsetof(Config, member)

// clang-format off
static const Option OPTIONS[] = {
    {"listen", "HOST:PORT", OPTION_TEXT, AT(listen),
     .help = "where to listen; port 0 picks one (127.0.0.1:8080)"},
    {"threads", "N", OPTION_NUMBER, AT(threads),
     "threads that simulate, draw and encode (the usable cores)", 1, 1024},
    {"assets", "DIR", OPTION_TEXT, AT(assets),
     .help = "a folder of files that documents may use"},
    {"font", "FILE", OPTION_TEXTS, AT(fonts),
     .help = "a font for characters that the built-in one lacks *"},
    {"plugin", "FILE", OPTION_TEXTS, AT(plugins),
     .help = "a shared library that adds a generated texture *"},
    {"store", "PLACE", OPTION_TEXT, AT(store),
     .help = "an SQLite file, memory or redis://HOST (in ~/.local/share)"},
    {"store-sync", "MODE", OPTION_TEXT, AT(store_sync),
     .help = "full, or relaxed: a power cut may lose steps (full)"},
    {"store-mb", "N", OPTION_NUMBER, AT(store_mb),
     "the size at which the store is full; 0 for none (4096)", 0, MEGABYTES_MAX},
    {"memory-mb", "N", OPTION_NUMBER, AT(memory_mb),
     "the budget for all memory (half of what there is)", 16, MEGABYTES_MAX},
    {"cache-mb", "N", OPTION_NUMBER, AT(cache_mb),
     "of that, for finished frames (an eighth, up to 128)", 0, MEGABYTES_MAX},
    {"token", "SECRET", OPTION_TEXTS, AT(tokens),
     .help = "requests need `Authorization: Bearer SECRET` *"},
    {"signing-key", "SECRET", OPTION_TEXTS, AT(signing_keys),
     .help = "links signed with this key need no token *"},
    {"cors", "ORIGIN", OPTION_TEXTS, AT(cors),
     .help = "pages of this origin may call; '*' for any *"},
    {"public", "", OPTION_SWITCH, AT(is_public),
     .help = "serve other machines although there is no token"},
    {"max-queue", "N", OPTION_NUMBER, AT(max_queue),
     "requests waiting or in work, before 429 (96 a thread)", 1, 1 << 20},
    {"max-queue-ms", "N", OPTION_NUMBER, AT(max_queue_ms),
     "the wait in a queue that stays crowded, before 429 (1000)", 1, 1 << 30},
    {"max-connections", "N", OPTION_NUMBER, AT(max_connections),
     "open connections, before 503 (10000)", 1, 1 << 20},
    {"drain-ms", "N", OPTION_NUMBER, AT(drain_ms),
     "how long SIGTERM waits for requests under way (25000)", 0, 1 << 30},
    {"isa", "NAME", OPTION_TEXT, AT(isa),
     .help = "caps the instruction set: scalar, avx2 or avx512"},
    {"quiet", "", OPTION_SWITCH, AT(is_quiet),
     .help = "log no line for each request"},
};
// clang-format on

// The table, and then the limits. The flag is NULL past the last.
static Option option_at(size_t index) {
    if (index < COUNT_OF(OPTIONS)) {
        return OPTIONS[index];
    }
    const LimitInfo *limit = &LIMIT_INFO[index - COUNT_OF(OPTIONS)];
    return (Option){limit->flag,   "N", OPTION_NUMBER, AT(limits) + limit->offset,
                    limit->counts, 1,   limit->highest};
}

_Static_assert(COUNT_OF(OPTIONS) + sizeof(Limits) / sizeof(int64_t) <= OPTIONS_MAX,
               "a set of options is 64 bits");

static bool set_switch(const char *text, bool *out, Error *err) {
    *out = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
    return *out || strcmp(text, "false") == 0 || strcmp(text, "0") == 0 ||
           error_set(err, ERROR_PARAMETER, "expected true or false, got \"%s\"", text);
}

static bool set_number(const Option *option, const char *text, int64_t *out, Error *err) {
    char *end;
    *out = strtoll(text, &end, 10);
    return (end != text && !*end && *out >= option->min && *out <= option->max) ||
           error_set(err, ERROR_PARAMETER,
                     "expected a whole number from %" PRId64 " to %" PRId64 ", got \"%s\"",
                     option->min, option->max, text);
}

static bool set(Config *config, const Option *option, const char *text, Error *err) {
    void *member = (char *)config + option->offset;
    if (!*text) {
        return error_set(err, ERROR_PARAMETER, "the value is empty");
    }
    switch (option->kind) {
    case OPTION_SWITCH:
        return set_switch(text, member, err);
    case OPTION_NUMBER:
        return set_number(option, text, member, err);
    case OPTION_TEXT:
        *(const char **)member = text;
        return true;
    case OPTION_TEXTS:
        break;
    }
    return ARRAY_PUSH((Texts *)member, text) || error_no_memory(err);
}

// `name` ends at its NUL or its `=`. What follows may be a secret, so only the name is ever quoted.
static bool find_option(const char *name, size_t *index, Error *err) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, "%.*s", (int)strcspn(name, "="), name);
    Suggestion suggestion = {.wrong = wanted};
    for (*index = 0; option_at(*index).flag; ++*index) {
        if (strcmp(option_at(*index).flag, wanted) == 0) {
            return true;
        }
        suggestion_offer(&suggestion, option_at(*index).flag);
    }
    return error_set(err, ERROR_PARAMETER, "--%s is unknown%s", wanted,
                     suggestion_hint(&suggestion, "--", "").text);
}

static bool read_flags(Config *config, char *const *argv, uint64_t *given, Error *err) {
    for (char *const *word = argv + 1; *word; word++) {
        size_t index;
        config->wants_help |= strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0;
        config->wants_version |= strcmp(*word, "--version") == 0;
        if (config->wants_help || config->wants_version) {
            return true;
        }
        if (strncmp(*word, "--", 2) != 0) {
            return error_set(err, ERROR_PARAMETER, "argument %td is not a flag", word - argv);
        }
        if (!find_option(*word + 2, &index, err)) {
            return false;
        }
        Option option = option_at(index);
        const char *equals = strchr(*word, '=');
        const char *text = equals ? equals + 1 : option.kind == OPTION_SWITCH ? "true" : *++word;
        if (!text) {
            return error_set(err, ERROR_PARAMETER, "--%s needs a value", option.flag);
        }
        if (!set(config, &option, text, err)) {
            return error_prefix(err, "--%s: ", option.flag);
        }
        *given |= (uint64_t)1 << index;
    }
    return true;
}

static bool set_each(Config *config, const Option *option, const char *list, Error *err) {
    char *rest = arena_string(&config->arena, list, strlen(list));
    if (!rest) {
        return error_no_memory(err);
    }
    while (rest) {
        char *item = strsep(&rest, ",");
        if (!set(config, option, item + strspn(item, " "), err)) {
            return false;
        }
    }
    return true;
}

static bool read_variable(Config *config, const Option *option, char *const *environment,
                          Error *err) {
    char name[64];
    size_t length = (size_t)snprintf(name, sizeof name, "FLIPBOOK_%s", option->flag);
    for (char *c = name; *c; c++) {
        *c = (char)(*c == '-' ? '_' : toupper(*c));
    }
    for (char *const *entry = environment; *entry; entry++) {
        // Compose files and unit files set a variable to nothing when they mean to leave it out.
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=' && (*entry)[length + 1]) {
            const char *text = *entry + length + 1;
            return (option->kind == OPTION_TEXTS ? set_each : set)(config, option, text, err) ||
                   error_prefix(err, "%s: ", name);
        }
    }
    return true;
}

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
        .drain_ms = 25000,
        .limits = LIMITS_DEFAULT,
    };
    uint64_t given = 0;
    if (!read_flags(config, argv, &given, err)) {
        return false;
    }
    if (config->wants_help || config->wants_version) {
        return true;
    }
    for (size_t i = 0; option_at(i).flag; i++) {
        Option option = option_at(i);
        if (!(given >> i & 1) && !read_variable(config, &option, environment, err)) {
            return false;
        }
    }
    return complete(config, err);
}

void config_free(Config *config) {
    ARRAY_FREE(&config->tokens);
    ARRAY_FREE(&config->signing_keys);
    ARRAY_FREE(&config->cors);
    ARRAY_FREE(&config->fonts);
    ARRAY_FREE(&config->plugins);
    arena_free(&config->arena);
}

static void print_option(FILE *out, const Option *option) {
    int used = fprintf(out, "  --%s %s", option->flag, option->argument);
    fprintf(out, "%*s%s", 28 - used, "", option->help);
}

void config_print_help(FILE *out) {
    fputs("Usage: flipbookd [FLAG]...\n"
          "Steps and draws JSON scenes, and serves their frames and state over HTTP.\n\n"
          "Flags, with their defaults:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        print_option(out, &OPTIONS[i]);
        fputc('\n', out);
    }
    fputs("  --help, --version\n\nLimits:\n", out);
    for (size_t i = COUNT_OF(OPTIONS); option_at(i).flag; i++) {
        Option option = option_at(i);
        print_option(out, &option);
        fprintf(out, " (%" PRId64 ")\n",
                *(const int64_t *)((const char *)&LIMITS_DEFAULT + option.offset - AT(limits)));
    }
    fputs("\nEach is also a variable, which the flag overrides: --cache-mb is FLIPBOOK_CACHE_MB.\n"
          "* may be given several times, or in its variable as a list with commas.\n\n"
          "Examples:\n"
          "  flipbookd --assets ./art\n"
          "  curl --data-binary @scene.json 'localhost:8080/v1/frame?t=1000' -o frame.png\n"
          "  FLIPBOOK_TOKEN=$(cat token) flipbookd --listen 0.0.0.0:8080 --memory-mb 2048\n",
          out);
}
