// Windows and OS/2 bitmaps. Where the format leaves room, they are read as Chromium reads them.
#include "core/codec/decode_format.h"

#include <stdlib.h>
#include <string.h>

// Each version of the header continues the one before, and is known by its size.
enum { FILE_HEADER = 14, CORE = 12, OS2_SHORT = 16, INFO = 40, V3 = 56, OS2 = 64, V5 = 124 };

typedef enum Compression {
    PLAIN = 0,
    RLE8 = 1,
    RLE4 = 2,
    BITFIELDS = 3,
    ALPHA_BITFIELDS = 6,
} Compression;

// Where one channel lies in a pixel of 16 bits or more.
typedef struct Field {
    int shift;
    uint32_t most; // 0 if there is no such channel.
} Field;

typedef struct Bmp {
    Decoding *decoding;
    uint32_t header_size, compression, bits;
    int64_t width, height;
    bool is_top_down;
    size_t pixels_at;
    Field fields[4];
    Color palette[256];
} Bmp;

static uint32_t little_endian(const uint8_t *bytes, size_t width) {
    uint32_t value = 0;
    while (width--) {
        value = value << 8 | bytes[width];
    }
    return value;
}

// A member of the header, which is known to lie within the file; 0 if this version lacks it.
static uint32_t member(const Bmp *bmp, size_t at, size_t width) {
    return at + width <= bmp->header_size
               ? little_endian(bmp->decoding->bytes + FILE_HEADER + at, width)
               : 0;
}

static bool is_run_length(const Bmp *bmp) {
    return bmp->compression == RLE8 || bmp->compression == RLE4;
}

static bool is_known_form(const Bmp *bmp) {
    uint32_t bits = bmp->bits;
    switch (bmp->compression) {
    case PLAIN:
        return bits == 1 || bits == 2 || bits == 4 || bits == 8 || bits == 16 || bits == 24 ||
               bits == 32;
    case RLE8:
        return bits == 8;
    case RLE4:
        return bits == 4;
    case BITFIELDS:
    case ALPHA_BITFIELDS:
        return bits == 16 || bits == 32;
    default:
        return false;
    }
}

static bool read_fields(Bmp *bmp) {
    Decoding *decoding = bmp->decoding;
    uint32_t masks[4] = {0xFF0000, 0xFF00, 0xFF};
    if (bmp->bits == 16) {
        masks[0] = 0x7C00, masks[1] = 0x3E0, masks[2] = 0x1F;
    }
    // The masks lie at one place, whether or not the header is long enough to include them.
    size_t given = bmp->compression == PLAIN ? 0 : bmp->compression == BITFIELDS ? 3 : 4;
    size_t end = FILE_HEADER + INFO + 4 * given;
    if (given && end > decoding->size) {
        return decoding_cut_off(decoding);
    }
    for (size_t i = 0; i < given; i++) {
        masks[i] = little_endian(decoding->bytes + FILE_HEADER + INFO + 4 * i, 4);
    }
    decoding->at = given && end > decoding->at ? end : decoding->at;
    if (bmp->header_size >= V3 && bmp->header_size != OS2) {
        masks[3] = member(bmp, 52, 4);
    }
    for (int i = 0; i < 4; i++) {
        uint32_t mask = masks[i] & UINT32_MAX >> (32 - bmp->bits);
        int shift = mask ? __builtin_ctz(mask) : 0;
        bmp->fields[i] = (Field){shift, mask >> shift};
        if (bmp->fields[i].most & (bmp->fields[i].most + 1)) {
            return decoding_damaged(decoding, "a channel's mask has a gap");
        }
    }
    return true;
}

// An index beyond the palette is black.
static bool read_palette(Bmp *bmp) {
    Decoding *decoding = bmp->decoding;
    size_t entry_size = bmp->header_size == CORE ? 3 : 4, count = member(bmp, 32, 4);
    count = count && count < 1U << bmp->bits ? count : 1U << bmp->bits;
    if (bmp->pixels_at > decoding->at && bmp->pixels_at - decoding->at < count * entry_size) {
        count = (bmp->pixels_at - decoding->at) / entry_size;
    }
    for (size_t i = 0; i < 256; i++) {
        uint8_t entry[4] = {0};
        if (i < count && !decoding_take(decoding, entry, entry_size)) {
            return false;
        }
        bmp->palette[i] = color_rgba(entry[2], entry[1], entry[0], 255);
    }
    return true;
}

