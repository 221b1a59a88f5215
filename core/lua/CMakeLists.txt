flipbook_module(lua USES flipbook_base)

pkg_check_modules(lua REQUIRED lua5.4)
target_include_directories(flipbook_lua SYSTEM PUBLIC ${lua_INCLUDE_DIRS})
