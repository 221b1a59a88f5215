#include "core/objects/registry.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/system/version.h"
#include "core/objects/generated.h"
#include "core/objects/types.h"
#include "core/text/cache.h"
#include "core/text/fonts/font.h"

static const ObjectType *const BUILT_IN[] = {
    &SPRITE_TYPE,    &TILE_SPRITE_TYPE, &CONTAINER_TYPE, &RECTANGLE_TYPE, &ELLIPSE_TYPE,
    &CIRCLE_TYPE,    &POLYGON_TYPE,     &LINE_TYPE,      &TILEMAP_TYPE,   &TEXT_TYPE,
    &PARTICLES_TYPE, &ARC_TYPE,         &PATH_TYPE,      &NINESLICE_TYPE,
};
// A plugin may have had the name of a type that came after these, and takes that type's place.
enum { RESERVED_TYPES = 11 };

// Takes `font`, which may be NULL after a failure.
static bool add_font(Engine *engine, Font *font, Error *err) {
    if (!font || !ARRAY_PUSH(&engine->fonts, font)) {
        font_close(font);
        return font && error_no_memory(err);
    }
    engine->key = hash_mix(engine->key, font_key(font));
    return true;
}

// Takes `type`, which may be NULL after a failure.
static bool add_type(Engine *engine, ObjectType *type, uint64_t key, Error *err) {
    if (!type) {
        return false;
    }
    const ObjectType *namesake = engine_find_type(engine, type->name);
    uint32_t place = engine->type_count;
    for (uint32_t i = RESERVED_TYPES; i < COUNT_OF(BUILT_IN); i++) {
        place = namesake == BUILT_IN[i] ? i : place;
    }
    if ((namesake && place == engine->type_count) || strcmp(type->name, CAMERA_TYPE.name) == 0) {
        error_set(err, ERROR_VALUE, "there is already a type \"%s\"", type->name);
        mem_free(type);
        return false;
    }
    engine->types[place] = type;
    engine->type_count += place == engine->type_count;
    engine->key = hash_mix(engine->key, key);
    return true;
}

Engine *engine_create(const Limits *limits, Error *err) {
    Engine *engine = MEM_NEW(Engine);
    if (!engine) {
        error_no_memory(err);
        return NULL;
    }
    *engine = (Engine){.limits = *limits, .key = ENGINE_NUMBER, .type_count = COUNT_OF(BUILT_IN)};
    memcpy(engine->types, BUILT_IN, sizeof BUILT_IN);
    engine->texts = text_cache_create(TEXT_CACHE_BYTES);
    if (!(engine->texts || error_no_memory(err)) ||
        !add_font(engine, font_open_built_in(err), err) ||
        !add_type(engine, fractal_type_create(err), 0, err) ||
        !engine_add_texture(engine, &NOISE_TEXTURE, 0, err)) {
        engine_destroy(engine);
        return NULL;
    }
    return engine;
}

void engine_destroy(Engine *engine) {
    if (!engine) {
        return;
    }
    for (uint32_t i = 0; i < engine->type_count; i++) {
        if (i >= COUNT_OF(BUILT_IN) || engine->types[i] != BUILT_IN[i]) {
            mem_free((ObjectType *)engine->types[i]);
        }
    }
    text_cache_destroy(engine->texts);
    ARRAY_EACH(font, &engine->fonts) {
        font_close(*font);
    }
    ARRAY_FREE(&engine->fonts);
    mem_free(engine);
}

bool engine_add_font(Engine *engine, Blob *file, Error *err) {
    Blob *plain = font_file_unpack(file, &LIMITS_DEFAULT, 0, err);
    bool ok = plain && add_font(engine, font_open(plain, err), err);
    blob_release(plain);
    return ok;
}

bool engine_add_texture(Engine *engine, const FlipbookTexture *texture, uint64_t key, Error *err) {
    if (engine->type_count == TYPES_MAX) {
        return error_set(err, ERROR_VALUE, "there can be no more than %d object types", TYPES_MAX);
    }
    return add_type(engine, generated_type_create(texture, err), key, err);
}
