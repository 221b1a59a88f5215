#include "core/sim/view/background.h"

#include "core/draw/ink.h"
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

// False if the scene's own background holds.
static bool find_override(Background background, Scene *scene, Color *color) {
    for (uint32_t i = 0; background.source == BACKGROUND_MAP && i < scene->objects.count; i++) {
        if ((*color = color_of_map(scene_self(scene, i))) != COLOR_CLEAR) {
            return true;
        }
    }
    *color = background.color;
    return background.source == BACKGROUND_COLOR;
}

Color background_color(Background background, Scene *scene) {
    Color color;
    return find_override(background, scene, &color) ? color : scene->spec->background;
}

void background_draw_gradient(Background background, Scene *scene, Canvas *canvas) {
    if (!scene->spec->gradient || find_override(background, scene, &(Color){0})) {
        return;
    }
    Ink ink = {.gradient = atoms_string(&scene->world->atoms, scene->spec->gradient),
               .box = {0, 0, canvas->view.width, canvas->view.height}};
    outline_clear(canvas->shape);
    outline_rectangle(canvas->shape, ink.box, 0);
    draw_inked(canvas->list,
               &(Paint){.transform = AFFINE_IDENTITY, .tint = COLOR_WHITE, .alpha = 1},
               canvas->shape, &ink);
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
