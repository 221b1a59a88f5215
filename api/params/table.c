#include "api/params/params.h"

enum {
    ONE = USE_FRAME | USE_STATE,
    MANY = USE_FRAMES | USE_STATES | USE_SOCKET,
    OUTPUTS = ONE | USE_FRAMES | USE_STATES,
    PICTURES = USE_FRAME | USE_FRAMES | USE_STEP | USE_SOCKET,
    STATES = USE_STATE | USE_STATES | USE_STEP | USE_SOCKET,
};

static const char *const PACES[] = {[PACE_FAST] = "fast", [PACE_REALTIME] = "realtime", NULL};
static const char *const PLAYERS[] = {[PLAYERS_ALL] = "all", [PLAYERS_OWN] = "own", NULL};
static const char *const COMPRESSIONS[] = {"fast", "best", NULL};
static const char *const FITS[] = {
    [FIT_CONTAIN] = "contain", [FIT_COVER] = "cover", [FIT_FILL] = "fill", NULL};

// These bounds only keep the arithmetic exact. The limits, which an operator sets, come later.
#define FAR 1e15
#define WIDE 1e9

#define AT(member) offsetof(Params, member)

// clang-format off
const ParamInfo PARAM_INFO[] = {
    {"tick", PARAM_WHOLE, ONE, AT(tick), 0, FAR,
     .help = "The tick; by default 0, or a session's current tick"},
    {"t", PARAM_NUMBER, ONE, AT(t), 0, FAR,
     .help = "The time in ms, in place of a tick: the nearest tick is taken"},
    {"from", PARAM_NUMBER, MANY, AT(from), 0, FAR,
     .help = "The start of the range in ms; by default 0, or now for a session"},
    {"to", PARAM_NUMBER, MANY, AT(to), 0, FAR,
     .help = "The end of the range in ms, excluded; by default there is none"},
    {"fromTick", PARAM_WHOLE, MANY, AT(from_tick), 0, FAR,
     .help = "The start of the range as a tick"},
    {"toTick", PARAM_WHOLE, MANY | USE_REPLAY, AT(to_tick), 0, FAR,
     .help = "The end of the range as a tick, excluded"},
    {"fps", PARAM_NUMBER, MANY, AT(fps), 1e-6, WIDE,
     .help = "Items a second, up to the tick rate; by default every tick, "
             "about 20 in an animation, or 30 in a video"},
    {"every", PARAM_WHOLE, MANY, AT(every), 1, WIDE,
     .help = "Ticks from one item to the next"},
    {"pace", PARAM_CHOICE, MANY, AT(pace), .choices = PACES,
     .help = "fast drops nothing, and is the default with an end; realtime follows the clock"},
    {"format", PARAM_FORMAT, OUTPUTS, AT(format),
     .help = "The format of the output"},
    {"loop", PARAM_WHOLE, USE_FRAMES, AT(loop), 0, 65535,
     .help = "How many times a GIF, APNG or WebP plays; by default 0, which is for ever"},
    {"dither", PARAM_BOOL, USE_FRAMES, AT(dither),
     .help = "Dithers a GIF that has too many colours, in a pattern that holds still"},

    {"compression", PARAM_CHOICE, PICTURES, AT(compression), .choices = COMPRESSIONS,
     .help = "How hard a PNG or WebP is compressed"},
    {"quality", PARAM_WHOLE, USE_FRAME | USE_FRAMES | USE_STEP, AT(quality), 1, 100,
     .help = "The quality of a JPEG, MP4 or WebM; or of a WebP, which is otherwise lossless"},
    {"scale", PARAM_NUMBER, PICTURES, AT(scale), 1e-9, WIDE,
     .help = "The output's size, as a multiple of the document's"},
    {"width", PARAM_WHOLE, PICTURES, AT(width), 1, WIDE,
     .help = "The output's width in pixels"},
    {"height", PARAM_WHOLE, PICTURES, AT(height), 1, WIDE,
     .help = "The output's height in pixels"},
    {"fit", PARAM_CHOICE, PICTURES, AT(fit), .choices = FITS,
     .help = "How the view is fitted to a width and a height"},
    {"camera.follow", PARAM_TEXT, PICTURES, AT(follow),
     .help = "The id of an object to centre the view on"},
    {"camera.scrollX", PARAM_NUMBER, PICTURES, AT(scroll_x), -FAR, FAR,
     .help = "The camera's scrollX, for this view alone"},
    {"camera.scrollY", PARAM_NUMBER, PICTURES, AT(scroll_y), -FAR, FAR,
     .help = "The camera's scrollY, for this view alone"},
    {"camera.zoom", PARAM_NUMBER, PICTURES, AT(zoom), 1e-9, WIDE,
     .help = "The camera's zoom, for this view alone"},
    {"hide", PARAM_NAMES, PICTURES, AT(hide),
     .help = "Ids and groups to leave out of the picture"},
    {"background", PARAM_TEXT, PICTURES, AT(background),
     .help = "A colour in place of the scene's, or map for a Tiled map's own"},
    {"debug", PARAM_BOOL, PICTURES, AT(debug),
     .help = "Outlines bodies, solid tiles and Tiled shapes"},

    {"objects", PARAM_NAMES, STATES | USE_CREATION, AT(objects),
     .help = "Ids and groups to report, with their events; by default all"},
    {"fields", PARAM_NAMES, STATES | USE_CREATION, AT(fields),
     .help = "Properties to report, such as x,y,body.velocityX,data.hp; by default all"},
    {"players", PARAM_CHOICE, STATES & ~USE_STEP, AT(players), .choices = PLAYERS,
     .help = "Whose keys, pointers and input events to report; by default all, or own for a signed "
             "link or a view"},
    {"view", PARAM_TEXT, STATES | PICTURES, AT(view),
     .help = "One of the document's views, which says what states, events and pictures show"},
    {"player", PARAM_TEXT, STATES | PICTURES, AT(player),
     .help = "The reader's own player; a socket takes only their input, and releases their keys on "
             "closing"},
    {"precision", PARAM_WHOLE, STATES | USE_CREATION, AT(precision), 0, JSON_DECIMALS_MAX,
     .help = "Rounds the numbers of a state to this many decimals; by default they are exact"},
    {"delta", PARAM_BOOL, USE_STATES | USE_SOCKET, AT(delta),
     .help = "Makes each state after the first a JSON Merge Patch on the one before"},
    {"set.", PARAM_OVERRIDE, USE_DOCUMENT, AT(overrides),
     .help = "set.ID.PROPERTY overrides a value of the document, as in set.julia.cRe=-0.8"},
    {"data.", PARAM_OVERRIDE, USE_DOCUMENT, AT(overrides), .override = OVERRIDE_DATA,
     .help = "data.NAME replaces a member of the document's data: text for a string, else JSON"},
    {"assets.", PARAM_OVERRIDE, USE_DOCUMENT, AT(overrides), .override = OVERRIDE_ASSET,
     .help = "assets.NAME replaces that asset's file; for a stored document, with an uploaded one's id"},
    {"seed", PARAM_OVERRIDE, USE_DOCUMENT, AT(overrides), .override = OVERRIDE_SEED,
     .help = "A seed in place of the document's"},

    {"frame", PARAM_FORMAT, USE_STEP, AT(frame),
     .help = "Adds a picture in this format to the state"},
    {"frames", PARAM_BOOL, USE_SOCKET, AT(frames),
     .help = "Also sends PNGs, as binary messages"},
    {"limit", PARAM_WHOLE, USE_LIST, AT(limit), 1, 1000,
     .help = "The most ids on a page; by default 100"},
    {"after", PARAM_TEXT, USE_LIST, AT(after),
     .help = "The page starts after this id: the `next` of the page before"},
    {"ttl", PARAM_WHOLE, USE_UPLOAD, AT(ttl), 1, 1e12,
     .help = "The asset goes after this many ms without use, unless a document or session holds it"},
    {"public", PARAM_BOOL, USE_LINK, AT(is_public),
     .help = "Lets a shared cache, such as a CDN, keep the answer to a signed link"},
    {"expires", PARAM_WHOLE, USE_LINK, AT(expires), 0, FAR,
     .help = "When a signed link and its stream end, in Unix seconds"},
    {"sig", PARAM_TEXT, USE_LINK, AT(sig),
     .help = "A link's signature, last in the query: the hex HMAC-SHA256 of all before it"},
    {0},
};
// clang-format on

const ParamInfo *param_find(const char *name) {
    for (const ParamInfo *info = PARAM_INFO; info->name; info++) {
        if (strncmp(name, info->name, strlen(info->name) + !param_is_prefix(info)) == 0) {
            return info;
        }
    }
    return NULL;
}
