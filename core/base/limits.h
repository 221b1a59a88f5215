// Every limit, with its name and default, in one table.
#pragma once

#include "core/base/error.h"

#include <stdint.h>

// Member, name (which programs make a flag of), default, highest setting, and what is counted.
#define LIMITS(X)                                                                               \
    X(body_bytes, "max-body-bytes", 64 << 20, 1 << 30, "bytes in a request's body")             \
    X(json_values, "max-json-values", 4000000, 1 << 30, "values in a JSON text")                \
    X(nesting, "max-nesting", 64, 256, "levels of nesting")                                     \
    X(image_side, "max-image-side", 16384, 32767, "pixels along a side of an image")            \
    X(image_pixels, "max-image-pixels", 100000000, 1 << 30, "pixels in an image")               \
    X(decoded_bytes, "max-decoded-bytes", 1 << 30, 1LL << 40, "bytes of decoded files")         \
    X(files, "max-files", 4096, 1 << 20, "files in a document")                                 \
    X(objects, "max-objects", 200000, 1 << 24, "live objects")                                  \
    X(tweens, "max-tweens", 200000, 1 << 24, "tweens")                                          \
    X(particles, "max-particles", 100000, 1 << 24, "particles")                                 \
    X(tiles, "max-tiles", 1 << 24, 1 << 28, "tiles in a map")                                   \
    X(text_bytes, "max-text-bytes", 64 << 10, 1 << 24, "bytes in a text")                       \
    X(iterations, "max-iterations", 1000000, 1 << 30, "iterations of a fractal")                \
    X(pairs, "max-pairs", 10000000, 1 << 30, "candidate pairs in a tick")                       \
    X(rule_generations, "max-rule-generations", 64, 1 << 20, "generations of rules in a tick")  \
    X(rule_commands, "max-rule-commands", 1000000, 1 << 30, "commands run by rules in a tick")  \
    X(script_steps, "max-script-steps", 10000000, 1LL << 40, "steps of Lua in a tick")          \
    X(script_mb, "max-script-mb", 32, 1 << 16, "MiB of memory for Lua in a tick")               \
    X(seek_seconds, "max-seek-seconds", 86400, 1 << 30, "seconds into a document")              \
    X(range_items, "max-range-items", 250000, 1 << 30, "items in a fast range")                 \
    X(work_ms, "max-work-ms", 30000, 1 << 30, "ms of work on one frame, state or step")         \
    X(wait_ms, "max-wait-ms", 30000, 1 << 30, "ms of waiting for a client")                     \
    X(sessions, "max-sessions", 10000, 1 << 24, "sessions")                                     \
    X(streams, "max-streams", 1024, 1 << 20, "streams")                                         \
    X(rollback_ms, "max-rollback-ms", 2000, 1 << 20, "ms of rollback")                          \
    X(message_bytes, "max-message-bytes", 1 << 20, 1 << 30, "bytes in a socket's message")      \
    X(message_rate, "max-message-rate", 240, 1 << 20, "messages a second from a player")        \
    X(player_sockets, "max-player-sockets", 8, 1 << 20, "sockets of a player")                  \
    X(player_bytes, "max-player-bytes", 8 << 10, 1 << 30, "bytes in a player's message")        \
    X(key_name_bytes, "max-key-name-bytes", 64, 1 << 20, "bytes in the name of a player's key") \
    X(batch_steps, "max-batch-steps", 1024, 1 << 20, "steps in one request")                    \
    X(input_ahead_ms, "max-input-ahead-ms", 10000, 1 << 30,                                     \
      "ms by which a player's input is early")                                                  \
    X(waiting_inputs, "max-waiting-inputs", 1024, 1 << 24, "waiting inputs of a player")

typedef struct Limits {
#define X(member, name, initial, highest, counts) int64_t member;
    LIMITS(X)
#undef X
} Limits;

typedef struct LimitInfo {
    const char *name, *counts;
    size_t offset; // In Limits.
    int64_t highest;
} LimitInfo;

extern const Limits LIMITS_DEFAULT;
extern const LimitInfo LIMIT_INFO[]; // Ends at the row with no name.

// LIMIT_CHECK(limits, objects, count, err) is true if `count` is within the limit. If not, it sets
// an ERROR_LIMIT that tells the amount and carries the limit.
#define LIMIT_CHECK(limits, member, amount, err) \
    limit_check(limits, offsetof(Limits, member), (double)(amount), err)
bool limit_check(const Limits *limits, size_t offset, double amount, Error *err);
// Sets that ERROR_LIMIT with a message of the caller's own, and is false.
#define LIMIT_FAIL(err, member, ...) \
    (error_set(err, ERROR_LIMIT, __VA_ARGS__), limit_blame(err, offsetof(Limits, member)))
bool limit_blame(Error *err, size_t offset);
size_t limit_find(const char *name); // The offset of the limit with that name, which exists.
const LimitInfo *limit_info(size_t offset);
int64_t limit_value(const Limits *limits, size_t offset);
// Both limits on the size of an image or an output.
bool limit_check_image(const Limits *limits, double width, double height, Error *err);
