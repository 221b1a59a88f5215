#include "api/schema/lua_definitions.h"
#include "core/sim/script/run.h"
#include "tests/support/exercise.h"
#include "tests/support/worlds.h"

#include <criterion/criterion.h>
#include <stdio.h>

Test(lua_definitions, the_shipped_file_is_current_and_has_every_function) {
    Buffer made = {0}, shipped = {0};
    lua_definitions_write(test_engine(), &made);
    exercise_read_file(PROJECT_DIR "/clients/lua/flipbook.lua", &shipped);
    cr_expect(strcmp(buffer_string(&made), buffer_string(&shipped)) == 0,
              "renew it: curl localhost:8080/v1/flipbook.lua -o clients/lua/flipbook.lua");
    cr_expect(
        strstr(made.bytes, "---@class Object.body.blocked\n---@field down boolean Read-only."));
    for (const luaL_Reg *function = SCRIPT_FUNCTIONS; function->name; function++) {
        char head[64];
        snprintf(head, sizeof head, "\nfunction %s(", function->name);
        cr_expect(strstr(made.bytes, head) || strcmp(function->name, "print") == 0, "%s", head);
    }
    buffer_free(&made);
    buffer_free(&shipped);
}
