#include "core/sim/script/run.h"

#include <stdio.h>

static void program_destroy(Program *program) {
    sandbox_pool_destroy(program->pool);
}

static size_t program_weight(const Program *program) {
    return sandbox_pool_weight(program->pool);
}

static SandboxSource *list_scripts(Document *document) {
    const Assets *assets = document->assets;
    SandboxSource *sources = ARENA_NEW(&document->arena, SandboxSource, assets->scripts.count);
    for (uint32_t i = 0; sources && i < assets->scripts.count; i++) {
        const ScriptText *script = &assets->scripts.items[i];
        sources[i] = (SandboxSource){.text = script->text,
                                     .size = script->size,
                                     .file = script->file,
                                     .pointer = script->pointer};
    }
    return sources;
}

static bool list_chunks(Document *document, const Chunk *chunks, size_t count, Program *program) {
    SandboxSource *sources = ARENA_NEW(&document->arena, SandboxSource, count);
    bool *names_event = ARENA_NEW(&document->arena, bool, count);
    for (size_t i = 0; sources && names_event && i < count; i++) {
        size_t size;
        const char *pointer = atoms_bytes(&document->atoms, chunks[i].code, &size);
        const char *text = pointer + strlen(pointer) + 1;
        sources[i] =
            (SandboxSource){.text = text,
                            .size = size - (size_t)(text - pointer),
                            .pointer = pointer,
                            .parameters = chunks[i].is_of_view ? "a, player, own" : "a, b, event",
                            .is_expression = chunks[i].is_expression};
        names_event[i] = strstr(text, "event");
    }
    program->chunks = sources;
    program->names_event = names_event;
    return sources && names_event;
}

bool program_create(Document *document, const Chunk *chunks, size_t count, CommandRunner *obey,
                    Error *err) {
    const SandboxType types[LUA_TYPE_COUNT] = {
        [LUA_OBJECT] = OBJECT_TYPE,
        [LUA_JSON] = JSON_TYPE,
        [LUA_WORLD_DATA] = WORLD_DATA_TYPE,
        [LUA_OBJECTS] = OBJECTS_TYPE,
    };
    Program *program = ARENA_NEW(&document->arena, Program, 1);
    SandboxDesc desc = {.scripts = list_scripts(document),
                        .script_count = document->assets->scripts.count,
                        .chunk_count = count,
                        .types = arena_copy(&document->arena, types, sizeof types),
                        .type_count = LUA_TYPE_COUNT,
                        .functions = SCRIPT_FUNCTIONS,
                        .shortcut = NEAREST_SHORTCUT,
                        .global = global_get,
                        .prepare = globals_prepare,
                        .dice = run_dice,
                        .limits = &document->engine->limits,
                        .memo_size = sizeof(NameCache)};
    if (!program || !desc.scripts || !desc.types ||
        !list_chunks(document, chunks, count, program)) {
        return error_no_memory(err);
    }
    desc.chunks = program->chunks;
    program->obey = obey;
    if (!(program->pool = sandbox_pool_create(&desc, err))) {
        return false;
    }
    document->program = program;
    document->destroy_program = program_destroy;
    document->weigh_program = program_weight;
    return !document->views.count || judge_prepare(program, document, chunks, count, err);
}

bool program_check_function(const Document *document, const char *name, Error *err) {
    bool is_defined = false;
    if (document->program) {
        Sandbox *sandbox = sandbox_take(document->program->pool, err);
        if (!sandbox) {
            return false;
        }
        is_defined = sandbox_defines(sandbox, name);
        sandbox_give_back(document->program->pool, sandbox);
    }
    Value shown = value_string(name);
    return is_defined || error_set(err, ERROR_REFERENCE, "the scripts define no global function %s",
                                   value_show(&shown).text);
}

bool program_mentions(const Document *document, const char *text) {
    bool is_found = false;
    ARRAY_EACH(script, &document->assets->scripts) {
        is_found |= memmem(script->text, script->size, text, strlen(text)) != NULL;
    }
    ARRAY_EACH(named, &document->named) {
        is_found |= named->chunk && strstr(document->program->chunks[named->chunk - 1].text, text);
    }
    return is_found;
}
