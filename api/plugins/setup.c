#include "api/plugins/setup.h"

#include "api/files/folder.h"
#include "api/plugins/plugins.h"
#include "core/base/system/cpu.h"
#include "core/objects/registry.h"

static bool cap_isa(const char *name, Error *err) {
    CpuLevel level;
    if (!cpu_level_from_name(name, &level)) {
        return error_set(err, ERROR_PARAMETER,
                         "FLIPBOOK_ISA: expected scalar, avx2, avx512 or neon, got \"%s\"", name);
    }
    cpu_cap_level(level);
    return true;
}

// The limits are for documents' files, not for the operator's.
static bool load_font(Engine *engine, const char *path, Error *err) {
    Blob *file = folder_read(".", true, path, &LIMITS_DEFAULT, err);
    bool ok = file && engine_add_font(engine, file, err);
    blob_release(file);
    return ok || error_prefix(err, "%s: ", path);
}

Engine *engine_set_up(const EngineSetup *setup, Error *err) {
    if (setup->isa && *setup->isa && !cap_isa(setup->isa, err)) {
        return NULL;
    }
    Engine *engine = engine_create(setup->limits, err);
    bool ok = engine != NULL;
    for (size_t i = 0; ok && i < setup->font_count; i++) {
        ok = load_font(engine, setup->fonts[i], err);
    }
    for (size_t i = 0; ok && i < setup->plugin_count; i++) {
        ok = plugin_load(engine, setup->plugins[i], err);
    }
    if (!ok) {
        engine_destroy(engine);
        return NULL;
    }
    return engine;
}
