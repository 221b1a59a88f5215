// What a view shows behind a scene: the scene's own colour, or one that the viewer asks for.
#pragma once

#include "core/model/document.h"

typedef enum BackgroundSource {
    BACKGROUND_SCENE,
    BACKGROUND_MAP,
    BACKGROUND_COLOR
} BackgroundSource;

// Zero is the scene's own.
typedef struct Background {
    BackgroundSource source;
    Color color;
} Background;

// Reads "map", or a colour. Its "#" may be left out, since a URL must escape that.
bool background_parse(const char *text, Background *out);
// BACKGROUND_MAP is that of the scene's first Tiled map that has one, or else the scene's own.
Color background_color(Background background, Scene *scene);
// Goes over that colour, if the scene has a gradient and nothing takes its place.
void background_draw_gradient(Background background, Scene *scene, Canvas *canvas);
// Whether it may be less than opaque, at any tick.
bool background_is_translucent(Background background, const Document *document);
