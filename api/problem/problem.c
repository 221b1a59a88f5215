#include "api/problem/problem.h"

#include "api/json/write.h"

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

static void write_text(Buffer *out, const char *key, const char *text) {
    json_write_key(out, key);
    json_write_string(out, text);
}

static void write_number(Buffer *out, const char *key, int number) {
    json_write_key(out, key);
    json_write_number(out, number);
}

static void write_place(Buffer *out, const Error *error) {
    json_write_comma(out);
    buffer_add_char(out, '{');
    if (error->has_pointer) {
        write_text(out, "pointer", error->pointer);
    }
    if (error->line) {
        write_number(out, "line", error->line);
        write_number(out, "column", error->column);
    }
    write_text(out, "detail", error->message);
    buffer_add_char(out, '}');
}

void problem_write(Buffer *out, const Errors *errors) {
    const Error *first = &errors->first;
    buffer_printf(out, "{\"type\":\"urn:flipbook:problem:%s\"", error_code_name(first->code));
    write_text(out, "title", error_code_title(first->code));
    write_number(out, "status", problem_status(first->code));
    write_text(out, "detail", first->message);
    write_text(out, "code", error_code_name(first->code));
    bool has_list = false;
    for (size_t i = 0; i < errors->count; i++) {
        const Error *error = errors_at(errors, i);
        if (error->has_pointer || error->line) {
            buffer_add_string(out, has_list ? "" : ",\"errors\":[");
            has_list = true;
            write_place(out, error);
        }
    }
    buffer_add_string(out, has_list ? "]}" : "}");
}

void problem_write_error(Buffer *out, const Error *error) {
    problem_write(out, &(Errors){.count = 1, .reported = 1, .first = *error});
}
