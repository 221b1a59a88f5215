#include "core/base/memory.h"
#include "core/codec/signature.h"

#include <string.h>

bool image_is_known_format(const void *bytes, size_t size) {
    const Signature *signature = signature_find(bytes, size);
    return signature && signature->start[0] != '<'; // Other markup may be a map or an atlas.
}

// The greatest of JPEG's reductions that leaves enough for an avatar or a thumbnail; or 1.
static int preview_factor(int width, int height) {
    enum { FACTOR_MOST = 8, SIDE_LEAST = 384 };
    int factor = FACTOR_MOST;
    while (factor > 1 && (width < height ? width : height) < factor * SIDE_LEAST) {
        factor /= 2;
    }
    return factor;
}

bool decoding_sized(Decoding *decoding, size_t stored_width, size_t stored_height) {
    size_t width = decoding->orientation.transpose ? stored_height : stored_width;
    size_t height = decoding->orientation.transpose ? stored_width : stored_height;
    const DecodeDesc *desc = decoding->desc;
    double bytes = (double)width * (double)height * sizeof(Pixel);
    if (decoding->image) {
        return true;
    }
    if (!width || !height) {
        return decoding_damaged(decoding, "it has no pixels");
    }
    if (!limit_check_image(desc->limits, (double)width, (double)height, decoding->err) ||
        !LIMIT_CHECK(desc->limits, decoded_bytes, bytes + desc->bytes_spent, decoding->err)) {
        return false;
    }
    bool is_deferred = decoding->may_defer && preview_factor((int)width, (int)height) > 1;
    decoding->image = (is_deferred ? image_create_bare : image_create)((int)width, (int)height);
    return !decoding->image && error_no_memory(decoding->err);
}

bool decoding_apply_profile(Decoding *decoding, const void *profile, size_t size, Samples samples) {
    return icc_convert(profile, size, samples, decoding->image, decoding->desc->halt,
                       decoding->err);
}

bool decoding_reserve(Decoding *decoding, size_t bytes) {
    decoding->scratch = mem_alloc(bytes);
    return decoding->scratch || error_no_memory(decoding->err);
}

bool decoding_take(Decoding *decoding, void *out, size_t count) {
    if (count > decoding->size - decoding->at) {
        return decoding_cut_off(decoding);
    }
    memcpy(out, decoding->bytes + decoding->at, count);
    decoding->at += count;
    return true;
}

bool decoding_cut_off(Decoding *decoding) {
    return !decoding->err->code &&
           error_set(decoding->err, ERROR_FILE, "the %s file is cut off after %zu bytes",
                     decoding->format, decoding->size);
}

bool decoding_damaged(Decoding *decoding, const char *why) {
    return !decoding->err->code &&
           error_set(decoding->err, ERROR_FILE, "the %s file cannot be read: %s", decoding->format,
                     why);
}

void decoded_premultiply(Image *image, Color transparent) {
    size_t count = (size_t)image->width * (size_t)image->height;
    for (size_t i = 0; i < count; i++) {
        Color color = image->pixels[i];
        if (color == transparent || color >> 24 == 0) {
            image->pixels[i] = COLOR_CLEAR;
        } else if (color >> 24 != 255) {
            image->pixels[i] = color_premultiply(color);
        }
    }
}

// Without an `image`, reads as far as the size and makes one. NULL after a failure.
static Image *run_reader(Decoding *decoding, Error *err) {
    const Signature *signature = signature_find(decoding->bytes, decoding->size);
    if (!signature || !signature->decode) {
        const char *unknown = decoding->size ? "something else" : "an empty file";
        error_set(err, ERROR_FILE, "expected a PNG, JPEG, WebP, AVIF, GIF or BMP image, found %s",
                  signature ? signature->name : unknown);
        return NULL;
    }
    Error failure = {0};
    bool had_image = decoding->image;
    decoding->format = signature->name;
    decoding->err = &failure;
    decoding->may_defer &= signature->decode == decode_jpeg;
    signature->decode(decoding);
    decoding->err = NULL;
    mem_free(decoding->scratch);
    if (failure.code) {
        image_release(had_image ? NULL : decoding->image);
        *err = failure;
        return NULL;
    }
    return decoding->image;
}

// Fills and seals an image that a first run of the reader has made.
static bool finish(const void *bytes, size_t size, const DecodeDesc *desc, Image *image,
                   Error *err) {
    if (!run_reader(&(Decoding){.bytes = bytes, .size = size, .desc = desc, .image = image}, err)) {
        return false;
    }
    decoded_premultiply(image, desc->transparent);
    return image_seal(image) || error_no_memory(err);
}

Image *image_decode_with(const void *bytes, size_t size, const DecodeDesc *desc, Error *err) {
    Image *image = run_reader(&(Decoding){.bytes = bytes, .size = size, .desc = desc}, err);
    if (image && !finish(bytes, size, desc, image, err)) {
        image_release(image);
        return NULL;
    }
    return image;
}

Image *image_decode(const void *bytes, size_t size, const Limits *limits, Error *err) {
    return image_decode_with(bytes, size, &(DecodeDesc){.limits = limits}, err);
}

Image *image_open_begin(const Blob *file, const DecodeDesc *desc, Error *err) {
    return run_reader(&(Decoding){.bytes = file->bytes,
                                  .size = file->size,
                                  .desc = desc,
                                  .may_defer = !desc->transparent},
                      err);
}

// A JPEG is opaque, so its Colors are Pixels. Making the preview has shown that the file is sound.
static bool fill_from_jpeg(const Blob *file, Image *image) {
    Error err;
    return run_reader(
        &(Decoding){
            .bytes = file->bytes, .size = file->size, .desc = &(DecodeDesc){0}, .image = image},
        &err);
}

bool image_open_finish(Blob *file, const DecodeDesc *desc, Image *image, Error *err) {
    if (image->pixels) {
        return finish(file->bytes, file->size, desc, image, err);
    }
    int factor = preview_factor(image->width, image->height);
    Image *small =
        image_create((image->width + factor - 1) / factor, (image->height + factor - 1) / factor);
    Decoding decoding = {.bytes = file->bytes,
                         .size = file->size,
                         .desc = desc,
                         .image = small,
                         .preview = {.image = small, .factor = factor}};
    bool ok = small ? run_reader(&decoding, err) != NULL : error_no_memory(err);
    ok = ok &&
         (deferred_attach(image, &decoding.preview, file, fill_from_jpeg) || error_no_memory(err));
    image_release(small);
    return ok;
}
