#include "core/text/fonts/font_file.h"

#include "core/text/fonts/freetype.h"

#include FT_TRUETYPE_TABLES_H
#include <string.h>

enum { TAG_SIZE = 4, DIRECTORY_SIZE = 12, RECORD_SIZE = 16 };
enum { WOFF_LENGTH_AT = 8, WOFF_INFLATED_SIZE_AT = 16, WOFF_HEADER_SIZE = 44 };
enum { EOT_MAGIC_AT = 34, EOT_MAGIC = 0x4C50 };

static bool begins_with(const void *bytes, size_t size, const char *tag) {
    return size >= TAG_SIZE && memcmp(bytes, tag, TAG_SIZE) == 0;
}

// The big-endian number of `width` bytes at `at`. What lies past the end reads as zeroes.
static uint64_t number_at(const uint8_t *bytes, size_t size, uint64_t at, int width) {
    uint64_t number = 0;
    for (uint64_t i = at; i < at + (uint64_t)width; i++) {
        number = number << 8 | (i < size ? bytes[i] : 0);
    }
    return number;
}

static bool is_plain(const void *bytes, size_t size) {
    return begins_with(bytes, size, "\0\1\0\0") || begins_with(bytes, size, "OTTO") ||
           begins_with(bytes, size, "true") || begins_with(bytes, size, "ttcf");
}

static bool is_woff(const void *bytes, size_t size) {
    return begins_with(bytes, size, "wOFF") || begins_with(bytes, size, "wOF2");
}

// An EOT begins with its own size, least significant byte first.
static bool is_eot(const void *bytes, size_t size) {
    return number_at(bytes, size, EOT_MAGIC_AT, 2) == EOT_MAGIC &&
           __builtin_bswap32((uint32_t)number_at(bytes, size, 0, 4)) == size;
}

bool font_is_known_format(const void *bytes, size_t size) {
    return is_plain(bytes, size) || is_woff(bytes, size) || is_eot(bytes, size);
}

static bool ends_early(Error *err) {
    return error_set(err, ERROR_FILE, "the font file ends early");
}

// FreeType inflates a WOFF as it opens it, and allocates the room for each part first.
static Blob *inflate(FreeType *freetype, const Limits *limits, size_t spent, const uint8_t *bytes,
                     size_t size, Error *err) {
    freetype->block_max = (size_t)limits->decoded_bytes - spent;
    FT_Face face = NULL;
    FT_ULong length = 0;
    FT_Error failure = FT_New_Memory_Face(freetype->library, bytes, (FT_Long)size, 0, &face);
    failure = failure ? failure : FT_Load_Sfnt_Table(face, 0, 0, NULL, &length);
    if (!LIMIT_CHECK(limits, decoded_bytes, spent + freetype->block_refused, err)) {
        return NULL;
    }
    if (failure && !freetype->starved) {
        error_set(
            err, ERROR_FILE,
            failure == FT_Err_Array_Too_Large
                ? "the web font is too large to unpack (FreeType error %d); use its TTF or OTF form"
                : "the web font is damaged (FreeType error %d)",
            failure);
        return NULL;
    }
    Blob *plain = freetype->starved ? NULL : blob_create(length);
    if (!plain || FT_Load_Sfnt_Table(face, 0, 0, plain->bytes, &length)) {
        blob_release(plain);
        error_no_memory(err);
        return NULL;
    }
    return plain;
}

Blob *font_file_unpack(Blob *file, const Limits *limits, size_t spent, Error *err) {
    if (!is_woff(file->bytes, file->size)) {
        return blob_retain(file);
    }
    uint64_t length = number_at(file->bytes, file->size, WOFF_LENGTH_AT, 4);
    if (file->size < WOFF_HEADER_SIZE || file->size < length) {
        ends_early(err);
        return NULL;
    }
    uint64_t declared = number_at(file->bytes, file->size, WOFF_INFLATED_SIZE_AT, 4);
    if (!LIMIT_CHECK(limits, decoded_bytes, spent + declared, err)) {
        return NULL;
    }
    FreeType freetype = {0};
    Blob *plain = freetype_start(&freetype, err)
                      ? inflate(&freetype, limits, spent, file->bytes, length, err)
                      : NULL;
    freetype_stop(&freetype);
    return plain;
}

static bool refuse_kind(const uint8_t *bytes, size_t size, Error *err) {
    if (is_eot(bytes, size)) {
        return error_set(err, ERROR_FILE,
                         "this is an EOT font; use its TTF, OTF, WOFF or WOFF2 form");
    }
    if (memmem(bytes, size, "<font-face", strlen("<font-face"))) {
        return error_set(err, ERROR_FILE,
                         "this is an SVG font; use its TTF, OTF, WOFF or WOFF2 form");
    }
    return error_set(err, ERROR_FILE, "this is not a TTF, OTF, WOFF or WOFF2 font");
}

// A transfer as text puts a CR before every LF, which shifts all that follows. FreeType may still
// open such a file, and then draws the wrong glyphs.
static bool was_sent_as_text(const uint8_t *bytes, size_t size) {
    enum { BEYOND_CHANCE = 4 };
    size_t count = 0;
    for (size_t at = 1; at < size; at++) {
        if (bytes[at] == '\n' && bytes[at - 1] != '\r') {
            return false;
        }
        count += bytes[at] == '\n';
    }
    return count >= BEYOND_CHANCE;
}

bool font_file_check(const uint8_t *bytes, size_t size, Error *err) {
    if (!is_plain(bytes, size)) {
        return refuse_kind(bytes, size, err);
    }
    if (was_sent_as_text(bytes, size)) {
        return error_set(err, ERROR_FILE,
                         "the font is damaged: its line ends were changed as if it were text; "
                         "copy it again as a binary file");
    }
    uint64_t directory = begins_with(bytes, size, "ttcf") ? number_at(bytes, size, 12, 4) : 0;
    uint64_t count = number_at(bytes, size, directory + 4, 2);
    bool whole = directory + DIRECTORY_SIZE + count * RECORD_SIZE <= size;
    for (uint64_t i = 0; whole && i < count; i++) {
        uint64_t record = directory + DIRECTORY_SIZE + i * RECORD_SIZE;
        uint64_t table = number_at(bytes, size, record + 8, 4);
        whole = table + number_at(bytes, size, record + 12, 4) <= size;
        if (whole && begins_with(bytes + record, RECORD_SIZE, "COLR") &&
            number_at(bytes, size, table, 2) > 0 && number_at(bytes, size, table + 2, 2) == 0) {
            return error_set(err, ERROR_FILE,
                             "the font's colours are COLRv1 gradients, which are not supported; "
                             "use its CBDT, sbix or COLRv0 form");
        }
    }
    return whole || ends_early(err);
}
