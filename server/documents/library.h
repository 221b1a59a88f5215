// Reads documents, and keeps those read lately so that they are not read again. Thread-safe.
#pragma once

#include "api/document/read.h"
#include "api/files/file_cache.h"
#include "server/documents/document_cache.h"
#include "server/documents/upload.h"
#include "server/store/store.h"

enum { CONFIRMATIONS = 256 };

// That a document was in the store.
typedef struct Confirmation {
    StoreId id;
    int64_t until_ns;
    uint64_t deletions; // The library's count of them before the store was asked.
} Confirmation;

typedef struct Library {
    const Engine *engine;
    Store *store;
    const char *folder;
    DocumentCache documents;
    FileCache *files; // Its documents' decoded files.

    // The rest is private.
    _Atomic uint64_t deletions;
    pthread_mutex_t lock; // Over `confirmations`.
    Confirmation confirmations[CONFIRMATIONS];
} Library;

typedef struct Overrides {
    const Override *items;
    size_t count;
} Overrides;

bool overrides_replace_assets(Overrides overrides);

// Borrows `engine`, `store` and `folder`, which may be NULL. NULL when memory runs out.
Library *library_create(const Engine *engine, Store *store, const char *folder, size_t max_bytes);
void library_destroy(Library *library); // After all its documents have gone. Accepts NULL.
void library_shed(Library *library);    // Forgets all that it can, when memory is short.

// The next three return one reference. Only the first is for the I/O thread.

// A stored document, if it is at hand; else NULL. It may have been deleted from the store since.
CachedDocument *library_find(Library *library, const char *id, Overrides overrides);
// The same, from the store if need be. NULL with `errors` on failure, and without any if it would
// have to read a text of more than `max_bytes`.
CachedDocument *library_load(Library *library, const char *id, Overrides overrides,
                             size_t max_bytes, const Halt *halt, Errors *errors);
CachedDocument *library_read(Library *library, const Upload *upload, Overrides overrides,
                             const Halt *halt, Errors *errors);

// Keeps a document that has just been stored under `id`, so that it need not be read back.
void library_adopt(Library *library, const char *id, const Document *document);

// What a document is read with. `upload` may be NULL. The last is not for the I/O thread.
Files *library_open_files(Library *library, const Upload *upload); // NULL when memory runs out.
Blob *library_fetch_text(Library *library, const char *id, Errors *errors); // One reference.

// A document that stands alone, ready for the store.
typedef struct PackedDocument {
    StoreDocument stored; // Its id is `stored.text.id`.
    Document *document;
    World *world; // At tick 0. The caller may take it, leaving NULL.

    Buffer text;
    Files *files;
    Arena arena;
} PackedDocument;

// Checks the document that `desc` gives by its text or tree, name, overrides and halt; the rest of
// `desc` is filled in here. `upload` has its parts, and may be NULL. Not for the I/O thread. Call
// packed_document_free either way.
bool library_pack(Library *library, DocumentDesc desc, const Upload *upload, PackedDocument *packed,
                  Errors *errors);
void packed_document_free(PackedDocument *packed);

// Whether a document is in the store. A yes is remembered for a second, or until a document is
// deleted on this node; the first function looks only at what is remembered.
bool library_knows_stored(Library *library, const char *id);
bool library_check_stored(Library *library, const char *id, Error *err); // Not for the I/O thread.
bool library_delete(Library *library, const char *id, Error *err);       // Not for the I/O thread.
// Sees that the assets which `overrides` name are in the store, and counts this as a use of each.
// library_load takes that on trust. Not for the I/O thread.
bool library_use_replacements(Library *library, Overrides overrides, Error *err);
