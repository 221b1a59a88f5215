// Runs a movie's encoder on a pool, a frame at a time, and has videos take turns. For the I/O
// thread.
#pragma once

#include "server/outputs/outputs.h"

typedef struct MovieJob MovieJob;

// After each frame, with the bytes that it gave, which the callee may take; or with why it failed,
// and then no more follow. The callee may destroy the job.
typedef void MovieJobDone(void *user, Buffer *bytes, int64_t encode_ns, const Error *err);

MovieJob *movie_job_create(Outputs *outputs, const MovieDesc *desc, MovieJobDone *done, void *user,
                           Error *err);
// Cancels its work, and `done` is not called again. Accepts NULL.
void movie_job_destroy(MovieJob *job);
bool movie_job_add(MovieJob *job, Rope *rgba); // Takes the pixels. False when memory runs out.
size_t movie_job_backlog(const MovieJob *job); // Frames for which `done` is still to be called.
