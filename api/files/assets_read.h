// Reads a document's `assets` and `files`.
#pragma once

#include "api/files/files.h"
#include "core/base/halt.h"
#include "core/model/assets/assets.h"

// `document` is the whole document, and `name` its own path, or NULL. Returns one reference. An
// asset that is wrong is reported in `errors`, and still listed so that its users raise no more
// errors; after any error, nothing may be drawn. NULL only when memory runs out.
Assets *assets_read(const Value *document, const char *name, Files *files, const Limits *limits,
                    const Halt *halt, Errors *errors);
