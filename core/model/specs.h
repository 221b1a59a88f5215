// What a document tells a world to make and do: objects, tweens, commands and rules. A world copies
// what it needs from these, and keeps no pointer to them.
#pragma once

#include "core/model/ease.h"
#include "core/model/event.h"
#include "core/model/object.h"

// Items in an arena. ARRAY_EACH works on one.
#define LIST(Type)               \
    struct {                     \
        __typeof__(Type) *items; \
        uint32_t count;          \
    }

// Ids and groups; also ATOM_CAMERA, and in a rule ATOM_A and ATOM_B.
typedef LIST(Atom) Target;

typedef enum Operator { OP_SET, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE } Operator;

double operator_apply(Operator op, double current, double operand);
bool operator_parse(const char *text, Operator *op, double *operand); // Such as "+=5".

// A property for objects of one type. A name that several types have resolves to several of these.
typedef struct Selector {
    const ObjectType *type; // NULL for every type but the camera.
    const Property *property;
} Selector;

typedef struct Assignment {
    Selector selector;
    Operator op;
    Atom member; // For `data.NAME`: NAME. `value` is then an atom of a packed Value.
    double value;
    const char *pointer; // Its JSON pointer, if applying it can fail.
} Assignment;

// A member of the world's `data`.
typedef struct DataMember {
    Atom key;
    Atom value; // A packed Value.
} DataMember;

typedef struct RateSpec {
    Selector selector;
    double per_second;
} RateSpec;

typedef struct BindSpec {
    Selector selector;
    Atom code; // Of an expression; or 0, and then it follows a pointer:
    Atom player;
    bool vertical;
    double low, high;
} BindSpec;

// Values for an object, when it is made or by `set`.
typedef struct Changes {
    LIST(Assignment) assignments; // In the order to apply.
    LIST(RateSpec) rates;
    LIST(BindSpec) binds;
    bool replaces_rates, replaces_binds;
} Changes;

typedef enum Interpolation { PATH_LINEAR, PATH_BEZIER, PATH_CATMULL } Interpolation;

// How one property moves within a tween. A running Track holds a copy.
typedef struct Motion {
    double delay, duration, hold, repeat, repeat_delay;
    double from, to; // `from` may be NO_VALUE.
    Ease ease;
    Atom path; // Of double[], in place of `from` and `to`.
    uint32_t interpolation, from_op, to_op;
    // The id of a path object. The track, which is of `x`, then moves the target along that, and
    // `path` holds the route once it runs.
    Atom guide;
    bool yoyo, flip_x, flip_y, turns;
} Motion;

typedef struct TrackSpec {
    Selector selector; // Without a property, the track only takes time.
    Motion motion;
} TrackSpec;

typedef struct LinkSpec {
    Target target; // Empty for the object that the tween is written in.
    double stagger;
    LIST(TrackSpec) tracks;
} LinkSpec;

// A chain. A plain tween is a chain of one link.
typedef struct TweenSpec {
    Atom id;
    double loop;
    LIST(LinkSpec) links;
} TweenSpec;

typedef struct ObjectSpec {
    const ObjectType *type;
    Atom id; // 0 to be numbered.
    bool has_body, has_controller;
    LIST(Atom) groups;
    Changes changes;
    LIST(TweenSpec) tweens;
    LIST(struct ObjectSpec) children;
    LIST(struct ObjectSpec) map_objects; // Siblings made right after it: what a map spawns.
} ObjectSpec;

typedef struct KeyChange {
    Atom key;
    bool down;
} KeyChange;

typedef struct AxisChange {
    Atom axis;
    double value;
} AxisChange;

typedef struct InputSpec {
    Atom player;
    LIST(KeyChange) keys;
    LIST(AxisChange) axes;
    double seq, x, y, world_x, world_y, down; // Each may be NO_VALUE.
    Atom message;                             // A packed Value, or 0.
    bool has_pointer, release;
} InputSpec;

// A `shake`, `flash` or `fade` command.
typedef struct CameraEffectSpec {
    double duration, intensity;
    Color color;
    bool is_out;
} CameraEffectSpec;

typedef enum TransitionType { TRANSITION_CROSSFADE, TRANSITION_SLIDE } TransitionType;
// The side from which a scene slides in.
typedef enum SlideSide { SLIDE_RIGHT, SLIDE_LEFT, SLIDE_UP, SLIDE_DOWN } SlideSide;

// The names of both, each ending with NULL.
extern const char *const TRANSITION_TYPES[], *const SLIDE_SIDES[];

typedef struct TransitionSpec {
    double duration; // 0 for none.
    TransitionType type;
    SlideSide side;
} TransitionSpec;

typedef enum Verb {
    DO_INPUT,
    DO_SET,
    DO_SPAWN,
    DO_DESTROY,
    DO_PLAY,
    DO_TWEEN,
    DO_STOP_TWEEN,
    DO_SET_TILE,
    DO_EXPLODE,
    DO_GO_TO_SCENE,
    DO_PAUSE,
    DO_RESUME,
    DO_TOGGLE_PAUSE,
    DO_EMIT,
    DO_SHAKE,
    DO_FLASH,
    DO_FADE,
    DO_CALL,
    DO_JOIN,
    DO_DISCONNECT,
    DO_LEAVE,
    VERB_COUNT,
} Verb;

typedef struct Command {
    Verb verb;
    uint32_t order; // Its place in the timeline as written.
    int64_t tick;
    const char *pointer;
    Target target; // For `spawn`, the parent. A `set` without one is of the world's `data`.
    Atom name;     // Of the animation, tween, scene, event, function or player.
    Atom data;     // For `call`, its arguments.
    Atom to;       // For `emit`: a packed list of players' names, or 0 for everyone.
    bool restart;
    union {
        InputSpec input;
        Changes changes;
        const ObjectSpec *object;
        TweenSpec tween;
        TileChange tile;
        CameraEffectSpec effect;
        TransitionSpec transition;
        double count; // For `explode`; may be NO_VALUE.
    };
} Command;

typedef enum Comparison { IS_EQ, IS_NE, IS_LT, IS_LTE, IS_GT, IS_GTE } Comparison;

typedef struct Condition {
    Target subject; // The condition holds if it holds for any member.
    LIST(Selector) selectors;
    Atom member; // For `data.NAME`: NAME.
    Comparison comparison;
    Atom operand; // A packed Value.
} Condition;

typedef struct Rule {
    EventType on; // EVENT_TIMER is heard by its own rule alone.
    Target a, b;  // Empty for any; the other filters are 0 or NO_VALUE for any.
    Atom name, player, data;
    double x, y;
    double after, every;
    bool once;
    bool has_each; // `a` is no filter: the rule runs for each of its members.
    const char *pointer;
    LIST(Condition) conditions;
    LIST(Command) commands;
    Atom test, run; // Lua for `if` and `run`, or 0. See core/sim/script/program.h.
} Rule;

typedef enum Filter { FILTER_NONE, FILTER_NAME, FILTER_PLAYER, FILTER_A, FILTER_B } Filter;

// An entry of a scene's index from events to rules. See core/sim/logic/listeners.h.
typedef struct RuleListener {
    EventType on;
    Filter filter;
    Atom atom; // That passes the filter.
    uint32_t rule;
} RuleListener;
