#include "core/draw/color.h"

#include "core/base/maths.h"
#include "core/draw/css.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static unsigned nearest_channel(double value) {
    return (unsigned)maths_clamp(floor(value + 0.5), 0, 255);
}

Color color_mix(Color a, Color b, double share) {
    Color mixed = 0;
    for (int i = 0; i < 4; i++) {
        double from = color_channel(a, i), to = color_channel(b, i);
        mixed |= nearest_channel(from + (to - from) * share) << (8 * i);
    }
    return mixed;
}

static bool parse_hex(const char *digits, Color *color) {
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || !(count == 3 || count == 4 || count == 6 || count == 8)) {
        return false;
    }
    uint32_t number = (uint32_t)strtoul(digits, NULL, 16);
    int bits = count < 6 ? 4 : 8, channels = count % 3 ? 4 : 3;
    *color = channels == 3 ? COLOR_BLACK : COLOR_CLEAR;
    for (int i = 0; i < channels; i++) {
        unsigned value = (number >> (bits * (channels - 1 - i))) & ((1U << bits) - 1);
        *color |= (bits == 4 ? value * 17 : value) << (8 * i);
    }
    return true;
}

// The inside of "rgb(255, 0, 0)" or "rgb(100% 0% 0% / 0.5)", up to the end of the text.
static bool parse_channels(const char *at, Color *color) {
    unsigned channels[4] = {0, 0, 0, 255};
    int count = 0;
    for (at += strspn(at, " "); *at != ')'; count++) {
        char *end;
        at += count > 0 && (*at == ',' || (count == 3 && *at == '/'));
        double value = strtod(at, &end);
        if (count == 4 || end == at || !isfinite(value)) {
            return false;
        }
        bool percent = *end == '%';
        channels[count] = nearest_channel(percent      ? value * 255 / 100
                                          : count == 3 ? value * 255
                                                       : value);
        at = end + percent + strspn(end + percent, " ");
    }
    *color = color_rgba(channels[0], channels[1], channels[2], channels[3]);
    return count >= 3 && !at[1];
}

// One of the numbers after the hue, from 0 to 1. Without a "%" it is measured in `whole`.
static bool take_share(const char **at, double whole, double *share) {
    css_take_sign(at, ',');
    if (!css_take_number(at, share)) {
        return false;
    }
    *share = maths_clamp(*share / (css_take_sign(at, '%') ? 100 : whole), 0, 1);
    return true;
}

// The inside of "hsl(120, 100%, 50%)" or "hsl(0.3turn 100% 50% / 0.5)", up to the end of the text.
static bool parse_hsl(const char *at, Color *color) {
    double hue, saturation, lightness, alpha = 1;
    if (!(css_take_angle(&at, &hue) || css_take_number(&at, &hue)) ||
        !take_share(&at, 100, &saturation) || !take_share(&at, 100, &lightness)) {
        return false;
    }
    bool has_alpha = css_take_sign(&at, '/') || css_take_sign(&at, ',');
    if ((has_alpha && !take_share(&at, 1, &alpha)) || !css_take_sign(&at, ')') || *at) {
        return false;
    }
    double reach = saturation * maths_min(lightness, 1 - lightness);
    *color = nearest_channel(alpha * 255) << 24;
    for (int i = 0; i < 3; i++) {
        double hours = fmod(fmod(hue, 360) / 30 + 24 - 4 * i, 12); // From the channel's own hue.
        double level = lightness - reach * maths_clamp(maths_min(hours - 3, 9 - hours), -1, 1);
        *color |= nearest_channel(level * 255) << (8 * i);
    }
    return true;
}

bool color_parse(const char *text, Color *color) {
    if (text[0] == '#') {
        return parse_hex(text + 1, color);
    }
    if (strncasecmp(text, "0x", 2) == 0) {
        return strlen(text) == 8 && parse_hex(text + 2, color);
    }
    if (strncasecmp(text, "rgb(", 4) == 0 || strncasecmp(text, "rgba(", 5) == 0) {
        return parse_channels(strchr(text, '(') + 1, color);
    }
    if (strncasecmp(text, "hsl(", 4) == 0 || strncasecmp(text, "hsla(", 5) == 0) {
        return parse_hsl(strchr(text, '(') + 1, color);
    }
    return color_from_name(text, color);
}

ColorText color_format(Color color) {
    ColorText out = {"#"};
    for (int i = 0; i < (color >> 24 == 255 ? 3 : 4); i++) {
        out.text[1 + 2 * i] = "0123456789abcdef"[color_channel(color, i) >> 4];
        out.text[2 + 2 * i] = "0123456789abcdef"[color_channel(color, i) & 15];
    }
    return out;
}
