#include "server/outputs/render_queue.h"

#include <criterion/criterion.h>

static int passes;

static void count_pass(RenderTicket *ticket) {
    passes += ticket->has_passed;
}

Test(render_queue, the_line_moves_in_order_when_one_leaves_or_none_has_for_a_while) {
    Error err;
    Loop *loop = loop_create(&err);
    RenderQueue queue;
    render_queue_init(&queue, loop, 2, 50);
    RenderTicket tickets[6];
    for (int i = 0; i < 6; i++) {
        tickets[i] = (RenderTicket){.on_pass = count_pass};
        cr_assert_eq(render_queue_enter(&queue, &tickets[i]), i < 2);
    }
    render_queue_leave(&queue, &tickets[2]);
    cr_expect_eq(passes, 0, "one who gives up waiting makes no room");
    render_queue_leave(&queue, &tickets[0]);
    cr_expect(passes == 1 && render_queue_enter(&queue, &tickets[3]));
    cr_expect_not(render_queue_enter(&queue, &tickets[4]));

    loop_turn(loop, -1);
    cr_expect(passes == 2 && tickets[4].has_passed);
    render_queue_leave(&queue, &tickets[4]);
    cr_expect_not(tickets[5].has_passed, "one who overtook leaves no room behind");
    loop_destroy(loop);
}
