#include "core/codec/png/metadata.h"

#include "core/base/memory.h"
#include "core/codec/color/space.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

typedef struct Chunk {
    const uint8_t *data; // NULL if there is none.
    size_t size;
} Chunk;

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

// The first of its type before the pixels, unless that is damaged.
static Chunk find_chunk(const Decoding *decoding, const char *type) {
    enum { SIGNATURE = 8, FRAMING = 12 };
    for (size_t at = SIGNATURE, size; at + FRAMING <= decoding->size; at += FRAMING + size) {
        const uint8_t *name = decoding->bytes + at + 4, *data = name + 4;
        size = big_endian(decoding->bytes + at);
        if (size > decoding->size - at - FRAMING || memcmp(name, "IDAT", 4) == 0) {
            break;
        }
        if (memcmp(name, type, 4) == 0) {
            bool is_whole = crc32_z(0, name, 4 + size) == big_endian(data + size);
            return is_whole ? (Chunk){data, size} : (Chunk){0};
        }
    }
    return (Chunk){0};
}

ExifOrientation png_orientation(const Decoding *decoding) {
    Chunk exif = find_chunk(decoding, "eXIf");
    return orientation_from_exif(exif.data, exif.size);
}

static bool read_code_points(const Decoding *decoding, ColorSpace *space) {
    Chunk chunk = find_chunk(decoding, "cICP");
    // Only RGB of the full range is allowed.
    bool is_usable = chunk.size == 4 && chunk.data[2] == 0 && chunk.data[3] == 1;
    const Primaries *primaries = is_usable ? primaries_numbered(chunk.data[0]) : NULL;
    return primaries && color_space_set_primaries(space, primaries) &&
           color_space_set_transfer(space, chunk.data[1]);
}

// The chunk holds a name, its NUL, a byte for the method, and a zlib stream.
static bool apply_profile(Decoding *decoding, Samples samples) {
    Chunk chunk = find_chunk(decoding, "iCCP");
    size_t skipped = chunk.data ? strnlen((const char *)chunk.data, chunk.size) + 2 : 0;
    if (skipped >= chunk.size) {
        return false;
    }
    // A profile begins with its size.
    uint8_t start[4] = {0};
    uLongf size = sizeof start;
    int status = uncompress(start, &size, chunk.data + skipped, chunk.size - skipped);
    size = big_endian(start);
    if (status != Z_BUF_ERROR || !size || size > ICC_BYTES_MAX) {
        return status == Z_MEM_ERROR && error_no_memory(decoding->err);
    }
    uint8_t *profile = mem_alloc(size);
    status = profile ? uncompress(profile, &size, chunk.data + skipped, chunk.size - skipped)
                     : Z_MEM_ERROR;
    bool converted =
        status == Z_MEM_ERROR
            ? error_no_memory(decoding->err)
            : status != Z_DATA_ERROR && decoding_apply_profile(decoding, profile, size, samples);
    mem_free(profile);
    return converted;
}

static double fixed_point(Chunk chunk, size_t index) {
    return big_endian(chunk.data + 4 * index) / 1e5;
}

static bool read_gamma(const Decoding *decoding, ColorSpace *space) {
    Chunk gamma = find_chunk(decoding, "gAMA"), corners = find_chunk(decoding, "cHRM");
    if (gamma.size != 4 || fixed_point(gamma, 0) == 0 || find_chunk(decoding, "sRGB").data) {
        return false;
    }
    Primaries primaries = PRIMARIES_SRGB;
    if (corners.size == 32) {
        Chromaticity *points[] = {&primaries.white, &primaries.red, &primaries.green,
                                  &primaries.blue};
        for (size_t i = 0; i < 4; i++) {
            *points[i] =
                (Chromaticity){fixed_point(corners, 2 * i), fixed_point(corners, 2 * i + 1)};
        }
    } else if (fabs(fixed_point(gamma, 0) * 2.2 - 1) < 0.05) {
        return false; // By itself, a gamma near 1 / 2.2 stands for sRGB.
    }
    color_space_set_gamma(space, 1 / fixed_point(gamma, 0));
    return color_space_set_primaries(space, &primaries);
}

// The first that can be used counts: cICP, iCCP, sRGB, and gAMA with cHRM.
bool png_convert_colors(Decoding *decoding, Samples samples) {
    ColorSpace space;
    bool has_space = read_code_points(decoding, &space) ||
                     (!apply_profile(decoding, samples) && read_gamma(decoding, &space));
    return !decoding->err->code &&
           (!has_space ||
            color_space_convert(&space, decoding->image, decoding->desc->halt, decoding->err));
}
