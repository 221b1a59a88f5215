#include "core/model/phaser_words.h"

// Each place is known by a name that only it has.
#define DOCUMENT "tickRate"
#define PHYSICS "colliders"
#define ANIMATION "frameRate"
#define ASSET "src"
#define TYPE "tileSprite"
#define OBJECT "depth"
#define SHAPE "fillColor"
#define POINTS "points"
#define SPRITE "play"
#define TEXT "fontSize"
#define EMITTER "emitAngle"
#define BODY "velocityX"
#define CAMERA "zoom"
#define TWEEN "stagger"

typedef struct Advice {
    const char *place;
    const char *words; // With a space after each.
    const char *advice;
} Advice;

static const Advice ADVICE[] = {
    {DOCUMENT, "backgroundColor ", "use `background`"},
    {DOCUMENT, "transparent ", "use `background`: \"transparent\""},
    {DOCUMENT, "scene ", "use `scenes`, or put `objects` here"},
    {DOCUMENT, "anims ", "use `animations`"},
    {DOCUMENT, "fps ", "use `tickRate`"},
    {DOCUMENT, "antialias roundPixels ", "use `pixelArt`"},
    {DOCUMENT, "preload load ", "list the files in `assets`"},
    {DOCUMENT, "type parent canvas ", "leave it out: there is no page or renderer to choose"},
    {DOCUMENT, "scale zoom ", "use the request's `scale` or `width`, or the camera's `zoom`"},
    {PHYSICS, "default arcade ", "physics is always Arcade's, so put `gravity` directly here"},
    {PHYSICS, "matter ", "there is only Arcade physics"},
    {PHYSICS, "debug ", "use the request's `debug=true`"},
    {PHYSICS, "fps ", "use the document's `tickRate`"},
    {ANIMATION, "key ", "an animation's name is its key in `animations`"},
    {ANIMATION, "duration ", "use `frameRate`"},
    {ANIMATION, "defaultTextureKey ", "use `texture`"},
    {ASSET, "url textureURL atlasURL ", "use `src`"},
    {ASSET, "key ", "an asset's name is its key in `assets`"},
    {ASSET, "frameConfig ", "put `frameWidth` and `frameHeight` directly here"},

    {TYPE, "arc ", "use `circle`, or a `polygon` for part of one"},
    {TYPE, "triangle star ", "use `polygon`"},
    {TYPE, "graphics ", "use `rectangle`, `circle`, `ellipse`, `polygon` or `line`"},
    {TYPE, "bitmapText dynamicBitmapText ", "use `text`, with a font asset"},
    {TYPE, "group staticGroup ", "give each member a `group`"},
    {TYPE, "layer ", "use `container`"},
    {TYPE, "zone ", "use a `rectangle` that is not `visible`, with a `body`"},
    {TYPE, "emitter particleEmitter ", "use `particles`"},

    {EMITTER, "scale scaleX scaleY ", "use `particleScale`"},
    {EMITTER, "alpha ", "use `particleAlpha`"},
    {EMITTER, "tint color ", "use `particleTint`"},
    {EMITTER, "rotate ", "use `particleRotate`"},
    {EMITTER, "angle ", "use `emitAngle`"},
    {EMITTER, "x y ", "use `emitZone`"},
    {EMITTER, "accelerationX accelerationY ", "use `gravityX` and `gravityY`"},
    {EMITTER, "count ", "use `quantity`"},
    {EMITTER, "on active ", "use `emitting`"},
    {EMITTER, "duration stopAfter maxParticles explode ",
     "`set` `emitting` to false when it should stop"},
    {TEXT, "style ", "put `fontSize`, `color` and the like directly on the text"},
    {TEXT, "font ", "use `fontFamily` and `fontSize`"},
    {TEXT, "fill ", "use `color`"},
    {TEXT, "wordWrap ", "use `wordWrapWidth`"},
    {TEXT, "fixedWidth ", "use `wordWrapWidth` or `maxWidth`"},
    {SHAPE, "fillAlpha strokeAlpha ", "put the alpha in the colour, as in \"#ff000080\""},
    {SHAPE, "fillStyle ", "use `fillColor`"},
    {SHAPE, "strokeStyle lineStyle ", "use `strokeColor` and `lineWidth`"},
    {SHAPE, "isFilled ", "use `fillColor`: \"transparent\""},
    {POINTS, "x1 y1 x2 y2 ", "use `points`"},
    {SPRITE, "key ", "use `texture`"},
    {SPRITE, "anims animation ", "use `play`"},
    {SPRITE, "width height ", "use `displayWidth` and `displayHeight`, or `scale`"},
    {OBJECT, "name ", "use `id`"},
    {OBJECT, "z ", "use `depth`"},
    {OBJECT, "preFX postFX pipeline ", "use `blur`, `shadow`, `mask`, `tint` or `blendMode`"},
    {OBJECT, "physics ", "use `body`"},
    {OBJECT, "opacity ", "use `alpha`"},
    {OBJECT, "input ", "use `interactive`"},
    {BODY, "velocity ", "use `velocityX` and `velocityY`"},
    {BODY, "acceleration ", "use `accelerationX` and `accelerationY`"},
    {BODY, "gravity ", "use `gravityX` and `gravityY`"},
    {BODY, "drag ", "use `dragX` and `dragY`"},
    {BODY, "bounce ", "use `bounceX` and `bounceY`"},
    {BODY, "offset ", "use `offsetX` and `offsetY`"},
    {BODY, "maxVelocity ", "use `maxVelocityX` and `maxVelocityY`"},
    {BODY, "size ", "use `width` and `height`"},
    {BODY, "isCircle circle ", "use `radius`"},
    {BODY, "isStatic moves ", "use `static`"},
    {BODY, "onWorldBounds onCollide onOverlap ", "leave it out: a rule always hears the event"},
    {CAMERA, "startFollow ", "use `follow`"},
    {CAMERA, "backgroundColor ", "use the scene's `background`"},
    {CAMERA, "lerpX lerpY ", "use `lerp`"},
    {TWEEN, "onComplete ", "give the tween an `id`, and add a rule `on` \"tweencomplete\""},
    {TWEEN, "loop ", "use `repeat`"},
    {TWEEN, "loopDelay ", "use `repeatDelay`"},
    {TWEEN, "paused ", "start it later, with the command `tween`"},
};

static bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (; *words; words = strchr(words, ' ') + 1) {
        if (strncmp(words, word, length) == 0 && words[length] == ' ') {
            return true;
        }
    }
    return false;
}

const char *phaser_advice(const char *word, const char *neighbour) {
    for (size_t i = 0; i < COUNT_OF(ADVICE); i++) {
        if (strcmp(ADVICE[i].place, neighbour) == 0 && has_word(ADVICE[i].words, word)) {
            return ADVICE[i].advice;
        }
    }
    return NULL;
}

bool phaser_refuse(Reading *reading, ErrorCode code, const Path *path, const char *what,
                   const char *word, const char *advice) {
    Value wrong = value_string(word);
    return errors_add(reading->errors, code, path, "unknown %s %s; %s", what,
                      value_show(&wrong).text, advice);
}
