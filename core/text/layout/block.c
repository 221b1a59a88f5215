#include "core/text/layout/block.h"

#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/text/fonts/face.h"
#include "core/text/layout/shape.h"

#include <math.h>
#include <string.h>

// Letters change their width at a cut, so the first guess at what fits may be a little long.
enum { CUT_TRIES = 8 };

typedef struct Setter {
    TextDesc *desc; // With the font size that is being tried.
    TextBlock *block;
    Paragraph paragraph;
    Shaper shaper;
    bool is_measured; // The paragraph's characters have their advances.
    size_t next;      // Where the following paragraph begins.
    size_t ink_end;   // Only blanks and line ends come after this.
    bool is_trial;    // Stop at the first cut, and leave it unmade.
    bool is_cut, is_done;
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

static bool measure(Setter *setter) {
    bool ok = setter->is_measured || shaper_measure(&setter->shaper, &setter->paragraph);
    setter->is_measured = true;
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

// Whether more than blanks would be lost if the text ended before character `index`.
static bool has_more(const Setter *setter, uint32_t index) {
    const Paragraph *paragraph = &setter->paragraph;
    return setter->next < setter->ink_end ||
           without_trailing_spaces(paragraph, index, paragraph->codes.count) > index;
}

// Makes room for an ellipsis at `index`, which may be just past the paragraph's end.
static bool reach(Paragraph *paragraph, uint32_t index) {
    return index < paragraph->codes.count || (ARRAY_PUSH(&paragraph->codes, ' ') &&
                                              ARRAY_PUSH(&paragraph->characters, (Character){0}));
}

// The width that `max_width` leaves for a line's letters.
static double room_for_line(const TextDesc *desc) {
    return desc->max_width > 0
               ? floor(desc->max_width) - desc->stroke_thickness - 2 * desc->padding.x
               : INFINITY;
}

// A stroke or padding makes lines wrap earlier, where `max_width` would else cut their ends off.
static double wrap_width_of(const TextDesc *desc) {
    return desc->wrap_width <= desc->max_width ? maths_min(desc->wrap_width, room_for_line(desc))
                                               : desc->wrap_width;
}

static bool add_line(Setter *setter, uint32_t from, uint32_t to) {
    const TextDesc *desc = setter->desc;
    Paragraph *paragraph = &setter->paragraph;
    TextBlock *block = setter->block;
    TextLine line = {.first = block->glyphs.count, .is_right_to_left = paragraph->level & 1};
    uint32_t missing_before = block->missing.count;
    uint32_t trimmed = without_trailing_spaces(paragraph, from, to);
    double room = room_for_line(desc);
    setter->is_done = desc->max_lines > 0 && block->lines.count + 1 >= desc->max_lines;
    bool is_clamped = setter->is_done && has_more(setter, to);
    if (!is_clamped &&
        (!place(setter, from, to, &line) ||
         (line.width > room && trimmed < to && !place(setter, from, trimmed, &line)))) {
        return false;
    }
    if (is_clamped || (line.width > room && trimmed > from)) {
        setter->is_cut = true;
        if (setter->is_trial) {
            setter->is_done = true;
            return true;
        }
        block->missing.count = missing_before; // What is cut off needs no warning.
        room = is_clamped && desc->wrap_width > 0 ? maths_min(room, desc->wrap_width) : room;
        // A clamped line may keep all its characters, so the ellipsis starts after them.
        if (!measure(setter) || (is_clamped && !reach(paragraph, trimmed)) ||
            !place_cut(setter, from, trimmed + is_clamped, room, &line)) {
            return false;
        }
    }
    return ARRAY_PUSH(&block->lines, line);
}

static bool add_paragraph(Setter *setter) {
    const TextDesc *desc = setter->desc;
    Paragraph *paragraph = &setter->paragraph;
    uint32_t count = paragraph->codes.count;
    setter->is_measured = false;
    if (desc->wrap_width == 0 || count == 0) {
        return add_line(setter, 0, count);
    }
    if (!measure(setter)) {
        return false;
    }
    for (uint32_t from = 0, next = 0; from < count && !setter->is_done; from = next) {
        next = wrap_point(paragraph, from, wrap_width_of(desc));
        if (!add_line(setter, from, without_trailing_spaces(paragraph, from, next))) {
            return false;
        }
    }
    return true;
}

// As in Phaser, the box is as wide as the longest line, and a stroke adds to each line's size.
// The measures are whole pixels, which keeps unhinted letters crisp along their baseline.
static void arrange_lines(TextBlock *block, const TextDesc *desc) {
    // The share of a line's spare width that is on its left, by the paragraph's direction.
    static const double SHARE_BEFORE[][2] = {[ALIGN_LEFT] = {0, 0},
                                             [ALIGN_CENTER] = {0.5, 0.5},
                                             [ALIGN_RIGHT] = {1, 1},
                                             [ALIGN_START] = {0, 1},
                                             [ALIGN_END] = {1, 0}};
    const Font *font = font_stack_at(&desc->fonts, 0);
    double ascent = ceil(font->ascent * desc->font_size);
    double height = ascent + ceil(font->descent * desc->font_size);
    if (font->bitmap) {
        ascent = font->bitmap->base * desc->font_size / font->units;
        height = font->bitmap->line_height * desc->font_size / font->units;
    }
    height += desc->stroke_thickness;
    double widest = 0, top = 0, inset = desc->stroke_thickness / 2;
    ARRAY_EACH(line, &block->lines) {
        widest = maths_max(widest, line->width);
    }
    ARRAY_EACH(line, &block->lines) {
        line->start.x = desc->padding.x + inset +
                        (widest - line->width) * SHARE_BEFORE[desc->align][line->is_right_to_left];
        line->start.y = desc->padding.y + top + inset + ascent;
        top += height + desc->line_spacing;
    }
    block->size = (Size){ceil(widest + desc->stroke_thickness) + 2 * desc->padding.x,
                         maths_max(ceil(top - desc->line_spacing), 0) + 2 * desc->padding.y};
    block->font_size = desc->font_size;
}

// Fills the block afresh.
static bool set_lines(Setter *setter, double font_size, bool is_trial) {
    TextDesc *desc = setter->desc;
    TextBlock *block = setter->block;
    desc->font_size = font_size;
    block->lines.count = block->glyphs.count = block->missing.count = 0;
    setter->is_trial = is_trial;
    setter->is_cut = setter->is_done = false;
    for (setter->next = 0; setter->next <= desc->size && !setter->is_done;) {
        if (!paragraph_read(&setter->paragraph, desc->text, desc->size, &setter->next,
                            &desc->fonts) ||
            !add_paragraph(setter)) {
            return false;
        }
    }
    return true;
}

// Sets the text at its own size if that cuts nothing; else at the largest whole size that cuts
// nothing, found by halving; else at the least that is allowed.
static bool set_fitted(Setter *setter) {
    double size = setter->desc->font_size, least = setter->desc->min_font_size;
    bool may_shrink = least > 0 && least < size;
    if (!set_lines(setter, size, may_shrink)) {
        return false;
    }
    if (!may_shrink || !setter->is_cut) {
        return true;
    }
    double low = floor(least), high = ceil(size);
    while (high - low > 1) {
        double middle = floor((low + high) / 2);
        if (!set_lines(setter, middle, true)) {
            return false;
        }
        *(setter->is_cut ? &high : &low) = middle;
    }
    return !setter->is_cut || set_lines(setter, maths_max(low, least), false);
}

static bool set_text(TextBlock *block, TextDesc desc) {
    Setter setter = {.desc = &desc, .block = block, .shaper.desc = &desc, .ink_end = desc.size};
    while (setter.ink_end > 0 && strchr(" \t\r\n", desc.text[setter.ink_end - 1])) {
        setter.ink_end--;
    }
    bool ok = set_fitted(&setter);
    paragraph_free(&setter.paragraph);
    shaper_free(&setter.shaper);
    arrange_lines(block, &desc);
    return ok;
}

static uint64_t key_of(const TextDesc *desc) {
    const double numbers[] = {desc->font_size,
                              desc->wrap_width,
                              desc->max_width,
                              desc->line_spacing,
                              desc->stroke_thickness,
                              desc->align,
                              desc->min_font_size,
                              desc->max_lines,
                              desc->letter_spacing,
                              desc->padding.x,
                              desc->padding.y,
                              desc->fonts.style.weight,
                              desc->fonts.style.is_italic,
                              desc->fonts.family_count};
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
    if (!set_text(block, *desc)) {
        cached_release(&block->cached);
        return NULL;
    }
    block->cached.entry.bytes = sizeof *block + block->lines.capacity * sizeof(TextLine) +
                                block->glyphs.capacity * sizeof(PlacedGlyph);
    text_cache_add(cache, &block->cached);
    return block;
}
