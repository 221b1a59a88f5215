// For a thread that wakes often and does little, while the pool keeps every core busy.
#pragma once

// Asks for short time slices, so that the calling thread runs as soon as it wakes. It gets no
// larger share for that, and needs no privilege. Linux before 6.12 ignores the request.
void thread_slice_shorten(void);
