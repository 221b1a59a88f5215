// A frame repeated over a rectangle.
#include "core/objects/texture.h"
#include "core/objects/types.h"

typedef struct TileSprite {
    Textured textured;
    Size size; // Where it is NO_VALUE, the frame's.
    Point position;
} TileSprite;

static Size measure(Self self) {
    return textured_size_or(self, ((const TileSprite *)self_own(self))->size);
}

static double get_width(Self self) {
    return measure(self).width;
}

static double get_height(Self self) {
    return measure(self).height;
}

static bool draw(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    Point position = ((const TileSprite *)self_own(self))->position;
    Size size = measure(self);
    Frame frame;
    if (textured_frame(self, canvas, paint, &frame)) {
        Point phase = {-fmod(position.x, frame.size.width), -fmod(position.y, frame.size.height)};
        Paint own = frame_paint(&frame, paint);
        draw_pattern(canvas->list, &own, &frame.quad, frame.size, phase,
                     (Rect){0, 0, size.width, size.height});
    }
    return true;
}

static const Property PROPERTIES[] = {
    TEXTURED_PROPERTIES,
    {FIELD(TileSprite, size.width, "width", KIND_NUMBER), .initial = NO_VALUE, .max = INFINITY,
     .get = get_width},
    {FIELD(TileSprite, size.height, "height", KIND_NUMBER), .initial = NO_VALUE, .max = INFINITY,
     .get = get_height},
    {FIELD(TileSprite, position.x, "tilePositionX", KIND_NUMBER)},
    {FIELD(TileSprite, position.y, "tilePositionY", KIND_NUMBER)},
    {0},
};

const ObjectType TILE_SPRITE_TYPE = {
    .name = "tileSprite",
    .own = {sizeof(TileSprite), PROPERTIES},
    .origin = 0.5,
    .measure = measure,
    .draw = draw,
};
