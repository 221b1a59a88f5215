#include "server/base/thread_slice.h"

#include <sched.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SLICE_NS = 200000 };

// The kernel's struct sched_attr, which glibc declares only from 2.41 on.
typedef struct Scheduling {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime, deadline, period;
} Scheduling;

void thread_slice_shorten(void) {
    Scheduling now = {0};
    if (syscall(SYS_sched_getattr, 0, &now, sizeof now, 0) == 0 && now.policy == SCHED_OTHER) {
        now.runtime = SLICE_NS;
        syscall(SYS_sched_setattr, 0, &now, 0);
    }
}
