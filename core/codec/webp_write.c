#include "core/codec/webp_write.h"

#include "core/base/memory.h"

#include <webp/encode.h>

// What libwebp allocates for each pixel, rounded up.
enum { LOSSLESS_BYTES_A_PIXEL = 32, LOSSY_BYTES_A_PIXEL = 16 };

static int on_bytes(const uint8_t *bytes, size_t size, const WebPPicture *picture) {
    Buffer *out = picture->custom_ptr;
    buffer_add(out, bytes, size);
    return !out->failed;
}

static int on_progress(int percent, const WebPPicture *picture) {
    (void)percent;
    return halt_check(picture->user_data, NULL);
}

static bool configure(WebPConfig *config, const WebpDesc *desc) {
    if (!WebPConfigInit(config)) {
        return false;
    }
    if (!desc->quality) {
        config->exact = 1;
        return WebPConfigLosslessPreset(config, desc->best ? 6 : 1);
    }
    config->quality = (float)desc->quality;
    config->method = desc->best ? 6 : 2;
    config->use_sharp_yuv = desc->best;
    return true;
}

bool webp_check_size(int width, int height, Error *err) {
    return (width <= WEBP_MAX_DIMENSION && height <= WEBP_MAX_DIMENSION) ||
           error_set(err, ERROR_PARAMETER, "a WebP has at most %d pixels along a side, got %d x %d",
                     WEBP_MAX_DIMENSION, width, height);
}

bool webp_write(const WebpDesc *desc, const Halt *halt, Buffer *out, Error *err) {
    WebPConfig config;
    WebPPicture picture;
    if (!webp_check_size(desc->width, desc->height, err)) {
        return false;
    }
    if (!configure(&config, desc) || !WebPPictureInit(&picture)) {
        return error_set(err, ERROR_INTERNAL, "libwebp is not the version that was built against");
    }
    size_t workspace = (size_t)desc->width * (size_t)desc->height *
                       (desc->quality ? LOSSY_BYTES_A_PIXEL : LOSSLESS_BYTES_A_PIXEL);
    if (!mem_claim(workspace)) {
        return error_no_memory(err);
    }
    picture.use_argb = config.lossless || config.use_sharp_yuv;
    picture.width = desc->width;
    picture.height = desc->height;
    picture.writer = on_bytes;
    picture.custom_ptr = out;
    picture.progress_hook = on_progress;
    picture.user_data = (void *)halt;
    bool ok = WebPPictureImportRGBA(&picture, (const uint8_t *)desc->pixels,
                                    desc->width * (int)sizeof(Color)) &&
              WebPEncode(&config, &picture);
    bool overflows = picture.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW ||
                     picture.error_code == VP8_ENC_ERROR_PARTITION_OVERFLOW;
    WebPPictureFree(&picture);
    mem_unclaim(workspace);
    if (overflows) {
        return error_set(err, ERROR_PARAMETER,
                         "the picture has too much detail for a lossy WebP: lower quality, or "
                         "leave it out");
    }
    return ok || (halt_check(halt, err) && error_no_memory(err));
}
