#include "tests/support/letters.h"

#include "api/problem/problem.h"
#include "core/objects/registry.h"
#include "tests/support/exercise.h"
#include "tests/support/rendering.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <png.h>

enum { PARTS_MAX = 16 };

Blob *letters_png(const char *letters) {
    size_t width = strcspn(letters, "/");
    Buffer pixels = {0}, file = {0};
    for (const char *at = letters; *at; at++) {
        if (*at != '/') {
            buffer_add(&pixels, &(Color){*at == '.' ? 0 : color_rgba(*at, 0, 0, 255)},
                       sizeof(Color));
        }
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = width,
                       .height = pixels.size / sizeof(Color) / width,
                       .format = PNG_FORMAT_RGBA};
    size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *room = buffer_room(&file, size);
    cr_assert(png_image_write_to_memory(&image, room, &size, 0, pixels.bytes, 0, NULL));
    file.size = size;
    buffer_free(&pixels);
    return blob_from_buffer(&file);
}

Blob *sample_blob(Sample sample) {
    if (sample.path && strstr(sample.path, ".png")) {
        return letters_png(sample.text);
    }
    Blob *blob = blob_copy(sample.text, strlen(sample.text));
    for (size_t i = 0; i < blob->size; i++) {
        blob->bytes[i] = blob->bytes[i] == '\'' ? '"' : blob->bytes[i];
    }
    return blob;
}

World *samples_try(const Sample *samples, const Limits *limits, Error *err) {
    static Engine *engine; // Outlives every world of the test.
    if (!engine) {
        engine = engine_create(&LIMITS_DEFAULT, err);
        cr_assert(engine, "%s", err->message);
    }
    engine->limits = limits ? *limits : LIMITS_DEFAULT;
    File files[PARTS_MAX];
    size_t count = 0;
    do {
        files[count] = (File){samples[count].path, sample_blob(samples[count])};
    } while (samples[++count].text);

    World *world = NULL;
    Errors errors = {0};
    DocumentDesc desc = {.text = files->bytes->bytes,
                         .size = files->bytes->size,
                         .name = files->path,
                         .world = &world};
    desc.files =
        files_create(&(FilesDesc){.parts = files + 1, .part_count = count - 1}, &engine->limits);
    document_release(document_read(engine, &desc, &errors));
    *err = errors.first;
    cr_expect(errors.count <= 1 || err->code != ERROR_FILE, "a bad file also caused: %s",
              errors_at(&errors, errors.count > 1)->message);
    errors_free(&errors);
    files_destroy(desc.files);
    while (count) {
        blob_release(files[--count].bytes);
    }
    return world;
}

World *samples_world(const Sample *samples) {
    Error err;
    World *world = samples_try(samples, NULL, &err);
    cr_assert(world, "%s: %s", err.pointer, err.message);
    return world;
}

Error expect_refused(const Sample *samples, ErrorCode code, const char *mention) {
    Error err;
    World *world = samples_try(samples, NULL, &err);
    cr_expect_null(world, "accepted, though it should mention %s", mention);
    cr_expect_eq(err.code, code, "%s: %s", error_code_name(err.code), err.message);
    cr_expect(strstr(problem_detail(&err).text, mention), "\"%s\" does not mention %s", err.message,
              mention);
    world_destroy(world);
    return err;
}

static Blob *draw(World *world, const ViewDesc *view, int *width) {
    Error err = {0};
    Picture picture = {0};
    DrawList *list = draw_list_create();
    Pool *pool = pool_create(1, &err);
    Renderer *renderer = renderer_create(pool, 0);
    cr_assert(world_draw(world, view ? view : &(ViewDesc){0}, list, &err) &&
                  render_wait(renderer, list, (Encoding){.format = PICTURE_RGBA}, &picture, &err),
              "%s", err.message);
    Blob *pixels = rope_flatten(&picture.bytes);
    *width = picture.width;
    rope_free(&picture.bytes);
    pool_destroy(pool);
    renderer_destroy(renderer);
    draw_list_destroy(list);
    return pixels;
}

const char *world_letters(World *world, const ViewDesc *view) {
    static Buffer letters;
    buffer_clear(&letters);
    int width = 0;
    Blob *pixels = draw(world, view, &width);
    for (size_t i = 0; i < pixels->size / sizeof(Color); i++) {
        Color color = ((const Color *)pixels->bytes)[i];
        int red = (int)color_channel(color, 0);
        bool is_letter = color == color_rgba(red, 0, 0, 255) && isalnum(red);
        buffer_add_string(&letters, i && i % width == 0 ? "/" : "");
        buffer_add_char(&letters, (char)(is_letter ? red : color_channel(color, 3) ? '?' : '.'));
    }
    blob_release(pixels);
    return buffer_string(&letters);
}

Color world_color_at(World *world, int x, int y) {
    int width = 0;
    Blob *pixels = draw(world, NULL, &width);
    Color color = ((const Color *)pixels->bytes)[y * width + x];
    blob_release(pixels);
    return color;
}

void expect_letters(const Sample *samples, const char *letters) {
    World *world = samples_world(samples);
    const char *drawn = world_letters(world, NULL);
    cr_expect_str_eq(drawn, letters, "drew %s, not %s, for %s", drawn, letters, samples->text);
    world_destroy(world);
}
