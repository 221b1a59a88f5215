// `set.ID.PROPERTY`, `data.NAME`, `assets.NAME` and `seed`: edits a document's tree before it is
// read.
#pragma once

#include "api/document/read.h"
#include "api/document/reader.h"

// The document's prefabs have been declared. What is added to `tree` is in the reader's `scratch`.
void override_apply(Reader *reader, const Override *override, Value *tree);
// Sets `override` in each error that lies in a value which one of `overrides` wrote.
void overrides_blame(const Overridden *places, const Override *overrides, Errors *errors);
// Applies those of `desc` that replace an asset's file, which override_apply leaves alone, since
// they come before the assets are read.
bool overrides_replace_files(Reader *reader, const DocumentDesc *desc, Value *tree);