static bool read_header(Bmp *bmp) {
    Decoding *decoding = bmp->decoding;
    uint8_t start[FILE_HEADER + 4];
    if (!decoding_take(decoding, start, sizeof start)) {
        return false;
    }
    bmp->pixels_at = little_endian(start + 10, 4);
    bmp->header_size = little_endian(start + FILE_HEADER, 4);
    if (bmp->header_size != CORE && (bmp->header_size < OS2_SHORT || bmp->header_size > V5)) {
        return decoding_damaged(decoding, "its header is of no known version");
    }
    if (FILE_HEADER + bmp->header_size > decoding->size) {
        return decoding_cut_off(decoding);
    }
    decoding->at = FILE_HEADER + bmp->header_size;
    bool is_core = bmp->header_size == CORE;
    int64_t height = (int32_t)(is_core ? member(bmp, 6, 2) : member(bmp, 8, 4));
    bmp->width = (int32_t)member(bmp, 4, is_core ? 2 : 4);
    bmp->height = llabs(height);
    bmp->is_top_down = height < 0;
    bmp->bits = member(bmp, is_core ? 10 : 14, 2);
    bmp->compression = member(bmp, 16, 4);
    if (bmp->width < 0) {
        return decoding_damaged(decoding, "its width is negative");
    }
    if (!is_known_form(bmp)) {
        return decoding_damaged(decoding, "its depth or compression is a rare one; save it as PNG");
    }
    if (!(bmp->bits <= 8 ? read_palette(bmp) : read_fields(bmp))) {
        return false;
    }
    if (bmp->pixels_at && bmp->pixels_at < decoding->at) {
        return decoding_damaged(decoding, "its pixels begin inside its header");
    }
    decoding->at = bmp->pixels_at ? bmp->pixels_at : decoding->at;
    return decoding->at <= decoding->size || decoding_cut_off(decoding);
}

// Rows are counted as they are stored.
static Color *row_at(const Bmp *bmp, int64_t y) {
    return bmp->decoding->image->pixels + (bmp->is_top_down ? y : bmp->height - 1 - y) * bmp->width;
}

static Color pixel_at(const Bmp *bmp, const uint8_t *packed, int64_t x) {
    size_t bit = (size_t)x * bmp->bits;
    if (bmp->bits <= 8) {
        return bmp->palette[packed[bit / 8] >> (8 - bmp->bits - bit % 8) & ((1 << bmp->bits) - 1)];
    }
    uint32_t value = little_endian(packed + bit / 8, bmp->bits / 8);
    Color color = bmp->fields[3].most ? 0 : COLOR_BLACK;
    for (int i = 0; i < 4; i++) {
        uint64_t most = bmp->fields[i].most, level = value >> bmp->fields[i].shift & most;
        level = most == 255 || !most ? level : (level * 255 + most / 2) / most;
        color |= (Color)level << (8 * i);
    }
    return color;
}

static bool read_rows(const Bmp *bmp) {
    Decoding *decoding = bmp->decoding;
    size_t row_bits = (size_t)bmp->width * bmp->bits, stride = (row_bits + 31) / 32 * 4;
    // Some programs leave out the last row's padding.
    if (stride * (bmp->height - 1) + (row_bits + 7) / 8 > decoding->size - decoding->at) {
        return decoding_cut_off(decoding);
    }
    for (int64_t y = 0; y < bmp->height; y++) {
        Color *row = row_at(bmp, y);
        for (int64_t x = 0; x < bmp->width; x++) {
            row[x] = pixel_at(bmp, decoding->bytes + decoding->at + y * stride, x);
        }
        if (!halt_check(decoding->desc->halt, decoding->err)) {
            return false;
        }
    }
    return true;
}

// Each pair of bytes is a count and what to repeat, or 0 and an escape. Pixels that are jumped over
// are black, and those beyond a row's end are dropped.
static bool read_runs(const Bmp *bmp) {
    enum { END_OF_ROW, END_OF_IMAGE, JUMP };
    Decoding *decoding = bmp->decoding;
    for (int64_t i = 0; i < bmp->width * bmp->height; i++) {
        decoding->image->pixels[i] = COLOR_BLACK;
    }
    for (int64_t x = 0, y = 0; y < bmp->height - (x >= bmp->width);) {
        uint8_t pair[2], packed[256];
        if (!decoding_take(decoding, pair, 2) || !halt_check(decoding->desc->halt, decoding->err)) {
            return false;
        }
        if (pair[0] || pair[1] > JUMP) {
            int count = pair[0] ? pair[0] : pair[1];
            size_t size = ((size_t)count * bmp->bits + 15) / 16 * 2;
            memset(packed, pair[1], size);
            if (!pair[0] && !decoding_take(decoding, packed, size)) {
                return false;
            }
            for (int i = 0; i < count && x < bmp->width; i++) {
                row_at(bmp, y)[x++] = pixel_at(bmp, packed, i);
            }
        } else if (pair[1] == END_OF_ROW) {
            x = 0, y++;
        } else if (pair[1] == END_OF_IMAGE) {
            break;
        } else if (decoding_take(decoding, pair, 2)) {
            x += pair[0], y += pair[1];
        } else {
            return false;
        }
    }
    return true;
}

static void apply_profile(const Bmp *bmp) {
    enum { PROFILE_EMBEDDED = 0x4D424544 };
    Decoding *decoding = bmp->decoding;
    size_t at = (size_t)FILE_HEADER + member(bmp, 112, 4), size = member(bmp, 116, 4);
    if (member(bmp, 56, 4) == PROFILE_EMBEDDED && at + size <= decoding->size) {
        decoding_apply_profile(decoding, decoding->bytes + at, size, SAMPLES_RGBA);
    }
}

bool decode_bmp(Decoding *decoding) {
    Bmp bmp = {.decoding = decoding};
    if (!read_header(&bmp) || !decoding_sized(decoding, (size_t)bmp.width, (size_t)bmp.height) ||
        !(is_run_length(&bmp) ? read_runs(&bmp) : read_rows(&bmp))) {
        return false;
    }
    apply_profile(&bmp);
    return !decoding->err->code;
}
