#include "clients/cli/load/requests/answer.h"

#include "api/params/formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { PROBLEM_BYTES_MAX = 16 << 10 };

void answer_begin(AnswerReader *reader) {
    *reader = (AnswerReader){.tally = reader->tally,
                             .sample = reader->sample,
                             .is_stream = reader->is_stream,
                             .problem = reader->problem,
                             .frame.bytes = reader->frame.bytes};
    buffer_clear(&reader->problem);
}

static void begin_frame(AnswerReader *reader) {
    reader->in_frame = true;
    reader->place = reader->sample ? sample_pick(reader->sample) : NULL;
    buffer_clear(&reader->frame.bytes);
}

static void end_frame(AnswerReader *reader) {
    reader->in_frame = false;
    reader->tally->frames++;
    reader->tally->bands += reader->bands;
    reader->tally->reused_bands += reader->reused_bands;
    reader->bands = reader->reused_bands = 0;
    if (reader->place) {
        buffer_free(&reader->place->bytes);
        *reader->place = reader->frame;
        reader->frame.bytes = (Buffer){0};
    }
}

static const char *after(const char *line, const char *start) {
    return strncasecmp(line, start, strlen(start)) == 0 ? line + strlen(start) : NULL;
}

// Takes in `line`, which is a header of the answer or of a part. False if it is empty.
static bool end_line(AnswerReader *reader) {
    char *line = reader->line;
    line[reader->line_size] = '\0';
    line[strcspn(line, "\r\n")] = '\0';
    reader->line_size = 0;
    const char *value;
    if ((value = after(line, "HTTP/"))) {
        reader->status = (int)strtol(value + strcspn(value, " "), NULL, 10);
    } else if ((value = after(line, "Content-Length:"))) {
        reader->left = strtoull(value, NULL, 10);
    } else if ((value = after(line, "Flipbook-Width:"))) {
        reader->frame.width = strtol(value, NULL, 10);
    } else if ((value = after(line, "Flipbook-Height:"))) {
        reader->frame.height = strtol(value, NULL, 10);
    } else if ((value = after(line, "Flipbook-Cache:"))) {
        reader->is_cache_hit = strstr(value, "hit") != NULL;
    } else if ((value = after(line, "Flipbook-Reused:"))) {
        char *slash;
        reader->reused_bands = strtoull(value, &slash, 10);
        reader->bands = *slash ? strtoull(slash + 1, NULL, 10) : 0;
    } else if ((value = after(line, "Content-Type:"))) {
        reader->frame.is_raw = strstr(value, FORMAT_INFO[FORMAT_RGBA].media_type) != NULL;
    } else if ((value = after(line, "Server-Timing:"))) {
        snprintf(reader->timing, sizeof reader->timing, "%s", value);
    } else if ((value = after(line, "--"))) {
        reader->is_closed = strcmp(value + strlen(value) - 2, "--") == 0;
    }
    return *line;
}

static void add_to_line(AnswerReader *reader, const char *bytes, size_t size) {
    size_t room = sizeof reader->line - 1 - reader->line_size;
    memcpy(reader->line + reader->line_size, bytes, size < room ? size : room);
    reader->line_size += size < room ? size : room;
}

void answer_header(AnswerReader *reader, const char *line, size_t size) {
    add_to_line(reader, line, size);
    if (end_line(reader)) {
        return;
    }
    reader->left = 0;
    // A plain URL may answer with anything, and only Flipbook's pictures say their size.
    if (reader->status == 200 && reader->sample && !reader->is_stream && reader->frame.width) {
        begin_frame(reader);
    }
}

// Returns how many of the bytes it used.
static size_t read_part(AnswerReader *reader, const char *bytes, size_t size, int64_t now_ns) {
    if (!reader->in_frame) {
        const char *end = memchr(bytes, '\n', size);
        size = end ? (size_t)(end - bytes) + 1 : size;
        add_to_line(reader, bytes, size);
        if (end && !end_line(reader) && reader->left) {
            begin_frame(reader);
        }
        return size;
    }
    size = size < reader->left ? size : reader->left;
    if (reader->place) {
        buffer_add(&reader->frame.bytes, bytes, size);
    }
    if ((reader->left -= size) == 0) {
        end_frame(reader);
        if (reader->frames++) {
            histogram_add(&reader->tally->gaps, now_ns - reader->newest_ns);
        } else {
            reader->first_ns = now_ns;
        }
        reader->newest_ns = now_ns;
    }
    return size;
}

void answer_body(AnswerReader *reader, const char *bytes, size_t size, int64_t now_ns) {
    reader->tally->bytes += size;
    if (reader->is_stream && reader->status == 200) {
        for (size_t used = 0; used < size;) {
            used += read_part(reader, bytes + used, size - used, now_ns);
        }
    } else if (reader->place) {
        buffer_add(&reader->frame.bytes, bytes, size);
    } else if (reader->status >= 400 && reader->problem.size < PROBLEM_BYTES_MAX) {
        buffer_add(&reader->problem, bytes, size);
    }
}

void answer_succeed(AnswerReader *reader) {
    if (reader->in_frame && !reader->is_stream) {
        end_frame(reader);
    }
    if (*reader->timing) {
        tally_add_timing(reader->tally, reader->timing);
    }
    reader->tally->bands += reader->bands; // Of a step's picture.
    reader->tally->reused_bands += reader->reused_bands;
    reader->tally->cache_hits += reader->is_cache_hit;
}

void answer_free(AnswerReader *reader) {
    buffer_free(&reader->frame.bytes);
    buffer_free(&reader->problem);
}
