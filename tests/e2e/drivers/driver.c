// Does what driver.ts does, with the C library.
#include <flipbook/client.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum Shape { AS_JSON, AS_STRING, AS_HEX, AS_PICTURE } Shape;

static FlipbookClient *client;

static void show_failure(void) {
    const FlipbookError *error = flipbook_error(client);
    if (error) {
        printf("{\"code\":\"%s\",\"status\":%d,\"problem\":%.*s}\n", error->code, error->status,
               error->problem ? (int)strcspn(error->problem, "\n") : 4,
               error->problem ? error->problem : "null");
    }
}

static bool show(FlipbookData *data, Shape shape) {
    if (!data) {
        show_failure();
        return false;
    }
    if (shape == AS_PICTURE) {
        printf("{\"tick\":%d,\"width\":%d,\"height\":%d,\"hex\":", (int)data->tick, data->width,
               data->height);
    }
    const char *quote = shape == AS_JSON ? "" : "\"";
    fputs(quote, stdout);
    for (size_t i = 0; i < data->size; i++) {
        printf(shape >= AS_HEX ? "%02x" : "%c", (unsigned char)data->bytes[i]);
    }
    printf("%s%s\n", quote, shape == AS_PICTURE ? "}" : "");
    flipbook_free(data);
    return true;
}

static void show_each(FlipbookStream *stream, Shape shape) {
    while (show(stream ? flipbook_next(stream) : NULL, shape)) {
    }
    flipbook_stream_close(stream);
}

static FlipbookData *needed(FlipbookData *data) {
    if (!data) {
        show_failure();
        exit(1);
    }
    return data;
}

static void tour_session(const char *document_id) {
    char body[256];
    snprintf(body, sizeof body, "{\"document\": \"%s\"}", document_id);
    FlipbookData *id = needed(flipbook_start(client, body));
    const FlipbookSource session = {.session_id = id->bytes};
    const char *step = "{\"commands\": [{\"do\": \"set\", \"target\": \"box\","
                       " \"props\": {\"y\": 0.30000000000000004}}], \"ticks\": 2}";
    show(flipbook_step(client, id->bytes, NULL, NULL), AS_JSON);
    show(flipbook_step(client, id->bytes, step, NULL), AS_JSON);
    show_each(flipbook_states(client, &session,
                              FLIPBOOK_PARAMS("fromTick", "0", "toTick", "2", "delta", "true")),
              AS_JSON);
    show(flipbook_replay(client, id->bytes), AS_JSON);
    show(flipbook_link(client, &session, "socket", NULL), AS_STRING);
    const char *const in_ms[] = {"expires", "1800000000000", NULL};
    show(flipbook_link(client, &session, "socket", in_ms), AS_STRING);
    snprintf(body, sizeof body, "{\"session\": \"%s\", \"ticks\": 2}", id->bytes);
    const char *const steps[] = {body, "{\"session\": \"nobody\"}"};
    show(flipbook_steps(client, steps, 2, FLIPBOOK_PARAMS("fields", "x")), AS_JSON);
    snprintf(body, sizeof body,
             "{\"commands\": [{\"do\": \"set\", \"target\": \"box\", \"props\": {\"x\": %g}}]}",
             NAN);
    show(flipbook_step(client, id->bytes, body, NULL), AS_JSON);
    const char *wrong = "{\"width\": -1, \"height\": -2}";
    if (!flipbook_check(client, &(FlipbookSource){.document = {NULL, wrong, strlen(wrong)}})) {
        printf("\"%s\"\n", flipbook_error(client)->message);
    }
    if (flipbook_delete(client, &session) &&
        flipbook_delete(client, &(FlipbookSource){.document_id = document_id})) {
        show(flipbook_state(client, &session, NULL), AS_JSON);
    }
    flipbook_free(id);
}

static void tour(const char *document, const char *image_path) {
    char bytes[4096];
    FILE *file = fopen(image_path, "rb");
    const FlipbookFile image = {"my art/bål.png", bytes, fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    const FlipbookSource posted = {{NULL, document, strlen(document)}, &image, .file_count = 1};
    flipbook_check(client, &posted);
    show_failure();
    show(
        flipbook_frame(client, &posted, FLIPBOOK_PARAMS("tick", "30", "set.box.fillColor", "#f80")),
        AS_PICTURE);
    flipbook_check(client, &(FlipbookSource){.document = {NULL, "{\"width\":-1}", 12}});
    show_failure();
    show(flipbook_upload(client, image.bytes, image.size), AS_STRING);

    FlipbookData *id = needed(flipbook_store(client, &posted));
    const FlipbookSource stored = {.document_id = id->bytes};
    show(flipbook_state(client, &stored, FLIPBOOK_PARAMS("tick", "2", "fields", "x,y")), AS_JSON);
    show_each(flipbook_frames(client, &stored, FLIPBOOK_PARAMS("toTick", "2")), AS_PICTURE);
    show_each(flipbook_frames(client, &stored, FLIPBOOK_PARAMS("toTick", "2", "format", "rgba")),
              AS_PICTURE);
    show(flipbook_movie(client, &stored, "gif", FLIPBOOK_PARAMS("from", "0", "to", "200")), AS_HEX);
    const char *values = "{\"set\": {\"box.x\": 9}}";
    FlipbookFile balloon = {"balloon", image.bytes, image.size};
    const FlipbookSource filled = {
        {NULL, values, strlen(values)}, &balloon, 1, .document_id = id->bytes};
    show(flipbook_frame(client, &filled, FLIPBOOK_PARAMS("format", "webp")), AS_PICTURE);
    balloon = (FlipbookFile){"balloon", "no picture", 10};
    show(flipbook_frame(client, &filled, NULL), AS_PICTURE);
    show(flipbook_upload_for(client, "brief", 5, -1), AS_STRING);
    show(flipbook_link(client, &stored, "frame", FLIPBOOK_PARAMS("_note", "it's ü & co")),
         AS_STRING);
    tour_session(id->bytes);
    flipbook_free(id);
}

int main(int argc, char **argv) {
    const char *call = argv[3];
    const FlipbookSource session = {.session_id = "s"};
    client =
        flipbook_open(&(FlipbookOptions){argv[1], "token", "key", .timeout_ms = atol(argv[2])});
    if (argc == 6) {
        tour(argv[4], argv[5]);
    } else if (strcmp(call, "state") == 0) {
        show(flipbook_state(client, &session, NULL), AS_JSON);
    } else if (strcmp(call, "step") == 0) {
        show(flipbook_step(client, "s", NULL, NULL), AS_JSON);
    } else if (strcmp(call, "start") == 0) {
        show(flipbook_start(client, "{\"document\": \"d\"}"), AS_STRING);
    } else if (strcmp(call, "steps") == 0) {
        const char *const steps[] = {"{\"session\": \"a\"}",
                                     "{\"session\": \"b\", \"key\": \"own\"}"};
        show(flipbook_steps(client, steps, 2, NULL), AS_JSON);
    } else if (strcmp(call, "deltas") == 0) {
        show_each(flipbook_states(client, &session, FLIPBOOK_PARAMS("delta", "true")), AS_JSON);
    } else if (strcmp(call, "frames") == 0) {
        show_each(flipbook_frames(client, &session, NULL), AS_PICTURE);
    } else {
        show_each(flipbook_states(client, &session, NULL), AS_JSON);
    }
    flipbook_close(client);
    return 0;
}
