#include "core/lua/libraries.h"

#include <lua.h>

void sandbox_list_libraries(Libraries *libraries) {
    libraries_add(libraries, "lua", "%s.%s.%s", LUA_VERSION_MAJOR, LUA_VERSION_MINOR,
                  LUA_VERSION_RELEASE);
}
