#include "core/codec/png/metadata.h"

#include "core/base/memory.h"
#include "core/codec/color/space.h"

#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

bool png_next_chunk(const Decoding *decoding, size_t *at, PngChunk *chunk) {
    size_t framed = *at + PNG_FRAMING;
    if (framed > decoding->size ||
        png_get_uint_32(decoding->bytes + *at) > decoding->size - framed) {
        return false;
    }
    const uint8_t *start = decoding->bytes + *at;
    *chunk = (PngChunk){start, start + 8, png_get_uint_32(start)};
    *at = framed + chunk->size;
    return true;
}

bool chunk_is(const PngChunk *chunk, const char *type) {
    return memcmp(chunk->start + 4, type, 4) == 0;
}

bool chunk_is_whole(const PngChunk *chunk) {
    return crc32_z(0, chunk->start + 4, 4 + chunk->size) ==
           png_get_uint_32(chunk->data + chunk->size);
}

// The first of its type before the pixels. Zero if there is none, or that is damaged.
static PngChunk find_chunk(const Decoding *decoding, const char *type) {
    size_t at = PNG_SIGNATURE_SIZE;
    for (PngChunk chunk; png_next_chunk(decoding, &at, &chunk) && !chunk_is(&chunk, "IDAT");) {
        if (chunk_is(&chunk, type)) {
            return chunk_is_whole(&chunk) ? chunk : (PngChunk){0};
        }
    }
    return (PngChunk){0};
}

ExifOrientation png_orientation(const Decoding *decoding) {
    PngChunk exif = find_chunk(decoding, "eXIf");
    return orientation_from_exif(exif.data, exif.size);
}

static bool read_code_points(const Decoding *decoding, ColorSpace *space) {
    PngChunk chunk = find_chunk(decoding, "cICP");
    // Only RGB of the full range is allowed.
    bool is_usable = chunk.size == 4 && chunk.data[2] == 0 && chunk.data[3] == 1;
    const Primaries *primaries = is_usable ? primaries_numbered(chunk.data[0]) : NULL;
    return primaries && color_space_set_primaries(space, primaries) &&
           color_space_set_transfer(space, chunk.data[1]);
}

// The chunk holds a name, its NUL, a byte for the method, and a zlib stream.
static bool apply_profile(Decoding *decoding, Samples samples) {
    PngChunk chunk = find_chunk(decoding, "iCCP");
    size_t skipped = chunk.data ? strnlen((const char *)chunk.data, chunk.size) + 2 : 0;
    if (skipped >= chunk.size) {
        return false;
    }
    // A profile begins with its size.
    uint8_t start[4] = {0};
    uLongf size = sizeof start;
    int status = uncompress(start, &size, chunk.data + skipped, chunk.size - skipped);
    size = png_get_uint_32(start);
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

static double fixed_point(PngChunk chunk, size_t index) {
    return png_get_uint_32(chunk.data + 4 * index) / 1e5;
}

static bool read_gamma(const Decoding *decoding, ColorSpace *space) {
    PngChunk gamma = find_chunk(decoding, "gAMA"), corners = find_chunk(decoding, "cHRM");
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
