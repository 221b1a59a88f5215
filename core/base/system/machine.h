// What this process may use of the machine. A container or a systemd unit narrows that with a
// cgroup: the tightest limit among the process's cgroup and its ancestors holds.
#pragma once

#include <stdint.h>

int machine_cores(void);            // By affinity and cgroup quota, rounded up. At least 1.
int64_t machine_memory_bytes(void); // The physical memory, or the cgroup's limit if that is less.

typedef struct CgroupLimits {
    double cores, bytes; // INFINITY for no limit.
} CgroupLimits;

// `membership` is a file such as /proc/self/cgroup, and `mount` a folder such as /sys/fs/cgroup.
// Reads both versions of cgroups.
CgroupLimits cgroup_limits(const char *membership, const char *mount);
