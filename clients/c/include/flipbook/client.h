// A client for Flipbook's HTTP interface. JSON goes in and comes out as text.
//
// One thread at a time may use a client and its streams; clients share nothing. No call keeps a
// pointer to its arguments. A call that fails returns NULL or false, and flipbook_error says why.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct FlipbookClient FlipbookClient;
typedef struct FlipbookStream FlipbookStream;

// Zero means the default.
typedef struct FlipbookOptions {
    const char *url;         // "http://localhost:8080".
    const char *token;       // The server's --token.
    const char *signing_key; // One of its --signing-key, for flipbook_link.
    long timeout_ms;         // For a call with its retries, and for silence in a stream: 60,000.
    int attempts;            // How often a call is tried, where trying again is safe: 3.
} FlipbookOptions;

// Returns NULL when memory runs out. `options` may be NULL.
FlipbookClient *flipbook_open(const FlipbookOptions *options);
void flipbook_close(FlipbookClient *client); // Close its streams first. Accepts NULL.

typedef struct FlipbookError {
    int status; // The problem's HTTP status; 0 if the server did not give one.
    // The server's code, or one of the client's: "network", "timeout", "cut-stream", "bad-answer",
    // "bad-call" and "no-memory".
    const char *code;
    const char *detail;
    const char *problem; // The server's whole problem as JSON, with its `errors`; else NULL.
    const char *message; // For people: each of the errors after its pointer; else the detail.
} FlipbookError;

// Why the last call on the client or one of its streams failed; NULL if it did not. Valid until
// the next such call.
const FlipbookError *flipbook_error(const FlipbookClient *client);

typedef struct FlipbookFile {
    const char *name; // The path by which the document refers to it.
    const void *bytes;
    size_t size;
} FlipbookFile;

// Where outputs come from: set one of `document.bytes`, `document_id` and `session_id`.
//
// To give a stored document other values for one request, set both `document_id` and `document`,
// which then holds JSON such as {"data": {}, "set": {}}. Each of `files` replaces the asset of its
// name. Nothing is stored.
typedef struct FlipbookSource {
    FlipbookFile document; // Sent with the request. Its name may be NULL.
    const FlipbookFile *files;
    size_t file_count;
    const char *document_id;
    const char *session_id;
} FlipbookSource;

// A picture, a movie, a JSON text or an id. The caller frees it with flipbook_free.
typedef struct FlipbookData {
    const char *bytes; // Followed by a NUL, so that text is a C string.
    size_t size;
    int64_t tick;        // Of a picture; else -1.
    int width, height;   // Of a picture; else 0.
    const char *warning; // The server's Flipbook-Warning, or NULL.
} FlipbookData;

void flipbook_free(FlipbookData *data); // Accepts NULL.

// Parameters are names and values in turn, not escaped, and end with NULL. NULL stands for none.
#define FLIPBOOK_PARAMS(...) ((const char *const[]){__VA_ARGS__, NULL})

FlipbookData *flipbook_frame(FlipbookClient *client, const FlipbookSource *source,
                             const char *const *params);
FlipbookData *flipbook_state(FlipbookClient *client, const FlipbookSource *source,
                             const char *const *params);
// A range as one file. `format` is "gif", "apng", "webp", "mp4" or "webm".
FlipbookData *flipbook_movie(FlipbookClient *client, const FlipbookSource *source,
                             const char *format, const char *const *params);
// One item for each picture: a PNG, or raw pixels with the parameter format=rgba.
FlipbookStream *flipbook_frames(FlipbookClient *client, const FlipbookSource *source,
                                const char *const *params);
// One item for each state, which is whole also with the parameter delta=true.
FlipbookStream *flipbook_states(FlipbookClient *client, const FlipbookSource *source,
                                const char *const *params);
// Waits for the next item. After NULL, flipbook_error tells a stream that was cut from its end.
FlipbookData *flipbook_next(FlipbookStream *stream);
void flipbook_stream_close(FlipbookStream *stream); // Hangs up. Accepts NULL.

// These take a source with a `document`. Storing returns the id.
bool flipbook_check(FlipbookClient *client, const FlipbookSource *source);
FlipbookData *flipbook_store(FlipbookClient *client, const FlipbookSource *source);
// Stores an asset, and returns its id.
FlipbookData *flipbook_upload(FlipbookClient *client, const void *bytes, size_t size);
// The same for an asset that goes after `ttl_ms` without use.
FlipbookData *flipbook_upload_for(FlipbookClient *client, const void *bytes, size_t size,
                                  int64_t ttl_ms);

// Makes a session from JSON such as {"document": "ID", "clock": "realtime"}, and returns its id.
FlipbookData *flipbook_start(FlipbookClient *client, const char *session);
// `step` is JSON such as {"commands": [], "ticks": 1}, or NULL for one tick. One without a `key`
// is given one, so that it applies once however often it is sent. Returns the new state.
FlipbookData *flipbook_step(FlipbookClient *client, const char *session_id, const char *step,
                            const char *const *params);
// Steps many sessions in one request. Each of `steps` is as above, with its "session" too. Returns
// {"results": […]}, where each result is that step's state, or {"error": PROBLEM}.
FlipbookData *flipbook_steps(FlipbookClient *client, const char *const *steps, size_t count,
                             const char *const *params);
// A document that reproduces the session.
FlipbookData *flipbook_replay(FlipbookClient *client, const char *session_id);

// These take a stored document or a session.
bool flipbook_delete(FlipbookClient *client, const FlipbookSource *source);
// The URL of `output` ("frame", "frames.gif", "socket" and so on), signed if the client has a key.
// The parameter `expires`, in Unix seconds, limits its life. No request is made.
FlipbookData *flipbook_link(FlipbookClient *client, const FlipbookSource *source,
                            const char *output, const char *const *params);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
