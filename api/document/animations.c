// Reads `animations`, and makes animations of atlases' tags.
#include "api/document/reader.h"

#include "core/objects/texture.h"

typedef ARRAY(uint32_t) Frames;

static bool add_index(Reader *reader, uint32_t index, Frames *out) {
    return ARRAY_PUSH(out, index) || errors_no_memory(reader->reading.errors);
}

static bool add_frame(Reader *reader, const Asset *asset, const Value *frame, const Path *path,
                      Frames *out) {
    double number;
    uint32_t index;
    Error err;
    if (frame->type != VALUE_STRING &&
        !reading_whole(&reader->reading, frame, path, 0, INT32_MAX, &number)) {
        return false;
    }
    return sheet_pick_frame(asset->sheet, asset->name, frame, &index, &err)
               ? add_index(reader, index, out)
               : errors_push_at(reader->reading.errors, path, &err);
}

static bool read_affix(Reader *reader, const Value *range, const Path *path, const char *key,
                       const char **out) {
    const Value *text = value_get(range, key);
    *out = value_is(text, VALUE_STRING) ? text->string : "";
    return !text || text->type == VALUE_STRING ||
           reading_expected(&reader->reading, PATH_KEY(path, key), "a string", text);
}

static bool read_range(Reader *reader, const Asset *asset, const Value *range, const Path *path,
                       Frames *out) {
    static const char *const KEYS[] = {"start", "end", "prefix", "suffix", "zeroPad", NULL};
    bool is_named =
        value_get(range, "prefix") || value_get(range, "suffix") || value_get(range, "zeroPad");
    double start = 0, end = asset->sheet->frame_count - 1, digits = 0;
    const char *prefix, *suffix;
    bool ok = reading_keys(&reader->reading, range, path, KEYS);
    ok &= member_whole(reader, range, path, "start", 0, INT32_MAX, &start);
    ok &= member_whole(reader, range, path, "end", 0, INT32_MAX, &end);
    ok &= member_whole(reader, range, path, "zeroPad", 0, 64, &digits);
    ok &= read_affix(reader, range, path, "prefix", &prefix);
    ok &= read_affix(reader, range, path, "suffix", &suffix);
    ok &= !is_named || member_required(reader, range, path, "end");
    Buffer name = {0};
    for (int64_t i = 0, count = (int64_t)fabs(end - start) + 1; ok && i < count; i++) {
        Value frame = value_number(end < start ? start - (double)i : start + (double)i);
        if (is_named) {
            buffer_clear(&name);
            buffer_printf(&name, "%s%0*.0f%s", prefix, (int)digits, frame.number, suffix);
            frame = value_string(buffer_string(&name));
        }
        ok = name.failed ? errors_no_memory(reader->reading.errors)
                         : add_frame(reader, asset, &frame,
                                     is_named ? path : PATH_KEY(path, i ? "end" : "start"), out);
    }
    buffer_free(&name);
    return ok;
}

static bool add_frames_of_tag(Reader *reader, const Tag *tag, Frames *out) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < tag->frame_count; i++) {
        ok = add_index(reader, tag->frames[tag->reverse ? tag->frame_count - 1 - i : i], out);
    }
    return ok;
}

static bool read_frames(Reader *reader, const Asset *asset, const Value *frames, const Path *path,
                        Frames *out) {
    bool ok = true;
    if (!frames) {
        for (uint32_t i = 0; ok && i < asset->sheet->frame_count; i++) {
            ok = add_index(reader, i, out);
        }
        return ok;
    }
    if (frames->type == VALUE_MAP) {
        return read_range(reader, asset, frames, path, out);
    }
    const Tag *tag =
        frames->type == VALUE_STRING ? sheet_find_tag(asset->sheet, frames->string) : NULL;
    if (tag) {
        return tag->fault ? errors_add(reader->reading.errors, ERROR_FILE, path, "tag %s: %s",
                                       value_show(frames).text, tag->fault)
                          : add_frames_of_tag(reader, tag, out);
    }
    if (frames->type != VALUE_LIST || frames->count == 0) {
        return reading_expected(
            &reader->reading, path,
            "a list of frames, {\"start\", \"end\"}, or one of the atlas's tags", frames);
    }
    for (uint32_t i = 0; i < frames->count && reader_may_go_on(reader); i++) {
        ok &= add_frame(reader, asset, &frames->items[i], PATH_INDEX(path, i), out);
    }
    return ok && out->count == frames->count;
}

