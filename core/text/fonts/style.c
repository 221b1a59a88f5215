// Weights and italics: which face suits a style, which instance of it, and what must be imitated.
#include "core/base/maths.h"
#include "core/text/fonts/face.h"

#include FT_MULTIPLE_MASTERS_H
#include FT_TRUETYPE_TABLES_H
#include <math.h>

enum { AXES_MAX = 64, FIXED_ONE = 1 << 16, WEIGHT_MEDIUM = 500, WEIGHT_SEMIBOLD = 600 };

typedef struct Axes {
    hb_ot_var_axis_info_t items[AXES_MAX];
    unsigned count;
} Axes;

static void read_axes(const Font *font, Axes *axes) {
    axes->count = AXES_MAX;
    hb_ot_var_get_axis_infos(hb_font_get_face(font->shaper), 0, &axes->count, axes->items);
}

static double weight_of(FontStyle style) {
    return style.weight ? style.weight : WEIGHT_NORMAL;
}

// Where a browser puts this axis for the style.
static double place_on_axis(const hb_ot_var_axis_info_t *axis, FontStyle style) {
    double place = axis->default_value;
    if (axis->tag == HB_OT_TAG_VAR_AXIS_WEIGHT) {
        place = weight_of(style);
    } else if (axis->tag == HB_OT_TAG_VAR_AXIS_WIDTH) {
        place = 100;
    } else if (axis->tag == HB_OT_TAG_VAR_AXIS_ITALIC) {
        place = style.is_italic;
    } else if (axis->tag == HB_OT_TAG_VAR_AXIS_SLANT) {
        place = style.is_italic ? -14 : 0;
    }
    return maths_clamp(place, axis->min_value, axis->max_value);
}

static bool has_table(const Font *font, const char *tag) {
    hb_blob_t *table =
        hb_face_reference_table(hb_font_get_face(font->shaper), hb_tag_from_string(tag, -1));
    bool is_there = hb_blob_get_length(table) > 0;
    hb_blob_destroy(table);
    return is_there;
}

static void vary_shaper(const Font *font, FontStyle style, hb_font_t *shaper) {
    Axes axes;
    read_axes(font, &axes);
    hb_variation_t variations[AXES_MAX];
    bool is_default = true;
    for (unsigned i = 0; i < axes.count; i++) {
        double place = place_on_axis(&axes.items[i], style);
        is_default = is_default && place == axes.items[i].default_value;
        variations[i] = (hb_variation_t){axes.items[i].tag, (float)place};
    }
    // Without either table the advances do not vary, but Debian 12's HarfBuzz would make them 0.
    if (!is_default && (has_table(font, "HVAR") || has_table(font, "glyf"))) {
        hb_font_set_variations(shaper, variations, axes.count);
    }
}

void font_describe_styles(Font *font) {
    FT_Face face = font->reader->face;
    const TT_OS2 *table = FT_Get_Sfnt_Table(face, FT_SFNT_OS2);
    double weight = table && table->usWeightClass ? table->usWeightClass : WEIGHT_NORMAL;
    if (weight < WEIGHT_SEMIBOLD && (face->style_flags & FT_STYLE_FLAG_BOLD)) {
        weight = WEIGHT_BOLD;
    }
    font->lightest = font->heaviest = weight;
    font->has_italic = face->style_flags & FT_STYLE_FLAG_ITALIC;
    font->has_upright = !font->has_italic;

    Axes axes;
    read_axes(font, &axes);
    font->is_variable = axes.count > 0 && FT_HAS_MULTIPLE_MASTERS(face);
    for (unsigned i = 0; font->is_variable && i < axes.count; i++) {
        const hb_ot_var_axis_info_t *axis = &axes.items[i];
        if (axis->tag == HB_OT_TAG_VAR_AXIS_WEIGHT) {
            font->lightest = axis->min_value;
            font->heaviest = axis->max_value;
        } else if (axis->tag == HB_OT_TAG_VAR_AXIS_ITALIC ||
                   axis->tag == HB_OT_TAG_VAR_AXIS_SLANT) {
            font->has_italic |= place_on_axis(axis, (FontStyle){.is_italic = true}) != 0;
            font->has_upright |= place_on_axis(axis, FONT_UNSTYLED) == 0;
        }
    }
    if (font->is_variable) {
        vary_shaper(font, FONT_UNSTYLED, font->shaper);
    }
}

hb_font_t *font_shaper(const Font *font, FontStyle style) {
    if (!font->is_variable || (weight_of(style) == WEIGHT_NORMAL && !style.is_italic)) {
        return hb_font_reference(font->shaper);
    }
    hb_font_t *shaper = hb_font_create(hb_font_get_face(font->shaper));
    if (shaper == hb_font_get_empty()) {
        return NULL;
    }
    vary_shaper(font, style, shaper);
    return shaper;
}

FT_Error font_select_instance(const Font *font, FontStyle style) {
    GlyphReader *reader = font->reader;
    style.weight = (uint32_t)weight_of(style);
    if (!font->is_variable ||
        (reader->style.weight == style.weight && reader->style.is_italic == style.is_italic)) {
        return 0;
    }
    Axes axes;
    read_axes(font, &axes);
    FT_Fixed places[AXES_MAX];
    for (unsigned i = 0; i < axes.count; i++) {
        places[i] = (FT_Fixed)(place_on_axis(&axes.items[i], style) * FIXED_ONE);
    }
    FT_Error failure = FT_Set_Var_Design_Coordinates(reader->face, axes.count, places);
    reader->style = failure ? FONT_UNSTYLED : style;
    return failure;
}

bool font_imitates_bold(const Font *font, FontStyle style) {
    return style.weight >= WEIGHT_SEMIBOLD && font->heaviest < WEIGHT_SEMIBOLD && !font->has_colors;
}

double font_slant(const Font *font, FontStyle style) {
    return style.is_italic && !font->has_italic ? 0.25 : 0;
}

double font_distance(const Font *font, FontStyle style) {
    enum { DETOUR = 1 << 17 }; // Beyond any difference of weights.
    double wanted = weight_of(style), got = maths_clamp(wanted, font->lightest, font->heaviest);
    // CSS looks at heavier faces first for a bold, and at lighter ones for a light. From 400 to
    // 500 it looks up to 500, then down, and then further up.
    int detours = 0;
    if (wanted > WEIGHT_MEDIUM) {
        detours = got < wanted;
    } else if (wanted < WEIGHT_NORMAL) {
        detours = got > wanted;
    } else {
        detours = got > WEIGHT_MEDIUM ? 2 : got < wanted;
    }
    detours += (style.is_italic ? font->has_italic : font->has_upright) ? 0 : 3;
    return detours * DETOUR + fabs(got - wanted);
}

void font_stack_set_style(FontStack *stack, FontStyle style) {
    stack->style = style;
    for (uint32_t i = 1; style.weight && i < stack->family_count; i++) {
        const Font *font = stack->family[i];
        uint32_t at = i;
        for (; at > 0 && font_distance(font, style) < font_distance(stack->family[at - 1], style);
             at--) {
            stack->family[at] = stack->family[at - 1];
        }
        stack->family[at] = font;
    }
    if (style.weight > WEIGHT_MEDIUM && stack->fallback_count && stack->fallbacks[0]->bold) {
        stack->family[stack->family_count++] = stack->fallbacks[0]->bold;
    }
}
