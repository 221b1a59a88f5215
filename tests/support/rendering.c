#include "tests/support/rendering.h"

#include <semaphore.h>

typedef struct Waiter {
    sem_t is_done;
    Picture *picture;
    Error *err;
    bool ok;
} Waiter;

static void wake(void *user, Picture *picture, const Error *err) {
    Waiter *waiter = user;
    *waiter->picture = *picture;
    waiter->ok = !err;
    if (err) {
        *waiter->err = *err;
    }
    sem_post(&waiter->is_done);
}

bool render_wait(Renderer *renderer, const DrawList *list, Encoding encoding, Picture *picture,
                 Error *err) {
    Waiter waiter = {.picture = picture, .err = err};
    sem_init(&waiter.is_done, 0, 0);
    render_start(renderer,
                 &(RenderDesc){.list = list, .encoding = encoding, .done = wake, .user = &waiter});
    while (sem_wait(&waiter.is_done) != 0) {
        // A signal interrupted it.
    }
    sem_destroy(&waiter.is_done);
    return waiter.ok;
}
