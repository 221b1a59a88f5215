// Counts a run's steps and bytes against --max-script-steps and --max-script-mb.
#include "core/lua/internal.h"

#include <inttypes.h>

enum {
    STEPS_BETWEEN_CHECKS = 8192, // Of the Halt, which reads the clock.
    OBJECT_STEPS = 4,
    STRING_BYTES_PER_STEP = 32,
    COLLECTED_BYTES_PER_STEP = 64,
    LONG_STRING_BYTES = 128,
};

void meter_start(Sandbox *sandbox, const Halt *halt) {
    const Limits *limits = sandbox_limits(sandbox);
    sandbox->meter = (Meter){
        .step_limit = limits->script_steps,
        .bytes = sandbox->saved_bytes,
        .byte_limit = (size_t)limits->script_mb << 20,
        .halt = halt,
    };
}

static bool fits(const Meter *meter, size_t more) {
    return more <= meter->byte_limit && meter->bytes <= meter->byte_limit - more;
}

static void note_collection(Meter *meter) {
    meter->grace = meter->byte_limit / 8;
    meter->steps += (int64_t)(meter->bytes / COLLECTED_BYTES_PER_STEP);
}

// The limit is on live bytes, so garbage is collected before it is enforced. A script that lives
// just under it would be collected at every allocation, but for the grace of an eighth.
static bool may_grow(Meter *meter, size_t more) {
    if (meter->verdict > MEMORY_COLLECTING) {
        return false;
    }
    if (fits(meter, more)) {
        if (meter->verdict == MEMORY_COLLECTING) {
            meter->verdict = MEMORY_FINE;
            note_collection(meter);
        }
    } else if (meter->verdict == MEMORY_COLLECTING || more > meter->grace) {
        meter->verdict = meter->verdict == MEMORY_FINE ? MEMORY_COLLECTING : MEMORY_OVER_LIMIT;
        meter->checkpoint = 0;
        return false;
    }
    meter->grace -= more < meter->grace ? more : meter->grace;
    return true;
}

// Only objects whose making does not hang on the collector's timing count: a short string may or
// may not still be interned.
static int64_t steps_to_make(size_t type, size_t size) {
    if (type == LUA_TSTRING) {
        return size > LONG_STRING_BYTES ? (int64_t)(size / STRING_BYTES_PER_STEP) : 0;
    }
    return type ? OBJECT_STEPS : 0;
}

void *meter_allocate(void *owner, void *cell, size_t old_size, size_t size) {
    Sandbox *sandbox = owner;
    Meter *meter = &sandbox->meter;
    size_t type = cell ? 0 : old_size; // Lua gives the type of a new object in place of a size.
    old_size -= type;
    if (size > old_size && !may_grow(meter, size - old_size)) {
        return NULL;
    }
    void *moved = heap_resize(&sandbox->heap, cell, old_size, size);
    if (size && !moved) {
        meter->verdict = MEMORY_OVER_BUDGET;
        meter->checkpoint = 0;
        return NULL;
    }
    meter->bytes += size - old_size;
    meter->steps += steps_to_make(type, size);
    return moved;
}

void *meter_allocate_buffer(void *owner, void *cell, size_t old_size, size_t size) {
    Sandbox *sandbox = owner;
    Meter *meter = &sandbox->meter;
    size_t more = size > old_size ? size - old_size : 0;
    if (more > meter->grace && !fits(meter, more)) {
        meter->grace = SIZE_MAX; // The collector allocates too, to shrink the stack.
        lua_gc(sandbox->lua, LUA_GCCOLLECT);
        meter->grace = 0;
        if (fits(meter, more)) {
            note_collection(meter);
        }
    }
    return meter_allocate(owner, cell, old_size, size);
}

void meter_settle(lua_State *lua) {
    const Meter *meter = &sandbox_of(lua)->meter;
    if (meter->verdict == MEMORY_FINE && meter->steps <= meter->step_limit) {
        return;
    }
    Error error;
    if (meter->verdict == MEMORY_OVER_BUDGET) {
        error_no_memory(&error);
    } else if (meter->verdict != MEMORY_FINE) {
        LIMIT_FAIL(&error, script_mb, "Lua needs more than %zu MiB of memory",
                   meter->byte_limit >> 20);
    } else {
        LIMIT_FAIL(&error, script_steps, "Lua takes more than %" PRId64 " steps",
                   meter->step_limit);
    }
    fault_abort(lua, &error);
}

void meter_check(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    Meter *meter = &sandbox->meter;
    meter_settle(lua);
    if (sandbox->is_aborted) {
        fault_unwind(lua);
    }
    Error error;
    if (!halt_check(meter->halt, &error)) {
        sandbox_abort(lua, &error);
    }
    int64_t next = meter->steps + STEPS_BETWEEN_CHECKS;
    meter->checkpoint = next <= meter->step_limit ? next : meter->step_limit + 1;
}

void sandbox_charge(lua_State *lua, int64_t steps) {
    int64_t limit = sandbox_of(lua)->meter.step_limit;
    meter_spend(lua, steps <= limit ? steps : limit + 1);
}
