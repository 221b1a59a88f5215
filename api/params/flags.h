// The flags of a program, read from its words and its variables into a struct of settings.
//
// A flag is `--name value` or `--name=value`. A switch needs no value, and `--` ends the flags.
#pragma once

#include "api/params/params.h"

#include <stdio.h>

typedef ARRAY(const char *) Texts;
typedef ARRAY(Argument) Arguments;

typedef enum FlagKind {
    FLAG_SWITCH,  // A bool.
    FLAG_FINAL,   // A bool, such as --help: nothing after it is read, and it has no variable.
    FLAG_WHOLE,   // An int64_t.
    FLAG_NUMBER,  // A double.
    FLAG_SECONDS, // A double, from a number that may have a unit: ms, s, m or h.
    FLAG_TEXT,    // A const char *.
    FLAG_TEXTS,   // Texts: it may be repeated, and its variable is a list with commas.
} FlagKind;

typedef struct Flag {
    const char *name, *value; // `value` stands for the value in the help; a switch has none.
    FlagKind kind;
    size_t offset; // In the settings.
    const char *help;
    double min, max;   // Of a number, both included.
    unsigned commands; // Bits of the commands that take it; 0 for all.
    char letter;       // Of its short form, as in -o; or 0.
} Flag;

// What a program takes, and where that goes. What is NULL or zero is not taken.
typedef struct FlagsDesc {
    const Flag *flags; // Ends at the row with no name.
    void *settings;
    unsigned command;
    Limits *limits; // Each limit is a flag, if `takes_limit` is NULL or says so.
    bool (*takes_limit)(const LimitInfo *limit);
    unsigned param_uses;                 // The HTTP parameters with one of these uses are flags,
    Arguments *params;                   // and are listed here unread.
    Texts *operands;                     // The words that are not flags.
    bool refuses_empty, refuses_repeats; // Of a text. Otherwise the last one counts.
    char *const *environment;            // FLIPBOOK_CACHE_MB is read if --cache-mb is not given.
    Arena *arena;
} FlagsDesc;

// `words` begins after the program's or the command's name. It and the environment end with NULL,
// and the settings borrow from both. A mistake is an ERROR_PARAMETER, which never quotes a text.
bool flags_read(const FlagsDesc *desc, char *const *words, Error *err);

// These list flags for --help. The present values of the limits are shown as their defaults.
void flags_print(const FlagsDesc *desc, FILE *out);
void flags_print_params(const FlagsDesc *desc, FILE *out);
void flags_print_limits(const FlagsDesc *desc, FILE *out);
