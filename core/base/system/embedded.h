// Files that flipbook_embed, in scripts/cmake/embed.cmake, has built into the program.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct EmbeddedFile {
    const char *name;     // Without its folder, unless flipbook_embed was given a BASE.
    const uint8_t *bytes; // Followed by a NUL.
    size_t size;
} EmbeddedFile;

// For the generated source: defines `symbol` as the bytes of the file at `path`.
#define EMBEDDED_BYTES(symbol, path)                                                 \
    __asm__(".pushsection .rodata\n.balign 16\n" #symbol ":\n.incbin \"" path "\"\n" \
            ".byte 0\n.popsection");                                                 \
    extern const uint8_t symbol[] __attribute__((visibility("hidden")))
