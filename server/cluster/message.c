#include "server/cluster/message.h"

#include "api/json/fields.h"
#include "api/problem/problem.h"
#include "core/base/system/version.h"

#include <stdio.h>
#include <stdlib.h>

static Value text_or_empty(const char *text) {
    return value_string(text ? text : "");
}

// The size of the head in decimal and a NUL, the head as a packed map, and the payload.
Blob *message_pack(const Message *message) {
    Buffer head = {0}, out = {0};
    value_pack(
        &VALUE_MAP_OF(
            {"call", value_whole(message->is_call)}, {"session", value_string(message->session)},
            {"birth", value_whole(message->birth)}, {"from", value_whole(message->from)},
            {"number", value_whole(message->number)}, {"kind", value_whole(message->kind)},
            {"follows", value_whole(message->follows)}, {"socket", value_whole(message->socket)},
            {"seats", message->seats}, {"engine", value_whole(ENGINE_NUMBER)},
            {"lost", value_whole(message->has_lost_steps)},
            {"player", text_or_empty(message->player)}, {"arguments", message->arguments},
            {"seq", value_whole(message->position.seq)},
            {"tick", value_whole(message->position.tick)},
            {"moved", value_whole(message->has_moved)}, {"ended", value_whole(message->has_ended)},
            {"key", text_or_empty(message->key)}, {"errors", message->errors}),
        &head);
    buffer_printf(&out, "%zu", head.size);
    buffer_add_char(&out, '\0');
    buffer_add(&out, head.bytes, head.size);
    buffer_add(&out, message->payload, message->payload_size);
    out.failed |= head.failed;
    buffer_free(&head);
    return blob_from_buffer(&out);
}

bool message_unpack(Message *message, const Blob *packed, Arena *arena) {
    const char *bytes = (const char *)packed->bytes;
    size_t start = strlen(bytes) + 1, size = strtoul(bytes, NULL, 10);
    Value head;
    if (start > packed->size || size > packed->size - start ||
        !value_unpack(bytes + start, size, arena, &head)) {
        return false;
    }
    *message =
        (Message){.is_call = field_number(&head, "call"),
                  .session = field_text(&head, "session"),
                  .birth = field_number(&head, "birth"),
                  .from = field_number(&head, "from"),
                  .number = field_number(&head, "number"),
                  .kind = (MessageKind)field_number(&head, "kind"),
                  .follows = field_number(&head, "follows"),
                  .socket = field_number(&head, "socket"),
                  .seats = value_get(&head, "seats") ? field_list(&head, "seats") : (Value){0},
                  .engine = field_number(&head, "engine"),
                  .has_lost_steps = field_number(&head, "lost"),
                  .player = field_text(&head, "player"),
                  .arguments = field_list(&head, "arguments"),
                  .position = {field_number(&head, "seq"), field_number(&head, "tick")},
                  .has_moved = field_number(&head, "moved"),
                  .has_ended = field_number(&head, "ended"),
                  .key = field_text(&head, "key"),
                  .errors = field_list(&head, "errors"),
                  .payload = bytes + start + size,
                  .payload_size = packed->size - start - size};
    return !message->is_call || message->kind <= MESSAGE_DELETE;
}

bool message_put_errors(Message *message, const Errors *errors, Arena *arena) {
    message->errors = (Value){.type = VALUE_LIST,
                              .count = (uint32_t)errors->count,
                              .items = ARENA_NEW(arena, Value, errors->count)};
    for (size_t i = 0; message->errors.items && i < errors->count; i++) {
        const Error *error = errors_at(errors, i);
        ErrorText text = problem_detail(error);
        const char *detail = arena_copy(arena, text.text, strlen(text.text) + 1);
        Value *map = &message->errors.items[i];
        *map = VALUE_MAP_OF(
            {"code", value_string(error_code_name(error->code))},
            {"line", value_whole(error->line)}, {"column", value_whole(error->column)},
            {"pointer", error->has_pointer ? value_string(error->pointer) : (Value){0}},
            {"script", value_whole(error->is_from_script)},
            {"message", value_string(detail ? detail : "")});
        if (!detail ||
            !(map->members = arena_copy(arena, map->members, map->count * sizeof(Member)))) {
            return false;
        }
    }
    return message->errors.items != NULL;
}

void message_get_errors(const Message *message, Errors *errors) {
    for (uint32_t i = 0; i < message->errors.count; i++) {
        const Value *map = &message->errors.items[i];
        Error error = {.code = error_code_named(field_text(map, "code"), ERROR_INTERNAL),
                       .line = (int)field_number(map, "line"),
                       .column = (int)field_number(map, "column"),
                       .has_pointer = value_get(map, "pointer"),
                       .is_from_script = field_number(map, "script")};
        snprintf(error.pointer, sizeof error.pointer, "%s", field_text(map, "pointer"));
        snprintf(error.message, sizeof error.message, "%s", field_text(map, "message"));
        errors_push(errors, &error);
    }
}
