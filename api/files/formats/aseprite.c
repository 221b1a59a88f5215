// A tag's `from` and `to` count the frames of its sprite. The sheet may lack some of those (Ignore
// Empty, or one tag exported alone), hold them twice (Split Tags, Split Layers), or hold several
// sprites. Only the frames' names tell, in a format that the user is free to choose:
//
//     "7"    "hero 7.aseprite"    "hero (hat) 7.aseprite"    "hero #walk 0.aseprite"    "walk_01"
//
// So the frames are cut into runs, whose names differ only in a number that rises. The runs are
// joined into strips, one for each sprite or layer, in which each frame has its sprite's number.
// Each tag then finds its strip, and takes the frames whose numbers lie in its range.
#include "api/files/formats/aseprite.h"

#include "core/base/hash.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"

enum { NAME_BYTES_MAX = 256, NUMBER_DIGITS_MAX = 9, FIELDS_TRIED = 3 };

typedef struct Cel {
    uint32_t strip;
    int64_t number; // In its name; later, in its sprite.
    uint32_t frame; // In the sheet.
} Cel;

typedef struct Strip {
    uint32_t first, end; // Its cels.
    FrameSpan frames;
    bool is_layer; // Another layer of the sprite in the strip before.
} Strip;

typedef struct Range {
    int64_t from, to;
    uint32_t namesake; // The next tag of this name, counted from 1; or 0.
    uint32_t strip;
    bool is_named; // By frames of `strip`.
} Range;

typedef struct Matcher {
    Loader *loader;
    const Node *list;
    const Sheet *sheet;
    ARRAY(Range) ranges; // One for each tag; empty if the tag is wrong.
    int64_t last_tagged;
    Atoms tag_names;
    ARRAY(uint32_t) next_named; // By atom, less 1: the tag that frames of that name mean next.
    ARRAY(Cel) cels;
    ARRAY(Strip) strips;
} Matcher;

// A frame's name, taken apart.
typedef struct Name {
    char stem[NAME_BYTES_MAX]; // All but the number. Of a very long name, the end.
    int64_t number;            // -1 for none.
} Name;

static bool may_go_on(const Matcher *matcher) {
    return node_ok(matcher->list) && loader_check(matcher->loader, 0, matcher->list->err);
}

// The number is group of digits `field`, counted from 0 at the name's end.
static Name split_name(const char *text, int field) {
    Name name = {.number = -1};
    size_t length = strlen(text), kept = length < NAME_BYTES_MAX ? length : NAME_BYTES_MAX - 1;
    memcpy(name.stem, text + length - kept, kept);
    for (char *at = name.stem + kept; at-- > name.stem;) {
        bool begins = isdigit((uint8_t)*at) && (at == name.stem || !isdigit((uint8_t)at[-1]));
        size_t digits = begins ? strspn(at, DIGITS) : 0;
        if (begins && field-- == 0 && digits <= NUMBER_DIGITS_MAX) {
            name.number = strtol(at, NULL, 10);
            memmove(at, at + digits, strlen(at + digits) + 1);
            break;
        }
    }
    return name;
}

// Numbers the cels of the run that begins at `first`, and returns its end. Frames without a number
// count from 0.
static uint32_t read_run(Matcher *matcher, uint32_t first, int field, Name *head) {
    const Sheet *sheet = matcher->sheet;
    Cel *cels = matcher->cels.items;
    *head = split_name(sheet->frames[cels[first].frame].name, field);
    uint32_t end = first;
    for (; end < sheet->frame_count; end++) {
        Name name = split_name(sheet->frames[cels[end].frame].name, field);
        int64_t number = name.number < 0 ? end - first : name.number;
        if (strcmp(name.stem, head->stem) != 0 || (end > first && number <= cels[end - 1].number)) {
            break;
        }
        cels[end].number = number;
    }
    return end;
}

