// The definitions that let the Lua language server complete scripts: globals.lua, and a class for
// objects, the camera and each of their parts, made from the property tables.
#pragma once

#include "core/base/buffer.h"
#include "core/model/engine.h"

void lua_definitions_write(const Engine *engine, Buffer *out); // Look at `out->failed`.
