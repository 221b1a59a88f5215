#include "server/outputs/turnstile.h"

#include <criterion/criterion.h>

static int passes;

static void count_pass(Ticket *ticket) {
    passes += ticket->has_passed;
}

Test(turnstile, the_line_moves_in_order_when_one_leaves_or_none_has_for_a_while) {
    Error err;
    Loop *loop = loop_create(&err);
    Turnstile *turnstile = turnstile_create(loop, 2);
    Ticket tickets[6];
    for (int i = 0; i < 6; i++) {
        tickets[i] = (Ticket){.on_pass = count_pass};
        cr_assert_eq(turnstile_enter(turnstile, &tickets[i]), i < 2);
    }
    turnstile_leave(turnstile, &tickets[2]);
    cr_expect_eq(passes, 0, "one who gives up waiting makes no room");
    turnstile_leave(turnstile, &tickets[0]);
    cr_expect(passes == 1 && turnstile_enter(turnstile, &tickets[3]));
    cr_expect_not(turnstile_enter(turnstile, &tickets[4]));

    loop_turn(loop, -1);
    cr_expect(passes == 2 && tickets[4].has_passed);
    turnstile_leave(turnstile, &tickets[4]);
    cr_expect_not(tickets[5].has_passed, "one who overtook leaves no room behind");
    turnstile_destroy(turnstile);
    loop_destroy(loop);
}
