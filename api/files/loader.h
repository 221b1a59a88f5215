// What the readers of one document's assets share. All that they make lives in `assets`.
#pragma once

#include "api/files/file_cache.h"
#include "api/files/node.h"
#include "core/base/halt.h"
#include "core/model/assets/assets.h"

typedef struct Loader {
    Assets *assets;
    Files *files;
    Files *own_files; // The same, if it was given none.
    const Limits *limits;
    const Halt *halt;
    Atoms keys; // Atom n is the key of `made.items[n - 1]`.
    ARRAY(const void *) made;
    ARRAY(struct Pending) pending;
} Loader;

// Creates the assets. `files` may be NULL. False when memory runs out. Call loader_close either
// way.
bool loader_open(Loader *loader, Files *files, const Limits *limits, const Halt *halt);
void loader_close(Loader *loader); // Releases its reference to the assets.
// Finds the file that the text at `src` names, from `holder`.
bool loader_open_at(Loader *loader, const File *holder, const Node *src, File *out);

// A cache of what was made from a file, so that it is read once. `use` tells its products apart.
const void *loader_recall(const Loader *loader, const File *file, uint64_t use);
bool loader_remember(Loader *loader, const File *file, uint64_t use, const void *thing, Error *err);

// Whether there is time to go on, and room for `more` decoded bytes.
bool loader_check(const Loader *loader, size_t more, Error *err);
// These allocate in the assets, for what `node` describes. They return NULL once anything has
// failed.
void *loader_alloc(Loader *loader, const Node *node, size_t count, size_t size);
const char *loader_string(Loader *loader, const Node *node, const char *text);

// Makes the failure in `err` one of `file`: named after it, and never the request's own bad syntax.
bool loader_blame(const File *file, Error *err);

// `transparent` is an opaque colour that becomes clear, or 0. A failure is blamed on the file.
// The image has its size, but no pixels before loader_finish.
const Image *loader_image(Loader *loader, const File *file, Color transparent, Error *err);
// The same for the file that the text at `src` names, from `holder`.
const Image *loader_image_at(Loader *loader, const File *holder, const Node *src,
                             Color transparent);

// Fills in all of `out` but its use. What it makes must need nothing of the loader's assets.
typedef bool Decoder(const Loader *loader, Blob *bytes, Decoded *out, Error *err);
// What `decode` makes of the file. It is called only if no document at hand has had that made of
// the same bytes, for the same `use`.
const void *loader_decode(Loader *loader, const File *file, uint64_t use, Decoder *decode,
                          Error *err);
// The regular instance of a font. A failure is blamed on the file.
const Font *loader_font(Loader *loader, const File *file, Error *err);

// Decodes the images, now that they are known to fit the limits together. A failure is reported at
// the first asset that uses the file.
void loader_finish(Loader *loader, Errors *errors);
