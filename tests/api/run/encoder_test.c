#include "api/run/encoder.h"
#include "tests/support/worlds.h"

#include <criterion/criterion.h>
#include <semaphore.h>

static sem_t encoded;

static void on_encoded(Item *item) {
    (void)item;
    sem_post(&encoded);
}

// A file that holds the first pixel alone. It is refused if a quality is asked for.
static bool encode_first_pixel(Picture *picture, Encoding encoding, const Halt *halt, Error *err) {
    (void)halt;
    if (encoding.quality) {
        return error_set(err, ERROR_PARAMETER, "no quality");
    }
    Blob *file = blob_copy(picture->bytes.pieces.items[0]->bytes, 4);
    rope_free(&picture->bytes);
    return rope_append(&picture->bytes, file) || error_no_memory(err);
}

Test(encoder, a_format_with_its_own_encoder_gets_the_pixels_and_may_fail) {
    Error err;
    Params params;
    cr_assert(params_read(&params, USE_FRAME, NULL, 0, "rgba", &err));
    World *world = world_of("{'width': 4, 'height': 4, 'background': '#102030'}");
    Pool *pool = pool_create(1, &err);
    Encoder *encoder = encoder_create(pool, 0);
    sem_init(&encoded, 0, 0);

    for (int quality = 0; quality < 2; quality++) {
        Item item = {0};
        params.quality = quality;
        cr_assert(encoder_draw(encoder, &item, world, &params, NULL, &err), "%s", err.message);
        item.format = &(FormatInfo){.encode = encode_first_pixel};
        encoder_start(&item, NULL, false, on_encoded);
        sem_wait(&encoded);
        cr_assert_eq(item_check(&item, &err), !quality);
        if (quality) {
            cr_expect_str_eq(err.message, "no quality");
        } else {
            cr_assert_eq(item.picture.bytes.size, 4);
            cr_expect_arr_eq(item.picture.bytes.pieces.items[0]->bytes, "\x10\x20\x30\xff", 4);
        }
        item_clear(&item);
    }
    pool_destroy(pool);
    encoder_destroy(encoder);
    world_destroy(world);
    params_free(&params);
}
