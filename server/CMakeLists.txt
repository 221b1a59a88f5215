find_package(wslay CONFIG REQUIRED)
flipbook_module(server USES flipbook_api wslay PACKAGES libmicrohttpd sqlite3 hiredis libzstd)
flipbook_embed(flipbook_server REDIS_SCRIPT store/redis.lua)
flipbook_embed(flipbook_server OPENAPI_PARTS routes/openapi.json)
include(routes/playground.cmake)

add_executable(flipbookd main.c)
target_link_libraries(flipbookd PRIVATE flipbook_server)
flipbook_optimise(flipbookd)
