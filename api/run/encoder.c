#include "api/run/encoder.h"

#include "core/base/memory.h"
#include "core/sim/look.h"

struct Encoder {
    Renderer *renderer;
    _Atomic(DrawList *) idle_lists[8]; // Kept, so that each frame need not grow a new one.
};

Encoder *encoder_create(Pool *pool, size_t reuse_bytes) {
    Encoder *encoder = MEM_NEW(Encoder);
    if (encoder && !(encoder->renderer = renderer_create(pool, reuse_bytes))) {
        mem_free(encoder);
        return NULL;
    }
    return encoder;
}

void encoder_destroy(Encoder *encoder) {
    if (encoder) {
        encoder_shed(encoder);
        renderer_destroy(encoder->renderer);
        mem_free(encoder);
    }
}

void encoder_shed(Encoder *encoder) {
    for (size_t i = 0; i < COUNT_OF(encoder->idle_lists); i++) {
        draw_list_destroy(atomic_exchange(&encoder->idle_lists[i], NULL));
    }
}

static DrawList *take_list(Encoder *encoder) {
    DrawList *list = NULL;
    for (size_t i = 0; !list && i < COUNT_OF(encoder->idle_lists); i++) {
        list = atomic_exchange(&encoder->idle_lists[i], NULL);
    }
    return list ? list : draw_list_create();
}

// Each list moves one place down, so the one that is warm in the cache is taken first.
static void return_list(Encoder *encoder, DrawList *list) {
    for (size_t i = 0; list && i < COUNT_OF(encoder->idle_lists); i++) {
        list = atomic_exchange(&encoder->idle_lists[i], list);
    }
    draw_list_destroy(list);
}

static void on_rendered(void *user, Picture *picture, const Error *err) {
    Item *item = user;
    return_list(item->encoder, item->list);
    item->list = NULL;
    Error failure;
    if (!err && item->format->encode) {
        int64_t began_ns = clock_ns();
        if (!item->format->encode(picture, item->encoding, item->halt, &failure)) {
            rope_free(&picture->bytes);
            err = &failure;
        }
        picture->encode_ns += clock_ns() - began_ns;
    }
    if (err) {
        item->has_failed = true;
        item->error = mem_copy(err, sizeof *err);
    } else {
        item->picture = *picture;
        item->timing.render_ns += picture->render_ns;
        item->timing.encode_ns = picture->encode_ns;
        item->timing.bands = picture->bands;
        item->timing.reused_bands = picture->reused_bands;
    }
    item->done(item);
}

static bool draw(World *world, const Params *params, const Halt *halt, DrawList *list, Error *err) {
    ViewDesc desc = params_view(params);
    desc.halt = halt;
    if (!params->view) {
        return world_draw(world, &desc, list, err);
    }
    Sight sight;
    bool ok = sight_open(&sight, world_document(world), params->view, params->player, err) &&
              sight_draw(&sight, world, desc, list, err);
    sight_close(&sight);
    return ok;
}

bool encoder_draw(Encoder *encoder, Item *item, World *world, const Params *params,
                  const Halt *halt, Error *err) {
    DrawList *list = take_list(encoder);
    if (!list) {
        return error_no_memory(err);
    }
    if (!draw(world, params, halt, list, err)) {
        draw_list_destroy(list);
        return false;
    }
    item->warning = warning_of(list);
    item->encoder = encoder;
    item->list = list;
    item->format = params_format(params);
    item->encoding = params_encoding(params);
    return true;
}

void encoder_start(Item *item, const Halt *halt, bool starts_here, void (*done)(Item *item)) {
    item->halt = halt;
    item->done = done;
    render_start(item->encoder->renderer,
                 &(RenderDesc){item->list, item->encoding, halt, on_rendered, item, starts_here});
}

bool item_check(const Item *item, Error *err) {
    if (item->error) {
        *err = *item->error;
        return false;
    }
    return !item->has_failed || error_no_memory(err);
}

void item_clear(Item *item) {
    blob_release(item->state);
    blob_release(item->deflated);
    rope_free(&item->picture.bytes);
    draw_list_destroy(item->list);
    mem_free(item->error);
    *item = (Item){0};
}
