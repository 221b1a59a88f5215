#include "server/store/disk.h"

#include "core/base/maths.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    RESERVE_BYTES = 2 << 20,
    INDEX_BYTES = 32 << 10, // Of the WAL's index, which SQLite needs in order to open the store.
};

#define PARKED_RESERVE "%s-reserve"

void disk_release_parked_reserve(const char *path) {
    char parked[PATH_MAX + 16];
    snprintf(parked, sizeof parked, PARKED_RESERVE, path);
    unlink(parked);
}

// A very small disk, or a low `ulimit -f`, must still leave room for something to be stored.
static int64_t first_reserve(int log) {
    double bytes = RESERVE_BYTES;
    struct statvfs disk;
    struct rlimit file;
    if (fstatvfs(log, &disk) == 0 && disk.f_blocks) {
        bytes = maths_min(bytes, (double)disk.f_blocks * (double)disk.f_frsize / 4);
    }
    if (getrlimit(RLIMIT_FSIZE, &file) == 0) {
        bytes = maths_min(bytes, (double)file.rlim_cur);
    }
    return (int64_t)bytes;
}

bool disk_open(Disk *disk, sqlite3 *db, Error *err) {
    const char *path = sqlite3_filename_wal(sqlite3_db_filename(db, "main"));
    int log = open(path, O_RDWR | O_CLOEXEC);
    if (log < 0) {
        return error_set(err, ERROR_UNAVAILABLE, "cannot open %s: %s", path, strerror(errno));
    }
    *disk = (Disk){.db = db, .log = log, .reserve_bytes = first_reserve(log)};
    // SQLite acts on a size hint only once it has a chunk size.
    sqlite3_file_control(db, "main", SQLITE_FCNTL_CHUNK_SIZE, &(int){DATABASE_PAGE_BYTES});
    return true;
}

void disk_close(Disk *disk) {
    char parked[PATH_MAX + 16];
    snprintf(parked, sizeof parked, PARKED_RESERVE, sqlite3_db_filename(disk->db, "main"));
    close(disk->log);
    sqlite3_close(disk->db);
    int fd = open(parked, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    if (fd >= 0) {
        // In two steps, since the second fails if the reserve is all that `ulimit -f` allows.
        posix_fallocate(fd, 0, disk->reserve_bytes);
        posix_fallocate(fd, disk->reserve_bytes, INDEX_BYTES + DATABASE_SPARE_BYTES);
        close(fd);
    }
}

bool disk_hold_database(Disk *disk, int64_t bytes) {
    return sqlite3_file_control(disk->db, "main", SQLITE_FCNTL_SIZE_HINT,
                                &(sqlite3_int64){bytes}) == SQLITE_OK;
}

static void limit_log(Disk *disk, int64_t bytes) {
    char pragma[64];
    snprintf(pragma, sizeof pragma, "PRAGMA journal_size_limit = %" PRId64, bytes);
    sqlite3_exec(disk->db, pragma, NULL, NULL, NULL);
}

bool disk_hold_reserve(Disk *disk, int64_t bytes) {
    bytes = bytes > disk->reserve_bytes ? bytes : disk->reserve_bytes;
    if (lseek(disk->log, 0, SEEK_END) < bytes && posix_fallocate(disk->log, 0, bytes) != 0) {
        return false;
    }
    if (bytes > disk->reserve_bytes && disk->is_tight) {
        limit_log(disk, bytes);
    }
    disk->reserve_bytes = bytes;
    return true;
}

void disk_fold_log(Disk *disk) {
    disk->is_tight = true;
    limit_log(disk, disk->reserve_bytes);
    sqlite3_wal_autocheckpoint(disk->db, (int)(disk->reserve_bytes / DATABASE_PAGE_BYTES / 2));
    sqlite3_wal_checkpoint_v2(disk->db, "main", SQLITE_CHECKPOINT_RESTART, NULL, NULL);
    if (lseek(disk->log, 0, SEEK_END) > disk->reserve_bytes) {
        // SQLite cuts the file at the next commit, so here is one that changes nothing.
        char pragma[64];
        snprintf(pragma, sizeof pragma, "PRAGMA application_id = %d", DATABASE_APPLICATION_ID);
        sqlite3_exec(disk->db, pragma, NULL, NULL, NULL);
    }
}
