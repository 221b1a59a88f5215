// An answer that is sent as it is made. For the I/O thread.
//
// stream_begin is the request's answer, but the handler keeps the request until stream_end, and
// `on_gone` tells it when the client leaves. Only the request's headers are out of reach by then.
#pragma once

#include "server/http/request.h"

// `on_room` gets the request's `user`, once there is room again after stream_has_room was false.
// A stream that `is_live` holds back little, so that a slow reader is noticed soon.
void stream_begin(Request *request, const char *media_type, bool is_live,
                  void (*on_room)(void *user));
// The whole answer to a HEAD.
void stream_answer_head(Request *request, const char *media_type);

// Both take what is in `bytes`. When memory runs out they abort the stream.
void stream_write(Request *request, Rope *bytes);
void stream_write_buffer(Request *request, Buffer *bytes);
bool stream_has_room(Request *request);

// What was written is still sent. With an `error` the transfer is then aborted, so that it does not
// look finished.
void stream_end(Request *request, ErrorCode error);
