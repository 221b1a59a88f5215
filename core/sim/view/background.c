#include "core/sim/view/background.h"

#include "core/model/assets/tile_map.h"
#include "core/sim/world/scene.h"

#include <stdio.h>

bool background_parse(const char *text, Background *out) {
    char marked[sizeof "#rrggbbaa"];
    *out = (Background){strcmp(text, "map") == 0 ? BACKGROUND_MAP : BACKGROUND_COLOR, 0};
    return out->source == BACKGROUND_MAP || color_parse(text, &out->color) ||
           (snprintf(marked, sizeof marked, "#%s", text) < (int)sizeof marked &&
            color_parse(marked, &out->color));
}

// Clear, unless the object shows a Tiled map that has a colour.
static Color color_of_map(Self self) {
    const ObjectType *type = self.object->type;
    const Property *row =
        type->set_tile && !self.object->dead ? type_find_property(type, "map") : NULL;
    const Asset *asset =
        row ? document_named(self.scene->world->document, (Atom)property_get(row, self))->asset
            : NULL;
    return asset && asset->map ? asset->map->background : COLOR_CLEAR;
}

Color background_color(Background background, Scene *scene) {
    for (uint32_t i = 0; background.source == BACKGROUND_MAP && i < scene->objects.count; i++) {
        Color color = color_of_map(scene_self(scene, i));
        if (color != COLOR_CLEAR) {
            return color;
        }
    }
    return background.source == BACKGROUND_COLOR ? background.color : scene->spec->background;
}

bool background_is_translucent(Background background, const Document *document) {
    if (background.source == BACKGROUND_COLOR) {
        return color_channel(background.color, 3) < 255;
    }
    bool is_translucent = document->translucent;
    ARRAY_EACH(asset, &document->assets->list) {
        Color color =
            background.source == BACKGROUND_MAP && asset->map ? asset->map->background : 0;
        is_translucent |= color != COLOR_CLEAR && color_channel(color, 3) < 255;
    }
    return is_translucent;
}
