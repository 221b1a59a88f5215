#include "core/base/system/machine.h"

#include "core/base/maths.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The number that is word `word`, from 0, of a cgroup's file. NAN for "max", -1 or a missing file.
static double read_number(const char *folder, const char *name, int word) {
    char path[PATH_MAX + 32], line[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) {
        return NAN;
    }
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    double number = 0;
    for (int i = 0; rest && i <= word; i++) {
        number = strtod(rest, &rest);
    }
    return number > 0 ? number : NAN;
}

static void tighten(double *limit, double by) {
    *limit = by < *limit ? by : *limit; // A NAN changes nothing.
}

static void read_limits(const char *folder, CgroupLimits *limits) {
    tighten(&limits->bytes, read_number(folder, "memory.max", 0));
    tighten(&limits->bytes, read_number(folder, "memory.high", 0));
    tighten(&limits->bytes, read_number(folder, "memory.limit_in_bytes", 0));
    tighten(&limits->cores, read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1));
    tighten(&limits->cores, read_number(folder, "cpu.cfs_quota_us", 0) /
                                read_number(folder, "cpu.cfs_period_us", 0));
}

CgroupLimits cgroup_limits(const char *membership, const char *mount) {
    CgroupLimits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file) {
        return limits;
    }
    // A line is "ID:CONTROLLERS:PATH". Version 1 mounts a hierarchy in a folder that is named for
    // its controllers, and version 2 names none. A container may be shown its own cgroup as the
    // root: the folders of PATH are then missing, and the walk up ends at the right one.
    for (char line[PATH_MAX], folder[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *path = strsep(&rest, "\n");
        while (path) {
            snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, path);
            read_limits(folder, &limits);
            char *slash = strrchr(path, '/');
            if (!slash) {
                break;
            }
            *slash = '\0';
        }
    }
    fclose(file);
    return limits;
}

static CgroupLimits own_limits(void) {
    return cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

int machine_cores(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (int)maths_min(cores, ceil(own_limits().cores));
}

int64_t machine_memory_bytes(void) {
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (int64_t)maths_min(physical, own_limits().bytes);
}
