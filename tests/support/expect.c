#include "tests/support/expect.h"

#include "api/problem/problem.h"

#include <stdlib.h>

void expect_pairs(World *world, int64_t tick, int line, const char *const *pairs) {
    step_to(world, tick);
    for (; *pairs; pairs += 2) {
        const char *found = json_at(world, pairs[0]);
        char *end;
        double number = strtod(found, &end);
        bool is_near =
            end != found && !*end && fabs(number - strtod(pairs[1], &end)) <= 1e-9 && !*end;
        cr_expect(is_near || strcmp(found, pairs[1]) == 0, "line %d: %s is %s, not %s", line,
                  pairs[0], found, pairs[1]);
    }
}

void expect_error(Error err, const char *pointer, const char *mentions) {
    cr_expect(strcmp(err.pointer, pointer) == 0 && strstr(problem_detail(&err).text, mentions),
              "expected \"%s\" at %s, got \"%s\" at %s", mentions, pointer, err.message,
              err.pointer);
}
