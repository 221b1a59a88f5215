#include "core/base/memory.h"
#include "core/codec/signature.h"

#include <string.h>

bool image_is_known_format(const void *bytes, size_t size) {
    const Signature *signature = signature_find(bytes, size);
    return signature && signature->start[0] != '<'; // Other markup may be a map or an atlas.
}

bool decoding_sized(Decoding *decoding, size_t width, size_t height) {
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
    decoding->image = image_create((int)width, (int)height);
    return !decoding->image && error_no_memory(decoding->err);
}

bool decoding_sized_as_stored(Decoding *decoding, size_t width, size_t height,
                              ExifOrientation orientation) {
    return decoding_sized(decoding, orientation.transpose ? height : width,
                          orientation.transpose ? width : height);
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
static Image *run_reader(const void *bytes, size_t size, const DecodeDesc *desc, Image *image,
                         Error *err) {
    const Signature *signature = signature_find(bytes, size);
    if (!signature || !signature->decode) {
        const char *unknown = size ? "something else" : "an empty file";
        error_set(err, ERROR_FILE, "expected a PNG, JPEG, WebP, AVIF, GIF or BMP image, found %s",
                  signature ? signature->name : unknown);
        return NULL;
    }
    Error failure = {0};
    Decoding decoding = {bytes, size, 0, signature->name, desc, &failure, image, NULL};
    signature->decode(&decoding);
    mem_free(decoding.scratch);
    if (failure.code) {
        image_release(image ? NULL : decoding.image);
        *err = failure;
        return NULL;
    }
    return decoding.image;
}

Image *image_decode_begin(const void *bytes, size_t size, const DecodeDesc *desc, Error *err) {
    return run_reader(bytes, size, desc, NULL, err);
}

bool image_decode_finish(const void *bytes, size_t size, const DecodeDesc *desc, Image *image,
                         Error *err) {
    if (!run_reader(bytes, size, desc, image, err)) {
        return false;
    }
    decoded_premultiply(image, desc->transparent);
    return image_seal(image) || error_no_memory(err);
}

Image *image_decode(const void *bytes, size_t size, const Limits *limits, Error *err) {
    const DecodeDesc desc = {.limits = limits};
    Image *image = image_decode_begin(bytes, size, &desc, err);
    if (image && !image_decode_finish(bytes, size, &desc, image, err)) {
        image_release(image);
        return NULL;
    }
    return image;
}