// A title or a layer's name may hold digits too. The frame's number is what makes the longest runs.
static int find_number_field(Matcher *matcher) {
    int best = 0;
    uint32_t fewest = UINT32_MAX;
    for (int field = 0; field < FIELDS_TRIED && fewest > 1; field++) {
        uint32_t runs = 0;
        for (uint32_t at = 0; at < matcher->cels.count; runs++) {
            at = read_run(matcher, at, field, &(Name){0});
        }
        best = runs < fewest ? field : best;
        fewest = runs < fewest ? runs : fewest;
    }
    return best;
}

static int compare_cels(const void *left, const void *right) {
    const Cel *a = left, *b = right;
    return a->strip != b->strip     ? COMPARE(a->strip, b->strip)
           : a->number != b->number ? COMPARE(a->number, b->number)
                                    : COMPARE(a->frame, b->frame);
}

static void put_in_file_order(Matcher *matcher) {
    matcher->cels.count = matcher->sheet->frame_count;
    for (uint32_t i = 0; i < matcher->cels.count; i++) {
        matcher->cels.items[i] = (Cel){.number = i, .frame = i};
    }
}

// A tool that rewrites JSON may sort its keys, and put "10" before "2". So frames of one stem are
// gathered in the order of their numbers, unless names repeat and only the file's order can tell.
static bool put_in_name_order(Matcher *matcher, int field) {
    Atoms stems = {0};
    bool has_memory = true;
    ARRAY_EACH(cel, &matcher->cels) {
        Name name = split_name(matcher->sheet->frames[cel->frame].name, field);
        cel->strip = atoms_add(&stems, name.stem, strlen(name.stem) + 1);
        cel->number = name.number;
        has_memory &= cel->strip != 0;
    }
    atoms_free(&stems);
    ARRAY_SORT(&matcher->cels, compare_cels);
    for (uint32_t i = 1; i < matcher->cels.count; i++) {
        const Cel *cel = &matcher->cels.items[i];
        if (cel->strip == cel[-1].strip && cel->number == cel[-1].number) {
            put_in_file_order(matcher);
            break;
        }
    }
    return has_memory;
}

// The longest name of a tag that stands in `stem` as whole words, or 0. `*start` gets its place.
static Atom find_tag_name(const Matcher *matcher, const char *stem, size_t *start) {
    size_t length = strlen(stem), longest = 0;
    Atom found = 0;
    for (size_t from = 0; from < length; from++) {
        bool begins = !from || !isalnum((uint8_t)stem[from - 1]);
        for (size_t to = length; begins && to > from + longest; to--) {
            Atom atom =
                isalnum((uint8_t)stem[to])
                    ? 0
                    : atoms_find_hash(&matcher->tag_names, hash_bytes(stem + from, to - from));
            if (atom) {
                found = atom, longest = to - from, *start = from;
            }
        }
    }
    return found;
}

// Frames that are named after a tag may count from its start. Gives them their sprite's numbers,
// unless they cannot be that tag's: a sprite's title may be a tag's name too.
static bool renumber_as_tag(Cel *cels, uint32_t count, const Range *range) {
    int64_t length = range->to - range->from + 1, last = cels[count - 1].number;
    bool is_whole = count == length;
    bool is_within = cels->number >= range->from && last <= range->to;
    if (!is_whole && !is_within && last >= length) {
        return false;
    }
    for (uint32_t i = 0; !is_within && i < count; i++) {
        cels[i].number = range->from + (is_whole ? i : cels[i].number);
    }
    return true;
}

// The tag that a run is named after, or NULL. Takes that name out of the run's `title`.
static Range *claim_run(Matcher *matcher, Cel *cels, uint32_t count, char *title) {
    size_t start = 0;
    Atom name = find_tag_name(matcher, title, &start);
    uint32_t *next = name ? &matcher->next_named.items[name - 1] : NULL;
    Range *range = next ? &matcher->ranges.items[*next] : NULL;
    if (!range || !renumber_as_tag(cels, count, range)) {
        return NULL;
    }
    *next = range->namesake ? range->namesake - 1 : *next;
    const char *rest = title + start + strlen(atoms_string(&matcher->tag_names, name));
    memmove(title + start, rest, strlen(rest) + 1);
    return range;
}

