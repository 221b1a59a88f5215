#include "core/objects/texture.h"

#include "core/base/maths.h"
#include "core/base/text/suggest.h"
#include "core/objects/generated.h"
#include "core/objects/types.h"
#include "core/sim/world/directory.h"
#include "core/sim/world/sight.h"

// A frame that a document names must exist, while one that a tween or a sum arrives at is clamped.
// A named frame is read with one of these offsets, far above any index, so the setter can tell.
#define WRITTEN_NUMBER 0x1p40
#define WRITTEN_NAME 0x1p41

static const Sheet *sheet_of(Self self) {
    const Textured *textured = self_own(self);
    const Asset *asset = document_named(self.scene->world->document, textured->texture)->asset;
    return asset ? asset->sheet : NULL;
}

static uint32_t frame_within(const Sheet *sheet, double frame) {
    return (uint32_t)maths_clamp(frame, 0, sheet ? sheet->frame_count - 1 : 0);
}

static inline Frame current_frame(Self self, const Sheet *sheet) {
    return sheet_frame(sheet, frame_within(sheet, ((const Textured *)self_own(self))->frame));
}

static bool read_frame(const Property *property, const Value *value, const Path *path,
                       Reading *reading, double *out) {
    bool is_name = value->type == VALUE_STRING;
    bool ok = is_name ? reading_intern(reading, value->string, value->count, out)
              : value->type == VALUE_NUMBER
                  ? reading_whole(reading, value, path, 0, property->max, out)
                  : reading_expected(reading, path, "a frame's number or name", value);
    *out = ok ? *out + (is_name ? WRITTEN_NAME : WRITTEN_NUMBER) : 0;
    return ok;
}

static bool show_frame(const Property *property, double value, const Showing *showing, Value *out) {
    (void)property;
    const Sheet *sheet = sheet_of(showing->self);
    const char *name = sheet ? current_frame(showing->self, sheet).name : NULL;
    *out = name ? value_string(name) : value_number(value);
    return true;
}

const Kind KIND_FRAME = {"frame", STORE_DOUBLE, MIX_NUMBER, read_frame, show_frame};

static uint32_t find_frame(const Sheet *sheet, const char *name) {
    return atoms_find_string(&sheet->frame_names, name) - 1;
}

bool sheet_pick_frame(const Sheet *sheet, const char *texture, const Value *frame, uint32_t *index,
                      Error *err) {
    if (frame->type == VALUE_NUMBER) {
        // An atlas may have numbers for names, and in any order.
        *index = sheet->frames ? find_frame(sheet, value_show(frame).text) : NO_INDEX;
        if (*index == NO_INDEX && frame->number < sheet->frame_count) {
            *index = (uint32_t)frame->number;
        }
        return *index != NO_INDEX ||
               error_set(err, ERROR_VALUE, "%s has no frame %.0f: its frames are 0 to %u",
                         value_show_text(texture).text, frame->number, sheet->frame_count - 1);
    }
    if ((*index = find_frame(sheet, frame->string)) != NO_INDEX) {
        return true;
    }
    Suggestion suggestion = {.wrong = frame->string};
    for (uint32_t i = 0; sheet->frames && i < sheet->frame_count && i < 4096; i++) {
        suggestion_offer(&suggestion, sheet->frames[i].name ? sheet->frames[i].name : "");
    }
    const char *no_hint = sheet->frames ? "" : ": its frames have only numbers";
    return error_set(err, ERROR_REFERENCE, "%s has no frame %s%s%s", value_show_text(texture).text,
                     value_show(frame).text, suggestion.best ? "; the nearest is " : no_hint,
                     suggestion.best ? value_show_text(suggestion.best).text : "");
}

void textured_show(Self self, Atom texture, uint32_t frame) {
    Object *object = self.object;
    *(Textured *)self_own(self) = (Textured){texture, frame};
    const Sheet *sheet = sheet_of(self);
    const Frame *listed =
        sheet && sheet->frames ? &sheet->frames[frame_within(sheet, frame)] : NULL;
    // Only a type that is drawn as its frame has that frame's pivot.
    bool pivoted = listed && listed->has_pivot && object->type == &SPRITE_TYPE;
    if (pivoted || object->pivoted) {
        Point origin =
            pivoted ? listed->pivot : (Point){object->type->origin, object->type->origin};
        object->origin_x = object->own_origin_x ? object->origin_x : origin.x;
        object->origin_y = object->own_origin_y ? object->origin_y : origin.y;
        object->pivoted = pivoted;
    }
}

bool textured_set_texture(Self self, double texture, Error *err) {
    (void)err;
    textured_show(self, (Atom)texture, 0);
    return true;
}

bool frame_resolve(const Document *document, const Atoms *atoms, Atom texture, double frame,
                   uint32_t *index, Error *err) {
    static const Sheet GENERATED = {.frame_count = 1};
    const Asset *asset = document_named(document, texture)->asset;
    const Sheet *sheet = asset ? asset->sheet : NULL;
    if (frame < WRITTEN_NUMBER) {
        *index = frame_within(sheet, frame + 0.5);
        return true;
    }
    Value written = frame >= WRITTEN_NAME
                        ? value_string(atoms_string(atoms, (Atom)(frame - WRITTEN_NAME)))
                        : value_number(frame - WRITTEN_NUMBER);
    return sheet_pick_frame(sheet ? sheet : &GENERATED, atoms_string(atoms, texture), &written,
                            index, err);
}

bool textured_set_frame(Self self, double frame, Error *err) {
    Atom texture = ((Textured *)self_own(self))->texture;
    uint32_t index;
    if (!frame_resolve(self.scene->world->document, &self.scene->world->atoms, texture, frame,
                       &index, err)) {
        return false;
    }
    textured_show(self, texture, index);
    return true;
}

// The object that generates this one's texture; its `object` is NULL if that is gone.
static Self generator_of(Self self) {
    Self source = world_find_id(self.scene->world, ((const Textured *)self_own(self))->texture);
    return source.object && source.object->type->generator ? source : (Self){0};
}

Size textured_size(Self self) {
    const Sheet *sheet = sheet_of(self);
    if (sheet) {
        return sheet->frames ? current_frame(self, sheet).size
                             : (Size){sheet->frame_width, sheet->frame_height};
    }
    Self source = generator_of(self);
    return source.object ? object_size(source) : (Size){0};
}

bool textured_frame(Self self, Canvas *canvas, const Paint *paint, Frame *out) {
    const Sheet *sheet = sheet_of(self);
    if (sheet) {
        *out = current_frame(self, sheet);
        out->filter = (uint8_t)sheet->filter;
        return true;
    }
    Self source = generator_of(self);
    bool is_shown = source.object && sight_shows(canvas->sight, source);
    if (is_shown) {
        *out = generated_frame(source, canvas, paint);
    }
    return is_shown;
}

Size panel_size(Self self) {
    Size frame = textured_size(self), given = ((const Panel *)self_own(self))->size;
    return (Size){isnan(given.width) ? frame.width : given.width,
                  isnan(given.height) ? frame.height : given.height};
}

double panel_width(Self self) {
    return panel_size(self).width;
}

double panel_height(Self self) {
    return panel_size(self).height;
}