// Gives each frame a length of 1, or with a `timed` sheet its duration in ms.
static bool lay_out(Reader *reader, const Frames *frames, bool yoyo, const Sheet *timed,
                    Animation *out) {
    uint32_t last = frames->count - 1;
    out->lead_in = yoyo && last > 0;
    out->step_count = out->lead_in ? 2 * last + 1 : frames->count;
    AnimationStep *steps = reader_alloc(reader, out->step_count, sizeof *steps);
    double end = 0;
    for (uint32_t i = 0; steps && i < out->step_count; i++) {
        uint32_t frame = frames->items[i <= last ? i : 2 * last - i];
        double duration = timed ? sheet_frame(timed, frame).duration : 1;
        end += duration > 0 ? duration : 100; // Aseprite's default.
        steps[i] = (AnimationStep){frame, end};
    }
    out->steps = steps;
    return steps;
}

static void read_animation(Reader *reader, const Value *map, const Path *path, Animation *out) {
    static const char *const KEYS[] = {"texture", "frames", "frameRate",   "repeat",
                                       "yoyo",    "delay",  "repeatDelay", NULL};
    const Document *document = reader->reading.document;
    bool yoyo = false;
    reading_keys(&reader->reading, map, path, KEYS);
    out->rate = 24;
    member_number(reader, map, path, "frameRate", 1e-6, 1e6, &out->rate);
    member_whole(reader, map, path, "repeat", -1, TIME_MAX, &out->repeat);
    member_number(reader, map, path, "delay", 0, TIME_MAX, &out->delay);
    member_number(reader, map, path, "repeatDelay", 0, TIME_MAX, &out->repeat_delay);
    member_flag(reader, map, path, "yoyo", &yoyo);
    const Value *texture =
        map->type == VALUE_MAP ? member_required(reader, map, path, "texture") : NULL;
    if (!texture || !member_atom(reader, map, path, "texture", &KIND_TEXTURE, &out->texture)) {
        return;
    }
    const Asset *asset = document_named(document, out->texture)->asset;
    Frames frames = {0};
    if (!asset) {
        reading_expected(&reader->reading, PATH_KEY(path, "texture"), "a sprite sheet or an atlas",
                         texture);
    } else if (read_frames(reader, asset, value_get(map, "frames"), PATH_KEY(path, "frames"),
                           &frames)) {
        lay_out(reader, &frames, yoyo, NULL, out);
    }
    ARRAY_FREE(&frames);
}

// Puts a new animation in front of any that has the name.
static Animation *declare(Reader *reader, const char *name) {
    Animation *animation = reader_alloc(reader, 1, sizeof *animation);
    Named *named = reader_declare(reader, reader_atom(reader, name));
    if (!animation || !named) {
        return NULL;
    }
    animation->namesake = named->animation;
    named->animation = animation;
    return animation;
}

static void add_tag(Reader *reader, const Asset *asset, const Tag *tag) {
    Animation *animation = tag->fault ? NULL : declare(reader, tag->name);
    Frames frames = {0};
    if (animation && add_frames_of_tag(reader, tag, &frames)) {
        animation->texture = reader_atom(reader, asset->name);
        animation->sprite = tag->sprite;
        animation->rate = tag->rate ? tag->rate : 1000;
        // In Aseprite each way of a ping-pong is one play.
        bool turns = tag->pingpong && frames.count > 1;
        animation->repeat = (turns ? ceil(tag->plays / 2.0) : tag->plays) - 1.0;
        animation->unplayed = turns && tag->plays % 2 ? frames.count - 1 : 0;
        lay_out(reader, &frames, tag->pingpong, tag->rate ? NULL : asset->sheet, animation);
    }
    ARRAY_FREE(&frames);
}

void animations_read(Reader *reader, Document *document, const Value *animations,
                     const Path *path) {
    // Backwards, so that of several tags of one name the first ends up in front.
    for (uint32_t i = document->assets->list.count; i--;) {
        const Asset *asset = &document->assets->list.items[i];
        for (uint32_t k = asset->sheet ? asset->sheet->tag_count : 0;
             k-- && reader_may_go_on(reader);) {
            add_tag(reader, asset, &asset->sheet->tags[k]);
        }
    }
    if (animations) {
        reading_map(&reader->reading, animations, path);
    }
    READER_EACH_ENTRY(member, reader, animations) {
        Animation *animation = declare(reader, member->key);
        if (animation) {
            animation->namesake = NULL; // What the document itself says replaces any tag.
            read_animation(reader, &member->value, PATH_KEY(path, member->key), animation);
            // A wrong animation is still played, when the objects that use it are checked.
            static const AnimationStep STILL = {.end = 1};
            if (!animation->steps) {
                *animation = (Animation){
                    .texture = animation->texture, .steps = &STILL, .step_count = 1, .rate = 1};
            }
        }
    }
}
