#include "core/base/system/machine.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/flipbook-XXXXXX";

static void enter_folder(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk) {
    (void)about, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

TestSuite(cgroups, .init = enter_folder, .fini = remove_folder);

static void put(const char *name, const char *text) {
    char path[128];
    snprintf(path, sizeof path, "%s", name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    cr_assert_not_null(file);
    fputs(text, file);
    fclose(file);
}

static void expect_limits(double cores, double bytes) {
    CgroupLimits limits = cgroup_limits("self", "fs");
    cr_expect(limits.cores == cores && limits.bytes == bytes, "%g cores, %g bytes", limits.cores,
              limits.bytes);
}

Test(cgroups, the_tightest_limit_of_a_unit_and_its_slices_holds) {
    expect_limits(INFINITY, INFINITY);
    put("self", "0::/system.slice/a:b.service\n");
    put("fs/system.slice/a:b.service/cpu.max", "max 100000\n");
    put("fs/system.slice/a:b.service/memory.max", "max\n");
    put("fs/system.slice/other.service/memory.max", "1\n");
    expect_limits(INFINITY, INFINITY);
    put("fs/system.slice/cpu.max", "150000 100000\n");
    put("fs/system.slice/memory.max", "9000\n");
    put("fs/system.slice/a:b.service/memory.high", "5000\n");
    expect_limits(1.5, 5000);
}

Test(cgroups, version_1_has_a_hierarchy_for_each_controller) {
    put("self", "4:memory:/a/b\n2:cpu,cpuacct:/c\n1:name=systemd:/a\n0::/\n");
    put("fs/memory/a/b/memory.limit_in_bytes", "9223372036854771712\n");
    put("fs/memory/a/memory.limit_in_bytes", "4096\n");
    put("fs/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("fs/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("fs/cpu,cpuacct/c/cpu.cfs_quota_us", "100000\n");
    put("fs/cpu,cpuacct/c/cpu.cfs_period_us", "50000\n");
    expect_limits(2, 4096);
}

Test(cgroups, a_container_sees_its_own_as_the_root) {
    put("self", "4:memory:/docker/0123\n");
    put("fs/memory/memory.limit_in_bytes", "8192\n");
    expect_limits(INFINITY, 8192);
}
