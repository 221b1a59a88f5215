// The rows of a world's tables. Each has a Schema that lists the members to hash and save, in
// rows/*.c. The other folders of core/sim hold what acts on these rows, and no state of their own.
//
// Most rows begin with the index of the object that they belong to. A row is swept away with any
// object that one of its STORE_OBJECT members names.
#pragma once

#include "core/model/document.h"
#include "core/physics/body.h"
#include "core/physics/contacts.h"

// An object's place in a group. The table is sorted by object.
typedef struct Membership {
    uint32_t object;
    Atom group;
} Membership;

// The properties "body.NAME". The table is sorted by object.
typedef struct BodyState {
    uint32_t object;
    Body body;
    // Before scaling. A body without a size has its object's, and one without a radius is a box.
    double size[AXIS_COUNT], offset[AXIS_COUNT], radius;
    double angular_velocity;
    double last[AXIS_COUNT]; // Under direct control: the object's world position in the last tick.
} BodyState;

// A body's size before scaling. `frame` is its object's size.
static inline double body_size(const BodyState *state, Size frame, int axis) {
    if (state->radius > 0) {
        return 2 * state->radius;
    }
    double own = state->size[axis];
    return own >= 0 ? own : axis == AXIS_X ? frame.width : frame.height;
}

// Starts the record of `last`. Call it once an object with a body has all its values.
void body_created(Self self);

// What a controller's key asks for, or its animation shows. The first four are in Side's order.
typedef enum ControllerAction {
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_JUMP,
    ACTION_IDLE,
    ACTION_RUN,
    ACTION_FALL,
    ACTION_COUNT,
} ControllerAction;

typedef enum ControllerType { CONTROLLER_PLATFORMER, CONTROLLER_TOP_DOWN } ControllerType;

// The properties "controller.NAME". Its object always has a body. The table is sorted by object.
typedef struct Controller {
    uint32_t object;
    uint32_t type; // A ControllerType.
    bool enable;
    Atom player;
    Atom keys[ACTION_JUMP + 1], animations[ACTION_COUNT];

    // For a platformer.
    double acceleration, friction, max_speed, jump_speed, air_jumps, coyote_time, jump_buffer;
    double air_jumps_spent;
    // Ticks since the body left the ground, and since jump was pressed in the air. NO_VALUE once
    // the body has jumped, or `coyote_time` or `jump_buffer` has passed.
    double since_ground, since_press;

    // For a topDown.
    double speed;
    uint32_t heading; // The ControllerAction that the keys asked for in the last tick.
} Controller;

const char *controller_variant(Self self); // The name of the object's controller type, or NULL.

// An object's mask, shadow, blur and the like. The table is in no order.
typedef struct Effects {
    uint32_t object;
    Atom mask;
    Point shadow_offset;
    double shadow_blur, blur;
    Color shadow_color;
    bool inverts_mask, flatten, ignores_camera;
} Effects;

// Gives an object that has no Effects the defaults. False when memory runs out.
bool effects_add(Self self);

// As on the canvas, a shadow needs a blur or an offset.
static inline bool effects_have_shadow(const Effects *effects) {
    return color_channel(effects->shadow_color, 3) &&
           (effects->shadow_blur > 0 || effects->shadow_offset.x != 0 ||
            effects->shadow_offset.y != 0);
}

// Whether the object is drawn by itself first, and then faded and blended as one thing.
static inline bool effects_need_group(const Effects *effects) {
    return effects->flatten || effects->mask || effects->blur > 0 || effects_have_shadow(effects);
}

// One entry of an object's `rates`. The table is sorted by object.
typedef struct Rate {
    uint32_t object;
    const Property *property;
    double per_second;
    double carry; // The fraction that rounding has kept from a whole-number property so far.
} Rate;

// One entry of an object's `bind`. The table is sorted by object.
typedef struct Bind {
    uint32_t object;
    Atom player;
    const Property *property;
    double low, high;
    bool vertical;
} Bind;

// An entry of an object's `bind` that is an expression. The table is sorted by object.
typedef struct BoundRow {
    uint32_t object;
    Atom code;
    const Property *property;
} BoundRow;

// A call that a script's `after` has put off. The table is sorted by number.
typedef struct Delay {
    int64_t number; // Counts the delays of the whole world.
    int64_t due;    // On the scene's clock.
    Atom name;
    Atom arguments;   // A packed list, with null where an object goes.
    uint32_t objects; // How many DelayObject rows it was made with.
} Delay;

