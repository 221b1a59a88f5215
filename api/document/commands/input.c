// Reads an `input` command, and the document's `presence`.
#include "api/document/reader.h"

#include "api/json/write.h"

enum { MESSAGE_BYTES = 1024, LINGER_MS = 10000 };

static bool read_keys(Reader *reader, const Value *keys, const Path *path, InputSpec *out) {
    bool ok = reading_map(&reader->reading, keys, path);
    if (keys->type != VALUE_MAP ||
        !(out->keys.items = reader_alloc(reader, keys->count, sizeof(KeyChange)))) {
        return false;
    }
    READER_EACH_ENTRY(member, reader, keys) {
        const Path *place = PATH_KEY(path, member->key);
        Value name = value_string(member->key);
        double key = 0, down = 0;
        ok &= KIND_NAME.read(NULL, &name, place, &reader->reading, &key);
        ok &= KIND_BOOL.read(NULL, &member->value, place, &reader->reading, &down);
        out->keys.items[out->keys.count++] = (KeyChange){(Atom)key, down != 0};
    }
    return ok;
}

static bool read_axes(Reader *reader, const Value *axes, const Path *path, InputSpec *out) {
    bool ok = reading_map(&reader->reading, axes, path);
    if (axes->type != VALUE_MAP ||
        !(out->axes.items = reader_alloc(reader, axes->count, sizeof(AxisChange)))) {
        return false;
    }
    READER_EACH_ENTRY(member, reader, axes) {
        const Path *place = PATH_KEY(path, member->key);
        Value name = value_string(member->key);
        double axis = 0, value = 0;
        ok &= KIND_NAME.read(NULL, &name, place, &reader->reading, &axis);
        ok &= reading_number(&reader->reading, &member->value, place, -1, 1, &value);
        out->axes.items[out->axes.count++] = (AxisChange){(Atom)axis, value};
    }
    return ok;
}

static bool read_pointer(Reader *reader, const Value *pointer, const Path *path, InputSpec *out) {
    static const char *const KEYS[] = {"x", "y", "worldX", "worldY", "down", NULL};
    out->has_pointer = true;
    bool ok = reading_keys(&reader->reading, pointer, path, KEYS);
    ok &= member_read(reader, pointer, path, "x", &KIND_NUMBER, &out->x);
    ok &= member_read(reader, pointer, path, "y", &KIND_NUMBER, &out->y);
    ok &= member_read(reader, pointer, path, "worldX", &KIND_NUMBER, &out->world_x);
    ok &= member_read(reader, pointer, path, "worldY", &KIND_NUMBER, &out->world_y);
    return member_read(reader, pointer, path, "down", &KIND_BOOL, &out->down) && ok;
}

static bool check_message(Reader *reader, const Value *message, const Path *path) {
    Buffer text = {0};
    json_write_value(&text, message);
    bool ok = text.failed ? errors_no_memory(reader->reading.errors)
                          : text.size <= MESSAGE_BYTES ||
                                errors_add(reader->reading.errors, ERROR_LIMIT, path,
                                           "a message of %zu bytes of JSON is over the limit of %d",
                                           text.size, MESSAGE_BYTES);
    buffer_free(&text);
    return ok;
}

bool input_read(Reader *reader, const Value *map, const Path *path, Command *out) {
    const Value *keys = value_get(map, "keys"), *axes = value_get(map, "axes"),
                *pointer = value_get(map, "pointer"), *message = value_get(map, "message");
    InputSpec *input = &out->input;
    *input = (InputSpec){.player = ATOM_DEFAULT};
    input->seq = input->x = input->y = input->world_x = input->world_y = input->down = NO_VALUE;
    bool ok = member_atom(reader, map, path, "player", &KIND_NAME, &input->player);
    ok &= member_read(reader, map, path, "seq", &KIND_NUMBER, &input->seq);
    ok &= member_flag(reader, map, path, "release", &input->release);
    ok &= !keys || read_keys(reader, keys, PATH_KEY(path, "keys"), input);
    ok &= !axes || read_axes(reader, axes, PATH_KEY(path, "axes"), input);
    ok &= !pointer || read_pointer(reader, pointer, PATH_KEY(path, "pointer"), input);
    ok &= !message || (check_message(reader, message, PATH_KEY(path, "message")) &&
                       member_atom(reader, map, path, "message", &KIND_DATA, &input->message));
    return ok;
}

void presence_read(Reader *reader, const Value *presence, const Path *path, Document *document) {
    static const char *const KEYS[] = {"linger", NULL};
    if (presence && reading_keys(&reader->reading, presence, path, KEYS)) {
        document->has_presence = true;
        document->linger = LINGER_MS;
        member_number(reader, presence, path, "linger", 0, TIME_MAX, &document->linger);
    }
}