// Aseprite's {frame} counts from 0, as its own format has it, but {frame1} from 1, and so on.
static void renumber_from_zero(const Matcher *matcher, Cel *cels, uint32_t count,
                               const char *stem) {
    int64_t first = cels->number, last = cels[count - 1].number;
    // Phaser takes bare numbers as they are, so those are moved only if they then fit exactly.
    bool fits = *stem ? last > matcher->last_tagged : last == matcher->last_tagged + 1;
    bool is_from_one = first == 1 && fits, is_unrelated = first > matcher->last_tagged;
    if (strstr(stem, ".ase") || !(is_from_one || is_unrelated)) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        cels[i].number = is_from_one ? cels[i].number - 1 : i;
    }
}

static bool are_layers(const char *title, const char *other) {
    const char *layer = strstr(title, " (");
    return layer && strncmp(title, other, (size_t)(layer - title) + 2) == 0;
}

static bool cut_strips(Matcher *matcher) {
    put_in_file_order(matcher);
    int field = find_number_field(matcher);
    if (!put_in_name_order(matcher, field)) {
        return false;
    }
    Name before = {0}, name;
    bool was_named = false;
    for (uint32_t first = 0, end; first < matcher->cels.count && may_go_on(matcher); first = end) {
        end = read_run(matcher, first, field, &name);
        Cel *cels = &matcher->cels.items[first];
        Range *range = claim_run(matcher, cels, end - first, name.stem);
        bool goes_on = first && (range || was_named) && strcmp(name.stem, before.stem) == 0;
        if (!goes_on && !ARRAY_PUSH(&matcher->strips,
                                    (Strip){.frames.first = UINT32_MAX,
                                            .is_layer = are_layers(name.stem, before.stem)})) {
            return false;
        }
        uint32_t strip = matcher->strips.count - 1;
        FrameSpan *span = &matcher->strips.items[strip].frames;
        for (uint32_t i = 0; i < end - first; i++) {
            cels[i].strip = strip;
            span->first = cels[i].frame < span->first ? cels[i].frame : span->first;
            span->end = cels[i].frame < span->end ? span->end : cels[i].frame + 1;
        }
        if (!range) {
            renumber_from_zero(matcher, cels, end - first, name.stem);
        }
        if (range && !range->is_named) {
            range->is_named = true;
            range->strip = strip;
        }
        before = name;
        was_named = range != NULL;
    }
    return true;
}

// Orders the cels, and keeps one of each frame that overlapping tags have had exported twice.
static void sort_strips(Matcher *matcher) {
    ARRAY_SORT(&matcher->cels, compare_cels);
    uint32_t kept = 0;
    ARRAY_EACH(cel, &matcher->cels) {
        Strip *strip = &matcher->strips.items[cel->strip];
        strip->first = strip->end ? strip->first : kept;
        if (!strip->end || matcher->cels.items[kept - 1].number != cel->number) {
            matcher->cels.items[kept++] = *cel;
        }
        strip->end = kept;
    }
    matcher->cels.count = kept;
}

static int64_t last_number(const Matcher *matcher, uint32_t strip) {
    return matcher->cels.items[matcher->strips.items[strip].end - 1].number;
}

// Tags are listed sprite by sprite, and each sprite's by `from`, the longer first. So tags that
// begin together may be nested, or be two sprites'. Returns the end of the tags of one sprite.
static uint32_t end_of_group(const Matcher *matcher, uint32_t first, bool may_nest,
                             int64_t *last_tagged) {
    const Range *before = NULL;
    uint32_t end = first;
    for (*last_tagged = -1; end < matcher->ranges.count; end++) {
        const Range *range = &matcher->ranges.items[end];
        if (range->to < range->from) {
            continue;
        }
        if (before && (range->from < before->from ||
                       (range->from == before->from && !(may_nest && range->to < before->to)))) {
            break;
        }
        *last_tagged = range->to > *last_tagged ? range->to : *last_tagged;
        before = range;
    }
    return end;
}

