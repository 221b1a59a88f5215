// From Params to what the engine takes.
#include "api/params/params.h"

#include "api/document/commands/live.h"
#include "core/base/halt.h"

#include <math.h>

static double or_zero(double number) {
    return isnan(number) ? 0 : number;
}

ViewDesc params_view(const Params *params) {
    Background background = {0};
    if (params->background) {
        background_parse(params->background, &background);
    }
    return (ViewDesc){
        .size = {.scale = or_zero(params->scale),
                 .width = (int)or_zero(params->width),
                 .height = (int)or_zero(params->height),
                 .fit = (LayoutFit)params->fit},
        .follow = params->follow,
        .has_scroll_x = !isnan(params->scroll_x),
        .has_scroll_y = !isnan(params->scroll_y),
        .has_zoom = !isnan(params->zoom),
        .scroll_x = or_zero(params->scroll_x),
        .scroll_y = or_zero(params->scroll_y),
        .zoom = or_zero(params->zoom),
        .hide = params->hide.items,
        .hide_count = params->hide.count,
        .debug = params->debug,
        .background = background,
    };
}

double params_seconds_left(const Params *params) {
    return params->expires - (double)clock_unix_ns() / SECOND_NS;
}

StateFilter params_filter(const Params *params) {
    return (StateFilter){
        .objects = params->objects.items,
        .object_count = params->objects.count,
        .fields = params->fields.items,
        .field_count = params->fields.count,
        .hides_players = params->players == PLAYERS_OWN,
        .player = params->player,
        .view = params->view,
        .is_signed = params->sig != NULL,
        .style = {.is_rounded = !isnan(params->precision),
                  .decimals = (uint8_t)or_zero(params->precision),
                  .omits_nulls = params->delta},
    };
}

const FormatInfo *params_format(const Params *params) {
    return &FORMAT_INFO[params->uses & USE_STEP ? params->frame : params->format];
}

Encoding params_encoding(const Params *params) {
    PictureFormat picture = params_format(params)->picture;
    return (Encoding){picture, params->compression, (int)or_zero(params->quality),
                      params->draws_afresh};
}

static bool check_targets(const char *parameter, const char *const *names, size_t count,
                          World *world, Error *err) {
    for (size_t i = 0; i < count; i++) {
        if (!live_knows_target(world, names[i])) {
            return error_set(err, ERROR_PARAMETER, "%s: no object has the id or group %s",
                             parameter, value_show_text(names[i]).text);
        }
    }
    return true;
}

bool params_check_view(const Params *params, const Document *document, Error *err) {
    if (params->view) {
        return document_view(document, params->view, err) != NULL;
    }
    return !params->sig || !document->views.count ||
           error_set(err, ERROR_FORBIDDEN,
                     "the document has views, so a signed link must name one with view=");
}

bool params_check_targets(const Params *params, World *world, Error *err) {
    if (params->view) {
        return true;
    }
    return check_targets("camera.follow", &params->follow, params->follow != NULL, world, err) &&
           check_targets("hide", params->hide.items, params->hide.count, world, err) &&
           check_targets("objects", params->objects.items, params->objects.count, world, err);
}

// With its NUL, which no text holds, so that one cannot run into the next.
static void write_text(Buffer *out, const char *text) {
    buffer_add(out, text, strlen(text) + 1);
}

static void write_value(Buffer *out, const Params *params, const ParamInfo *info) {
    const void *member = (const char *)params + info->offset;
    switch (info->kind) {
    case PARAM_NUMBER:
    case PARAM_WHOLE:
        buffer_add(out, member, sizeof(double));
        break;
    case PARAM_BOOL:
        buffer_add(out, member, sizeof(bool));
        break;
    case PARAM_CHOICE:
    case PARAM_FORMAT:
        buffer_add(out, member, sizeof(int));
        break;
    case PARAM_TEXT: {
        const char *text = *(const char *const *)member;
        buffer_add_char(out, (char)(text != NULL));
        write_text(out, text ? text : "");
        break;
    }
    case PARAM_NAMES: {
        const Names *names = member;
        buffer_add(out, &names->count, sizeof names->count);
        for (size_t i = 0; i < names->count; i++) {
            write_text(out, names->items[i]);
        }
        break;
    }
    case PARAM_OVERRIDE:
        for (size_t i = 0; i < params->override_count; i++) {
            if (params->overrides[i].kind == info->override) {
                buffer_add_char(out, true);
                write_text(out, params->overrides[i].key);
                write_text(out, params->overrides[i].text);
            }
        }
        buffer_add_char(out, false);
        break;
    }
}

void params_write_key(const Params *params, Buffer *out) {
    unsigned uses = params->uses & ~(unsigned)USE_LINK;
    buffer_add(out, &uses, sizeof uses);
    buffer_add_char(out, (char)(params->sig != NULL)); // A link may be shown less, or refused.
    for (const ParamInfo *info = PARAM_INFO; info->name; info++) {
        if (info->uses & uses) {
            write_value(out, params, info);
        }
    }
}
