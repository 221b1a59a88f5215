#include "core/text/layout/block.h"

#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/text/fonts/face.h"
#include "core/text/layout/shape.h"

#include <math.h>

// Letters change their width at a cut, so the first guess at what fits may be a little long.
enum { CUT_TRIES = 8 };

typedef struct Setter {
    const TextDesc *desc;
    TextBlock *block;
    Paragraph paragraph;
    Shaper shaper;
} Setter;

static uint32_t without_trailing_spaces(const Paragraph *paragraph, uint32_t from, uint32_t to) {
    while (to > from && paragraph_is_space(paragraph, to - 1)) {
        to--;
    }
    return to;
}

// The start of the cluster that holds character `index`.
static uint32_t cluster_start(const Paragraph *paragraph, uint32_t from, uint32_t index) {
    while (index > from && !paragraph->characters.items[index].begins_cluster) {
        index--;
    }
    return index;
}

// The first character in `from`..`to` that reaches past `width`, or `to`. Spaces may hang over.
static uint32_t first_beyond(const Paragraph *paragraph, uint32_t from, uint32_t to, double width) {
    for (; from < to; from++) {
        width -= paragraph->characters.items[from].advance;
        if (width < 0 && !paragraph_is_space(paragraph, from)) {
            break;
        }
    }
    return from;
}

// Where the next line begins: at a word if possible, and always at least one cluster on.
static uint32_t wrap_point(const Paragraph *paragraph, uint32_t from, double width) {
    const Character *characters = paragraph->characters.items;
    uint32_t count = paragraph->characters.count;
    uint32_t beyond = first_beyond(paragraph, from, count, width);
    if (beyond == count) {
        return count;
    }
    for (uint32_t at = beyond; at > from; at--) {
        // An indent alone makes no line.
        if (characters[at].begins_word && without_trailing_spaces(paragraph, from, at) > from) {
            return at;
        }
    }
    uint32_t next = cluster_start(paragraph, from, beyond);
    while (next < count && (next == from || !characters[next].begins_cluster ||
                            paragraph_is_space(paragraph, next))) {
        next++;
    }
    return next;
}

// Shapes `line` afresh from these characters.
static bool place(Setter *setter, uint32_t from, uint32_t to, TextLine *line) {
    TextBlock *block = setter->block;
    block->glyphs.count = line->first;
    bool ok = shaper_place(&setter->shaper, &setter->paragraph, from, to, block, &line->width);
    line->end = block->glyphs.count;
    return ok;
}

// Makes `line` the longest start of `from`..`to` that fits `width` with an ellipsis after it.
static bool place_cut(Setter *setter, uint32_t from, uint32_t to, double width, TextLine *line) {
    Paragraph *paragraph = &setter->paragraph;
    paragraph_put_ellipsis(paragraph, to - 1, &setter->desc->fonts);
    if (!place(setter, to - 1, to, line)) {
        return false;
    }
    if (line->width > width) {
        return place(setter, from, from, line);
    }
    uint32_t cut = first_beyond(paragraph, from, to - 1, width - line->width);
    for (int tries = 1;; tries++, cut--) {
        cut = without_trailing_spaces(paragraph, from, cluster_start(paragraph, from, cut));
        paragraph_put_ellipsis(paragraph, cut, &setter->desc->fonts);
        if (!place(setter, from, cut + 1, line)) {
            return false;
        }
        if (line->width <= width || cut == from || tries == CUT_TRIES) {
            return true;
        }
    }
}

static bool add_line(Setter *setter, uint32_t from, uint32_t to) {
    const TextDesc *desc = setter->desc;
    TextBlock *block = setter->block;
    TextLine line = {.first = block->glyphs.count};
    uint32_t missing_before = block->missing.count;
    double room = floor(desc->max_width) - desc->stroke_thickness;
    bool ok = place(setter, from, to, &line);
    if (ok && desc->max_width > 0 && line.width > room) {
        to = without_trailing_spaces(&setter->paragraph, from, to);
        ok = place(setter, from, to, &line);
        if (ok && line.width > room && to > from) {
            block->missing.count = missing_before; // What is cut off needs no warning.
            ok = place_cut(setter, from, to, room, &line);
        }
    }
    return ok && ARRAY_PUSH(&block->lines, line);
}