static uint32_t count_groups(const Matcher *matcher, bool may_nest) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < matcher->ranges.count; count++) {
        at = end_of_group(matcher, at, may_nest, &(int64_t){0});
    }
    return count;
}

static uint32_t next_sprite(const Matcher *matcher, uint32_t strip) {
    do {
        strip++;
    } while (strip < matcher->strips.count && matcher->strips.items[strip].is_layer);
    return strip;
}

// Gives each group of tags the next sprite. While there are `spare` sprites, which have no tags,
// those that are too short for the group are passed over.
static void deal_groups(Matcher *matcher, bool may_nest, uint32_t spare) {
    uint32_t strip = 0;
    for (uint32_t at = 0; at < matcher->ranges.count; strip = next_sprite(matcher, strip)) {
        int64_t last_tagged = 0;
        uint32_t end = end_of_group(matcher, at, may_nest, &last_tagged);
        for (; spare && last_number(matcher, strip) < last_tagged; spare--) {
            strip = next_sprite(matcher, strip);
        }
        for (; at < end; at++) {
            Range *range = &matcher->ranges.items[at];
            range->strip = range->is_named ? range->strip : strip;
        }
    }
}

// Where the names say nothing that fits the tags, those count the sheet's frames.
static void number_in_file_order(Matcher *matcher) {
    put_in_file_order(matcher);
    matcher->strips.items[0] =
        (Strip){.end = matcher->cels.count, .frames.end = matcher->cels.count};
    matcher->strips.count = 1;
    ARRAY_EACH(range, &matcher->ranges) {
        range->strip = 0;
    }
}

static void find_strips(Matcher *matcher) {
    uint32_t sprites = 0, named = 0;
    int64_t longest = 0;
    for (uint32_t i = 0; i < matcher->strips.count; i++) {
        sprites += !matcher->strips.items[i].is_layer;
        longest = last_number(matcher, i) > longest ? last_number(matcher, i) : longest;
    }
    ARRAY_EACH(range, &matcher->ranges) {
        named += range->is_named;
    }
    if (sprites == 1 || named == matcher->ranges.count) {
        return;
    }
    bool may_nest = count_groups(matcher, false) > sprites;
    uint32_t groups = count_groups(matcher, may_nest);
    int64_t last_frame = matcher->sheet->frame_count - 1;
    bool spans_sprites = matcher->last_tagged == last_frame ||
                         (matcher->last_tagged > longest && matcher->last_tagged < last_frame);
    if (groups > sprites || (groups < sprites && spans_sprites)) {
        number_in_file_order(matcher);
    } else {
        deal_groups(matcher, may_nest, sprites - groups);
    }
}

// A tag that is exported alone may have its frames counted from 0, and not named after it. The
// tags then reach past the sheet, and just one is as long as the sheet.
static void find_lone_tag(Matcher *matcher) {
    uint32_t count = matcher->cels.count, candidates = 0;
    int64_t from = 0;
    ARRAY_EACH(range, &matcher->ranges) {
        if (range->is_named) {
            return;
        }
        if (range->to - range->from + 1 == count) {
            candidates++;
            from = range->from;
        }
    }
    if (candidates == 1 && matcher->strips.count == 1 && last_number(matcher, 0) == count - 1 &&
        matcher->last_tagged >= count) {
        ARRAY_EACH(cel, &matcher->cels) {
            cel->number += from;
        }
    }
}

// The first cel of the strip whose number is at least `number`, or the strip's end.
static uint32_t seek_cel(const Matcher *matcher, uint32_t strip, int64_t number) {
    uint32_t at = matcher->strips.items[strip].first;
    LOWER_BOUND(at, matcher->strips.items[strip].end, i, matcher->cels.items[i].number < number)
    return at;
}

