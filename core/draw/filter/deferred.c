#include "core/draw/filter/deferred.h"

#include "core/base/hash.h"
#include "core/base/memory.h"

#include <pthread.h>

struct Deferred {
    Preview preview;
    Blob *file;
    ImageFiller *fill;
    pthread_mutex_t lock; // Held while the pixels are decoded, so that it is done once.
    atomic_bool is_filled;
};

bool deferred_attach(Image *image, const Preview *preview, Blob *file, ImageFiller *fill) {
    Deferred *deferred = MEM_NEW(Deferred);
    if (!deferred) {
        return false;
    }
    deferred->preview = *preview;
    image_retain(preview->image);
    deferred->file = blob_retain(file);
    deferred->fill = fill;
    pthread_mutex_init(&deferred->lock, NULL);
    image->deferred = deferred;
    image->key = hash_bytes(file->bytes, file->size);
    image->opaque = true;
    return true;
}

void deferred_destroy(Deferred *deferred) {
    if (deferred) {
        image_release(deferred->preview.image);
        blob_release(deferred->file);
        pthread_mutex_destroy(&deferred->lock);
        mem_free(deferred);
    }
}

const Preview *deferred_preview(const Image *image) {
    return image->deferred ? &image->deferred->preview : NULL;
}

bool deferred_fill(const Image *image) {
    Deferred *deferred = image->deferred;
    if (!deferred || deferred->is_filled) {
        return true;
    }
    pthread_mutex_lock(&deferred->lock);
    if (!deferred->is_filled) {
        Image *whole = image_create(image->width, image->height);
        if (whole && deferred->fill(deferred->file, whole)) {
            ((Image *)image)->pixels = whole->pixels;
            whole->pixels = NULL;
            deferred->is_filled = true;
        }
        image_release(whole);
    }
    pthread_mutex_unlock(&deferred->lock);
    return deferred->is_filled;
}
