#include "core/physics/effort.h"

bool effort_poll(Effort *effort) {
    effort->unpolled = 0;
    effort->failed = effort->failed || !halt_check(effort->halt, effort->err);
    return !effort->failed;
}

bool effort_allows_pairs(Effort *effort, int64_t count) {
    int64_t total = effort->pairs + count;
    if (!effort->failed && total > effort->limits->pairs) {
        effort->failed = !LIMIT_CHECK(effort->limits, pairs, total, effort->err);
    }
    return !effort->failed;
}

bool effort_no_memory(Effort *effort) {
    if (!effort->failed) {
        error_no_memory(effort->err);
        effort->failed = true;
    }
    return false;
}
