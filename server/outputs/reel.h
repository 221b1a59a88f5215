// Runs a movie's encoder on the pool, a frame at a time. For the I/O thread.
#pragma once

#include "core/codec/movie.h"
#include "server/daemon.h"

typedef struct Reel Reel;

// After each frame, with the bytes that it gave, which the callee may take; or with why it failed,
// and then no more follow. The callee may destroy the reel.
typedef void ReelDone(void *user, Buffer *bytes, int64_t encode_ns, const Error *err);

Reel *reel_create(Server *server, const MovieDesc *desc, ReelDone *done, void *user, Error *err);
void reel_destroy(Reel *reel); // Cancels its work, and `done` is not called again. Accepts NULL.
bool reel_add(Reel *reel, Rope *rgba); // Takes the pixels. False when memory runs out.
size_t reel_backlog(const Reel *reel); // Frames for which `done` is still to be called.