// An argument of a Delay of any scene, in the table of the object's own. It is sorted by delay.
typedef struct DelayObject {
    uint32_t object, place;
    int64_t delay;
} DelayObject;

// A piece of the state of `math.random`. The table is empty until the first roll.
typedef struct DiceBits {
    uint32_t bits;
} DiceBits;

// A running chain of tweens; a plain tween is a chain of one link. Times are ms since `started`.
typedef struct Tween {
    int64_t started;   // On the scene's clock.
    double begin, end; // Of the link that is running.
    double loop;       // Passes still to come after this one; -1 for ever.
    Atom id;
    uint32_t link;

    // Derived: the tween has the tracks [first, last), and its running link has [from, to).
    uint32_t first, from, to, last;
} Tween;

// One property of one target in one link of a Tween. The table is sorted by tween, then link.
typedef struct Track {
    uint32_t object, tween, link;
    bool running, done, flipped;
    const Property *property; // NULL for a track that only takes time.
    double start, end;        // The property's values, once the track is running.
    Motion motion;            // Its delay includes the target's stagger.
} Track;

// Drops the tracks whose object is NO_INDEX and the tweens left without one, and sets the ranges.
void tweens_tidy(World *world, Scene *scene);

// A `stopTween` that takes effect as the next tick begins.
typedef struct TweenStop {
    uint32_t object; // Stops this object's tracks. If it is NO_INDEX,
    Atom id;         // stops the tweens that have this id.
    uint32_t tracks; // The scene's count of tracks at the time. Later tracks keep running.
} TweenStop;

// What changes about one of a scene's rules.
typedef struct RuleState {
    bool spent;        // The rule has `once`, or is a timer with only `after`, and has fired.
    int64_t next_tick; // When a timer is next due, on the scene's clock.
} RuleState;

// When a shake, flash, fade or transition runs.
typedef struct CameraEffect {
    int64_t started; // On the scene's clock.
    double duration;
} CameraEffect;

// The own struct of CAMERA_TYPE. A camera is an object, so commands and tweens can target it.
typedef struct Camera {
    Point scroll; // As last set. The view shows camera_scroll, which is kept within the bounds.
    double zoom, rotation;
    Rect bounds; // An axis is free while its size is NO_VALUE, here and in `deadzone`.
    Size deadzone;
    Point follow_offset;
    double lerp;
    Atom follow;
    bool has_found; // The camera has found the object named by `follow`, and has jumped to it.

    CameraEffect shake, flash, fade, transition;
    double shake_intensity;
    Color flash_color, fade_color;
    bool fades_out;
    uint32_t transition_type, transition_side; // A TransitionType and a SlideSide.
    Atom transition_from;                      // The name of the scene that was left for this one.
} Camera;

Point camera_scroll(const Camera *camera, const Document *document);

// Where a view's camera was at the end of a tick, the last in which it had something to follow. It
// is saved, so that all readers agree on it, but not hashed: a view changes nothing in the world.
typedef struct ViewScroll {
    uint32_t object; // The scene's camera, so that a restart sweeps the row away.
    uint32_t view;
    Atom player; // 0 for a view that follows an id.
    int64_t tick;
    Point scroll;
} ViewScroll;

typedef struct Player {
    Atom name;
    double seq;              // NO_VALUE until the player sends one.
    double x, y;             // Of the pointer; NO_VALUE until the player sends one.
    double world_x, world_y; // Where that points in the world; NO_VALUE unless it was given.
    bool down;
    bool has_joined, is_connected;
} Player;

// A key that is down, or that went down since the last tick. The table is sorted by player.
typedef struct Key {
    uint32_t player;
    Atom name;
    bool down, pressed;
} Key;

// A stick or a trigger, within ±1. The table is sorted by player.
typedef struct PlayerAxis {
    uint32_t player;
    Atom name;
    double value;
} PlayerAxis;

// A Contact's `a` and `b` are indices of objects. Its table is in no order.
extern const Schema BODY_SCHEMA, CONTACT_SCHEMA, CONTROLLER_SCHEMA, EFFECTS_SCHEMA;
extern const Schema RATE_SCHEMA, BIND_SCHEMA, TWEEN_SCHEMA, TRACK_SCHEMA, TWEEN_STOP_SCHEMA;
extern const Schema BOUND_SCHEMA, DELAY_SCHEMA, DELAY_OBJECT_SCHEMA, DICE_SCHEMA;
extern const Schema VIEW_SCROLL_SCHEMA, PLAYER_SCHEMA, KEY_SCHEMA, PLAYER_AXIS_SCHEMA;
