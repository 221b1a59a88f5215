#include "api/problem/problem.h"

#include "api/json/write.h"

#include <stdio.h>

static const int STATUSES[ERROR_CODE_COUNT] = {
    [ERROR_NONE] = 500,        [ERROR_SYNTAX] = 400,       [ERROR_REQUEST] = 400,
    [ERROR_PARAMETER] = 400,   [ERROR_KEY] = 422,          [ERROR_VALUE] = 422,
    [ERROR_REFERENCE] = 422,   [ERROR_FILE] = 422,         [ERROR_LIMIT] = 422,
    [ERROR_TOO_LARGE] = 413,   [ERROR_UNAUTHORIZED] = 401, [ERROR_FORBIDDEN] = 403,
    [ERROR_NOT_FOUND] = 404,   [ERROR_METHOD] = 405,       [ERROR_CONFLICT] = 409,
    [ERROR_GONE] = 410,        [ERROR_BUSY] = 429,         [ERROR_MEMORY] = 429,
    [ERROR_UNAVAILABLE] = 503, [ERROR_STORE_FULL] = 507,   [ERROR_CANCELLED] = 503,
    [ERROR_INTERNAL] = 500,
};

int problem_status(ErrorCode code) {
    return STATUSES[code];
}

ErrorText problem_detail(const Error *error) {
    ErrorText detail = error_text(error);
    size_t length = strlen(detail.text);
    if (error->limit) {
        snprintf(detail.text + length, sizeof detail.text - length, " (--%s)", error->limit);
    }
    return detail;
}

static ErrorText detail_for(const Error *error, bool is_signed) {
    return is_signed && error->is_from_script ? (ErrorText){"a script has failed"}
                                              : problem_detail(error);
}

static void write_place(Buffer *out, const Error *error, bool is_signed) {
    json_item_object(out);
    if (error->has_pointer) {
        json_member_string(out, "pointer", error->pointer);
    }
    if (error->line) {
        json_member_number(out, "line", error->line);
        json_member_number(out, "column", error->column);
    }
    json_member_string(out, "detail", detail_for(error, is_signed).text);
    json_end_object(out);
}

void problem_write(Buffer *out, const Errors *errors) {
    problem_write_for(out, errors, false);
}

void problem_write_for(Buffer *out, const Errors *errors, bool is_signed) {
    const Error *first = &errors->first;
    json_begin_object(out);
    json_member_format(out, "type", "urn:flipbook:problem:%s", error_code_name(first->code));
    json_member_string(out, "title", error_code_title(first->code));
    json_member_number(out, "status", problem_status(first->code));
    json_member_string(out, "detail", detail_for(first, is_signed).text);
    json_member_string(out, "code", error_code_name(first->code));
    size_t listed = 0;
    for (size_t i = 0; i < errors->count; i++) {
        const Error *error = errors_at(errors, i);
        if (error->has_pointer || error->line) {
            if (!listed++) {
                json_member_list(out, "errors");
            }
            write_place(out, error, is_signed);
        }
    }
    if (listed) {
        json_end_list(out);
    }
    json_end_object(out);
}

void problem_write_error(Buffer *out, const Error *error) {
    problem_write(out, &(Errors){.count = 1, .reported = 1, .first = *error});
}
