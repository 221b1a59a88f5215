// What the library's files share. Nothing here is exported.
#pragma once

#include <flipbook/client.h>

#include <curl/curl.h>

// Bytes being written, always followed by a NUL. Zero is empty; running out of memory is sticky.
typedef struct FbText {
    char *bytes;
    size_t size, capacity;
    bool failed;
} FbText;

void fb_text_add(FbText *text, const void *bytes, size_t size);
void fb_text_add_string(FbText *text, const char *string);
void fb_text_add_escaped(FbText *text, const char *string); // For a part of a URL.
void fb_text_add_hex(FbText *text, const uint8_t *bytes, size_t size);
// Appends parameters to a URL that may have some already.
void fb_text_add_params(FbText *url, const char *const *params);
void fb_text_drop(FbText *text, size_t size); // From the front.

// Makes `state` the whole state for a stream's next record, which may be a delta on it. False if
// the record is a broken delta or has no state before it; `state` is then empty.
bool fb_delta_apply(FbText *state, const char *bytes, size_t size);

struct FlipbookClient {
    char *url, *token, *signing_key;
    long timeout_ms;
    int attempts;
    CURLM *multi; // Keeps the connection between calls.
    FlipbookError error;
    char code[64], detail[1024];
    char *problem, *message;
};

void fb_error_clear(FlipbookClient *client);
// These set the client's error, and return false.
bool fb_fail(FlipbookClient *client, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool fb_fail_memory(FlipbookClient *client);
// `json` is what came with an error `status`, or with 0 the problem that ended a stream.
bool fb_fail_problem(FlipbookClient *client, long status, const char *json, size_t size);

// Copies the bytes and `warning`, which may be NULL.
FlipbookData *fb_data(FlipbookClient *client, const void *bytes, size_t size, const char *warning);

typedef struct FbRequest {
    const char *method;
    FbText target;              // The path and query. fb_transfer_start frees it.
    const FlipbookSource *body; // NULL for none.
    bool once;                  // Unsafe to repeat if the server may have acted on it.
    bool streams;               // The caller reads the body as it comes.
} FbRequest;

typedef struct FbTransfer {
    FlipbookClient *client;
    CURLM *multi; // Borrowed.
    CURL *easy;
    struct curl_slist *headers;
    curl_mime *form;
    FbText received;
    bool has_headers, done;
    CURLcode result; // Once done.
    char message[CURL_ERROR_SIZE];
} FbTransfer;

// Sends the request, again where that is safe, until it has a successful answer: all of it, or for
// a stream its headers. Whatever the result, the caller ends the transfer.
bool fb_transfer_start(FbTransfer *transfer, FlipbookClient *client, CURLM *multi,
                       FbRequest *request);
// Waits until more is received or the transfer is done. False after the client's timeout.
bool fb_transfer_receive(FbTransfer *transfer);
// These give NULL and -1 for a header that is not there.
const char *fb_transfer_header(const FbTransfer *transfer, const char *name);
int64_t fb_transfer_number(const FbTransfer *transfer, const char *name);
void fb_transfer_end(FbTransfer *transfer);

// Fills in the request for one of a source's outputs, or with a NULL `output` for itself.
bool fb_request_output(FlipbookClient *client, const FlipbookSource *source, const char *output,
                       const char *const *params, FbRequest *request);
