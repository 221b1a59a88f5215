// An animated image as a sheet of its frames.
#pragma once

#include "api/files/loader.h"

// The sheet has one tag, called `name`, with the file's timing. A failure is blamed on the file.
const Sheet *animated_read(Loader *loader, const File *file, const char *name, Error *err);
