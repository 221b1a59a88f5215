// The parameters of a query, which are also the command line's flags, in one table.
#pragma once

#include "api/document/read.h"
#include "api/params/formats.h"
#include "api/state/state.h"
#include "core/sim/view/view.h"

// Where a parameter is allowed. A caller names at most one of these, and may add the last two.
typedef enum ParamUse {
    USE_FRAME = 1 << 0,
    USE_FRAMES = 1 << 1,
    USE_STATE = 1 << 2,
    USE_STATES = 1 << 3,
    USE_STEP = 1 << 4,
    USE_SOCKET = 1 << 5,
    USE_LIST = 1 << 6,
    USE_REPLAY = 1 << 7,
    USE_CREATION = 1 << 8,
    USE_UPLOAD = 1 << 9,
    USE_DOCUMENT = 1 << 10, // `set.*`, `data.*`, `assets.*` and `seed`
    USE_LINK = 1 << 11,     // `expires`, `public` and `sig`
} ParamUse;

typedef enum Pace { PACE_FAST, PACE_REALTIME } Pace;

typedef enum Players { PLAYERS_ALL, PLAYERS_OWN } Players;

typedef struct Names {
    const char **items;
    size_t count;
} Names;

// A number that was not given is NAN, and a text NULL. Owns all that it points to.
typedef struct Params {
    unsigned uses;
    double tick, t;
    double from, to, from_tick, to_tick, fps, every;
    int pace;   // A Pace, with the default filled in.
    int format; // A Format, with the default filled in.
    double loop;
    bool dither;

    int compression; // 0 for fast, 1 for best.
    double quality, scale, width, height;
    int fit; // A LayoutFit.
    const char *follow;
    double scroll_x, scroll_y, zoom;
    Names hide;
    bool debug;
    const char *background; // Known to be one that background_parse reads.

    Names objects, fields;
    int players; // A Players, with the default filled in.
    double precision;
    bool delta;
    Override *overrides;
    size_t override_count;

    int frame; // Of a step: a Format, or FORMAT_NONE.
    bool frames;
    const char *player, *view;
    double limit;
    const char *after;
    double ttl, expires;
    bool is_public;
    const char *sig;

    // These two come from a request's Cache-Control. They change what an answer costs, not what it
    // is.
    bool skips_cache, draws_afresh;

    Arena arena;
} Params;

typedef enum ParamKind {
    PARAM_NUMBER,
    PARAM_WHOLE,
    PARAM_BOOL,
    PARAM_CHOICE, // One of `choices`.
    PARAM_FORMAT, // One of FORMAT_INFO: those of the output, or for a step those of a frame.
    PARAM_TEXT,
    PARAM_NAMES,    // A comma list.
    PARAM_OVERRIDE, // A `name` that ends with a dot, as "set." does, is only the beginning.
} ParamKind;

typedef struct ParamInfo {
    const char *name;
    ParamKind kind;
    unsigned uses;
    size_t offset;              // In Params.
    double min, max;            // Of a number, both included.
    const char *const *choices; // Ends with NULL. The first is the default, unless `help` says.
    OverrideKind override;      // Of a PARAM_OVERRIDE.
    const char *help;           // One line, without a full stop.
} ParamInfo;

extern const ParamInfo PARAM_INFO[]; // Ends at the row with no name.

static inline bool param_is_prefix(const ParamInfo *info) {
    return info->name[strlen(info->name) - 1] == '.';
}

const ParamInfo *param_find(const char *name); // Or NULL. Any "set.…" finds that row.

typedef struct Argument {
    const char *name, *value; // Decoded. A NULL value is a name alone, which for a bool is true.
} Argument;

// Checks each argument, and how they go together; a mistake is an ERROR_PARAMETER. `ending` is a
// format given as in "/frames.gif" ("jpg" counts as "jpeg"), or NULL. Call params_free either way.
bool params_read(Params *params, unsigned uses, const Argument *arguments, size_t count,
                 const char *ending, Error *err);
void params_free(Params *params);

// These borrow from `params`.
ViewDesc params_view(const Params *params);
StateFilter params_filter(const Params *params);
const FormatInfo *params_format(const Params *params); // For a step, that of its picture.
Encoding params_encoding(const Params *params);
// Until the link expires. NaN if it never does.
double params_seconds_left(const Params *params);
// Whether the document has the `view`. If it has any, a signed link must name one.
bool params_check_view(const Params *params, const Document *document, Error *err);
// Whether the targets in `camera.follow`, `hide` and `objects` are known. With a view they are
// not looked for, since the answer would tell of hidden objects.
bool params_check_targets(const Params *params, World *world, Error *err);
// Appends the values, but for `expires` and `sig`, in a form that is equal only for equal answers.
void params_write_key(const Params *params, Buffer *out);