static bool add_paragraph(Setter *setter) {
    const TextDesc *desc = setter->desc;
    Paragraph *paragraph = &setter->paragraph;
    uint32_t count = paragraph->codes.count;
    if ((desc->wrap_width > 0 || desc->max_width > 0) &&
        !shaper_measure(&setter->shaper, paragraph)) {
        return false;
    }
    if (desc->wrap_width == 0 || count == 0) {
        return add_line(setter, 0, count);
    }
    for (uint32_t from = 0, next = 0; from < count; from = next) {
        next = wrap_point(paragraph, from, desc->wrap_width);
        if (!add_line(setter, from, without_trailing_spaces(paragraph, from, next))) {
            return false;
        }
    }
    return true;
}

// As in Phaser, the box is as wide as the longest line, and a stroke adds to each line's size.
// The measures are whole pixels, which keeps unhinted letters crisp along their baseline.
static void arrange_lines(TextBlock *block, const TextDesc *desc) {
    static const double SHARE_BEFORE[] = {
        [ALIGN_LEFT] = 0, [ALIGN_CENTER] = 0.5, [ALIGN_RIGHT] = 1};
    const Font *font = font_stack_at(&desc->fonts, 0);
    double ascent = ceil(font->ascent * desc->font_size);
    double height = ascent + ceil(font->descent * desc->font_size) + desc->stroke_thickness;
    double widest = 0, top = 0, inset = desc->stroke_thickness / 2;
    ARRAY_EACH(line, &block->lines) {
        widest = maths_max(widest, line->width);
    }
    ARRAY_EACH(line, &block->lines) {
        line->start.x = inset + (widest - line->width) * SHARE_BEFORE[desc->align];
        line->start.y = top + inset + ascent;
        top += height + desc->line_spacing;
    }
    block->size =
        (Size){ceil(widest + desc->stroke_thickness), maths_max(ceil(top - desc->line_spacing), 0)};
}

static bool set_text(TextBlock *block, const TextDesc *desc) {
    Setter setter = {.desc = desc, .block = block, .shaper.desc = desc};
    bool ok = true;
    for (size_t at = 0; ok && at <= desc->size;) {
        ok = paragraph_read(&setter.paragraph, desc->text, desc->size, &at, &desc->fonts) &&
             add_paragraph(&setter);
    }
    paragraph_free(&setter.paragraph);
    shaper_free(&setter.shaper);
    arrange_lines(block, desc);
    return ok;
}

static uint64_t key_of(const TextDesc *desc) {
    const double numbers[] = {desc->font_size,    desc->wrap_width,       desc->max_width,
                              desc->line_spacing, desc->stroke_thickness, desc->align};
    uint64_t key = hash_mix(desc->hash, hash_bytes(numbers, sizeof numbers));
    for (uint32_t i = 0; i < font_stack_count(&desc->fonts); i++) {
        key = hash_mix(key, font_stack_at(&desc->fonts, i)->key);
    }
    return key;
}

static void block_destroy(Cached *cached) {
    TextBlock *block = (TextBlock *)cached;
    ARRAY_FREE(&block->lines);
    ARRAY_FREE(&block->glyphs);
    mem_free(block);
}

TextBlock *text_block_get(TextCache *cache, const TextDesc *desc) {
    uint64_t key = key_of(desc);
    TextBlock *block = (TextBlock *)text_cache_find(cache, key);
    if (block) {
        return block;
    }
    block = MEM_NEW(TextBlock);
    if (!block) {
        return NULL;
    }
    block->cached = (Cached){.entry.key = {{key}}, .references = 1, .destroy = block_destroy};
    if (!set_text(block, desc)) {
        cached_release(&block->cached);
        return NULL;
    }
    block->cached.entry.bytes = sizeof *block + block->lines.capacity * sizeof(TextLine) +
                                block->glyphs.capacity * sizeof(PlacedGlyph);
    text_cache_add(cache, &block->cached);
    return block;
}
