// A frame repeated over a rectangle.
#include "core/objects/texture.h"
#include "core/objects/types.h"

typedef struct TileSprite {
    Panel panel;
    Point position;
} TileSprite;

static bool draw(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    Point position = ((const TileSprite *)self_own(self))->position;
    Size size = panel_size(self);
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
    PANEL_PROPERTIES,
    {FIELD(TileSprite, position.x, "tilePositionX", KIND_NUMBER)},
    {FIELD(TileSprite, position.y, "tilePositionY", KIND_NUMBER)},
    {0},
};

const ObjectType TILE_SPRITE_TYPE = {
    .name = "tileSprite",
    .own = {sizeof(TileSprite), PROPERTIES},
    .origin = 0.5,
    .measure = panel_size,
    .draw = draw,
};
