# Lua is linked statically, so that interpose.c and shortcuts.c can stand between it and what it calls.
set(wrapped luaD_throw luaG_traceexec luaH_getn luaL_tolstring luaO_str2num luaS_init luaS_new
            luaT_gettm luaT_gettmbyobj luaT_getvarargs lua_getallocf
            luaE_extendCI luaH_finishset luaH_next luaH_set luaH_setint luaS_newlstr
            luaD_precall luaT_callTM luaT_callTMres luaT_objtypename)
set(interposed acos asin atan2 cos exp fmod log log10 log2 pow sin tan
               memcmp strcoll snprintf __snprintf_chk)

pkg_check_modules(lua REQUIRED lua5.4)
find_library(LUA_ARCHIVE liblua5.4.a HINTS ${lua_LIBRARY_DIRS} REQUIRED)

# The C library's names are changed in a copy of the archive: --wrap would catch our own calls too.
set(archive ${CMAKE_CURRENT_BINARY_DIR}/liblua_interposed.a)
list(TRANSFORM interposed REPLACE "(.+)" "--redefine-sym=\\1=interposed_\\1")
add_custom_command(OUTPUT ${archive} DEPENDS ${LUA_ARCHIVE} VERBATIM
                   COMMAND ${CMAKE_OBJCOPY} ${interposed} ${LUA_ARCHIVE} ${archive})
add_custom_target(lua_interposed DEPENDS ${archive})

flipbook_module(lua USES ${archive} flipbook_base)
add_dependencies(flipbook_lua lua_interposed)
target_include_directories(flipbook_lua SYSTEM PUBLIC ${lua_INCLUDE_DIRS})
list(TRANSFORM wrapped PREPEND "LINKER:--wrap=")
# With --undefined, interpose.c is linked before the archive that needs it is searched.
target_link_options(flipbook_lua INTERFACE ${wrapped} LINKER:--undefined=interposed_pow)
