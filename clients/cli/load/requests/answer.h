// Follows one answer as it arrives: its headers, and where each of its frames ends.
#pragma once

#include "clients/cli/load/requests/sample.h"

typedef struct AnswerReader {
    // These are the caller's to set, and outlast an answer.
    Tally *tally;
    Sample *sample; // NULL if the answers are not pictures.
    bool is_stream;

    int status;
    bool is_cache_hit;
    char timing[160];
    uint64_t bands, reused_bands;
    Buffer problem;              // The start of the body, if the status is an error.
    uint64_t frames;             // Of a stream.
    int64_t first_ns, newest_ns; // When its first frame and its newest were whole.
    bool is_closed;              // Its closing boundary has come.

    char line[160]; // The start of a part's header line that is still arriving.
    size_t line_size;
    size_t left; // Of the frame that is arriving; before that, its Content-Length.
    bool in_frame;
    SampledFrame frame;
    SampledFrame *place; // Where in the sample it goes, or NULL.
} AnswerReader;

void answer_begin(AnswerReader *reader);
void answer_header(AnswerReader *reader, const char *line, size_t size);
void answer_body(AnswerReader *reader, const char *bytes, size_t size, int64_t now_ns);
void answer_succeed(AnswerReader *reader); // Tallies what the answer said.
void answer_free(AnswerReader *reader);
