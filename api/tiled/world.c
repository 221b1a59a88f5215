#include "api/tiled/world.h"

#include "api/json/fields.h"
#include "core/base/memory.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

// An ordinary pattern takes a few dozen steps over a file's name.
enum { MATCH_STEPS_MAX = 100000, MATCH_KIB_MAX = 1024, PATTERN_BYTES_MAX = 4096 };

typedef struct WorldReader {
    const Loader *loader;
    WorldMaps *maps;
    pcre2_general_context *memory;
    pcre2_compile_context *compiling;
    pcre2_match_context *matching;
    pcre2_match_data *match;
} WorldReader;

bool tiled_tree_is_world(const Value *tree) {
    if (strcmp(field_text(tree, "type"), "world") == 0) {
        return true;
    }
    // Tiled itself does not ask for the `type`.
    return (value_get(tree, "maps") || value_get(tree, "patterns")) &&
           !value_get(tree, "objects") && !value_get(tree, "scenes") && !value_get(tree, "assets");
}

static double read_pixels(const Node *node, const char *key, double fallback) {
    return (double)node_whole(node, key, fallback, INT32_MIN, INT32_MAX);
}

static void add_map(const WorldReader *reader, const Node *node, WorldMap map) {
    if (node_ok(node) &&
        LIMIT_CHECK(reader->loader->limits, files, reader->maps->count + 1, node->err) &&
        !ARRAY_PUSH(reader->maps, map)) {
        node_no_memory(node);
    }
}

static void read_listed(const WorldReader *reader, const Node *node) {
    Node src = node_member(node, "fileName");
    node_expect(node, VALUE_MAP);
    node_expect(&src, VALUE_STRING);
    WorldMap map = {.src = node_string(&src, NULL, "")};
    map.at.x = read_pixels(node, "x", 0);
    map.at.y = read_pixels(node, "y", 0);
    add_map(reader, node, map);
}

static void fail_in_pcre(const Node *regexp, int code) {
    PCRE2_UCHAR reason[128];
    pcre2_get_error_message(code, reason, sizeof reason);
    if (code == PCRE2_ERROR_NOMEMORY || code == PCRE2_ERROR_HEAP_FAILED) {
        node_no_memory(regexp);
    } else {
        node_fail(regexp, "this regular expression cannot be used: %s", (const char *)reason);
    }
}

static pcre2_code *compile(const WorldReader *reader, const Node *regexp) {
    if (!node_expect(regexp, VALUE_STRING) || !node_ok(regexp)) {
        return NULL;
    }
    int failure = 0;
    uint32_t groups = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)regexp->value->string, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &failure,
                                     &(PCRE2_SIZE){0}, reader->compiling);
    if (!code) {
        fail_in_pcre(regexp, failure);
    } else if (pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &groups) || groups != 2) {
        node_fail(regexp, "expected two groups in brackets, for x and y, found %u", groups);
    }
    return code;
}

// As in Tiled, a group that holds no number counts as 0.
static double captured_number(const WorldReader *reader, uint32_t group) {
    char text[10] = {0}, *end = NULL;
    PCRE2_SIZE size = sizeof text;
    pcre2_substring_copy_bynumber(reader->match, group, (PCRE2_UCHAR *)text, &size);
    long number = strtol(text, &end, 10);
    return *end ? 0 : (double)number;
}

static void read_pattern(const WorldReader *reader, const Node *node, const Listing *names) {
    Node regexp = node_member(node, "regexp");
    node_expect(node, VALUE_MAP);
    Point step = {read_pixels(node, "multiplierX", 1), read_pixels(node, "multiplierY", 1)};
    Point offset = {read_pixels(node, "offsetX", 0), read_pixels(node, "offsetY", 0)};
    pcre2_code *code = compile(reader, &regexp);
    for (uint32_t i = 0;
         i < names->count && node_ok(node) && halt_check(reader->loader->halt, node->err); i++) {
        const char *name = names->items[i];
        int result = pcre2_match(code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0, reader->match,
                                 reader->matching);
        if (result >= 0) {
            Point at = {offset.x + captured_number(reader, 1) * step.x,
                        offset.y + captured_number(reader, 2) * step.y};
            add_map(reader, node, (WorldMap){name, at});
        } else if (result != PCRE2_ERROR_NOMATCH) {
            fail_in_pcre(&regexp, result);
        }
    }
    pcre2_code_free(code);
}

static void *allocate(PCRE2_SIZE size, void *user) {
    (void)user;
    return mem_alloc(size);
}

static void release(void *block, void *user) {
    (void)user;
    mem_free(block);
}

static bool open_pcre(WorldReader *reader) {
    if (!(reader->memory = pcre2_general_context_create(allocate, release, NULL)) ||
        !(reader->compiling = pcre2_compile_context_create(reader->memory)) ||
        !(reader->matching = pcre2_match_context_create(reader->memory)) ||
        !(reader->match = pcre2_match_data_create(3, reader->memory))) {
        return false;
    }
    pcre2_set_max_pattern_length(reader->compiling, PATTERN_BYTES_MAX);
    pcre2_set_match_limit(reader->matching, MATCH_STEPS_MAX);
    pcre2_set_heap_limit(reader->matching, MATCH_KIB_MAX);
    return true;
}

static void read_patterns(WorldReader *reader, const Node *list) {
    Listing names = {0};
    if (!open_pcre(reader) || !files_list(reader->loader->files, &names)) {
        node_no_memory(list);
    }
    for (uint32_t i = 0; i < node_count(list); i++) {
        Node node = node_at(list, i);
        read_pattern(reader, &node, &names);
    }
    ARRAY_FREE(&names);
    pcre2_match_data_free(reader->match);
    pcre2_match_context_free(reader->matching);
    pcre2_compile_context_free(reader->compiling);
    pcre2_general_context_free(reader->memory);
}

bool tiled_world_read(const Node *root, const Loader *loader, WorldMaps *out) {
    WorldReader reader = {.loader = loader, .maps = out};
    Node listed = node_list(root, "maps"), patterns = node_list(root, "patterns");
    for (uint32_t i = 0; i < node_count(&listed); i++) {
        Node node = node_at(&listed, i);
        read_listed(&reader, &node);
    }
    if (node_count(&patterns)) {
        read_patterns(&reader, &patterns);
    }
    if (!out->count) {
        node_fail(root, "the world has no maps%s",
                  node_count(&patterns) ? ": its patterns match no file that lies beside it, or "
                                          "that was sent with it"
                                        : "");
    }
    return node_ok(root);
}