// A tag takes its frames from the first of its sprite's layers that has any.
static void give_frames(Matcher *matcher, Tag *tags) {
    uint32_t *frames =
        loader_alloc(matcher->loader, matcher->list, matcher->cels.count, sizeof *frames);
    for (uint32_t i = 0; frames && i < matcher->cels.count; i++) {
        frames[i] = matcher->cels.items[i].frame;
    }
    for (uint32_t i = 0; i < matcher->ranges.count && may_go_on(matcher); i++) {
        const Range *range = &matcher->ranges.items[i];
        Tag *tag = &tags[i];
        for (uint32_t strip = range->strip; !tag->fault && !tag->frame_count;) {
            uint32_t first = seek_cel(matcher, strip, range->from);
            tag->sprite = matcher->strips.items[strip].frames;
            tag->frames = frames + first;
            tag->frame_count = seek_cel(matcher, strip, range->to + 1) - first;
            if (!tag->frame_count &&
                (++strip == matcher->strips.count || !matcher->strips.items[strip].is_layer)) {
                tag->fault = "none of its frames is in the sheet: export them too";
            }
        }
    }
}

static Range read_tag(Loader *loader, const Node *list, uint32_t index, Tag *tag) {
    enum { REVERSE = 1, PINGPONG = 2 };
    static const char *const DIRECTIONS[] = {"forward", "reverse", "pingpong", "pingpong_reverse",
                                             NULL};
    Node node = node_at(list, index);
    Error fault = {0};
    node.err = &fault;
    node_expect(&node, VALUE_MAP);
    tag->name = loader_string(loader, list, node_string(&node, "name", ""));
    unsigned direction = node_choice(&node, "direction", DIRECTIONS);
    Range range = {.from = node_whole(&node, "from", NODE_REQUIRED, 0, INT32_MAX)};
    range.to = node_whole(&node, "to", NODE_REQUIRED, (double)range.from, INT32_MAX);
    tag->plays = (uint32_t)node_whole(&node, "repeat", 0, 0, UINT32_MAX);
    tag->reverse = direction & REVERSE;
    tag->pingpong = direction & PINGPONG;
    tag->fault = fault.code ? loader_string(loader, list, fault.message) : NULL;
    return fault.code ? (Range){.to = -1} : range;
}

// Backwards, so that each name is left with the first of its tags.
static bool read_ranges(Matcher *matcher, Tag *tags) {
    uint32_t count = node_count(matcher->list);
    if (!ARRAY_EXTEND(&matcher->ranges, count)) {
        return false;
    }
    for (uint32_t i = count; i-- && node_ok(matcher->list);) {
        Range *range = &matcher->ranges.items[i];
        *range = read_tag(matcher->loader, matcher->list, i, &tags[i]);
        matcher->last_tagged = range->to > matcher->last_tagged ? range->to : matcher->last_tagged;
        if (!tags[i].name || !*tags[i].name) {
            continue;
        }
        Atom name = atoms_add_string(&matcher->tag_names, tags[i].name);
        if (name && name <= matcher->next_named.count) {
            range->namesake = matcher->next_named.items[name - 1] + 1;
            matcher->next_named.items[name - 1] = i;
        } else if (!name || !ARRAY_PUSH(&matcher->next_named, i)) {
            return false;
        }
    }
    return true;
}

void aseprite_read_tags(Loader *loader, const Node *list, const Sheet *sheet, Tag *tags) {
    Matcher matcher = {.loader = loader, .list = list, .sheet = sheet};
    if (!node_count(list)) {
        return;
    }
    if (!read_ranges(&matcher, tags) || !ARRAY_EXTEND(&matcher.cels, sheet->frame_count) ||
        !cut_strips(&matcher)) {
        node_no_memory(list);
    } else if (node_ok(list)) {
        sort_strips(&matcher);
        find_strips(&matcher);
        find_lone_tag(&matcher);
        give_frames(&matcher, tags);
    }
    ARRAY_FREE(&matcher.ranges);
    ARRAY_FREE(&matcher.next_named);
    ARRAY_FREE(&matcher.cels);
    ARRAY_FREE(&matcher.strips);
    atoms_free(&matcher.tag_names);
}
