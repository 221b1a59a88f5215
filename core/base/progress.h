// How one piece of a longer job came out. A piece takes about a millisecond.
#pragma once

typedef enum Progress {
    PROGRESS_FAILED,
    PROGRESS_MORE, // There is more to do: call again.
    PROGRESS_DONE,
    PROGRESS_BLOCKED, // It needs something that this thread may not wait for.
    PROGRESS_ENDED,   // What it waits for will never come.
} Progress;
