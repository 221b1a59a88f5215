#include "core/base/limits.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

const Limits LIMITS_DEFAULT = {
#define X(member, name, initial, highest, counts) .member = (initial),
    LIMITS(X)
#undef X
};

const LimitInfo LIMIT_INFO[] = {
#define X(member, name, initial, highest, counts) {name, counts, offsetof(Limits, member), highest},
    LIMITS(X)
#undef X
        {0},
};

size_t limit_find(const char *name) {
    const LimitInfo *info = LIMIT_INFO;
    while (info->name && strcmp(info->name, name) != 0) {
        info++;
    }
    assert(info->name);
    return info->offset;
}

const LimitInfo *limit_info(size_t offset) {
    return &LIMIT_INFO[offset / sizeof(int64_t)];
}

int64_t limit_value(const Limits *limits, size_t offset) {
    return *(const int64_t *)((const char *)limits + offset);
}

bool limit_check(const Limits *limits, size_t offset, double amount, Error *err) {
    int64_t limit = limit_value(limits, offset);
    if (amount <= (double)limit) {
        return true;
    }
    error_set(err, ERROR_LIMIT, "%.15g %s is over the limit of %" PRId64, amount,
              limit_info(offset)->counts, limit);
    return limit_blame(err, offset);
}

bool limit_blame(Error *err, size_t offset) {
    err->limit = limit_info(offset)->name;
    return false;
}

bool limit_check_image(const Limits *limits, double width, double height, Error *err) {
    return LIMIT_CHECK(limits, image_side, width, err) &&
           LIMIT_CHECK(limits, image_side, height, err) &&
           LIMIT_CHECK(limits, image_pixels, width * height, err);
}
