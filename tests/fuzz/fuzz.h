// What the fuzz targets share. All of it is made on first use, and lasts as long as the process.
#pragma once

#include "tests/support/exercise.h"

// Each target defines this. It returns 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Its limits are low, so that inputs reach them, and stay quick.
const Engine *fuzz_engine(void);
Renderer *fuzz_renderer(void);
// Lets documents name the files in examples/, such as "art/tileset.png".
const FilesDesc *fuzz_files(void);
// Allows one more stretch of work from now.
const Halt *fuzz_halt(void);

// A new world, some ticks into corpus/document/everything.json.
World *fuzz_sample_world(void);
// Steps, draws, copies and prints a world, then destroys it. Accepts NULL.
void fuzz_play(World *world);
// The same for `document`, which may name `data` as the file "input".
void fuzz_play_with_input(const char *document, const uint8_t *data, size_t size);

// Appends `tree` and every value below it to `nodes`, or aborts.
typedef ARRAY(Value *) Nodes;
void fuzz_list_nodes(Value *tree, Nodes *nodes);
