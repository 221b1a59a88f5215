// The room that an SQLite store holds on its disk, so that it can be read and emptied when the disk
// is full. Both need writes, and a write needs the write-ahead log (WAL). So two things are kept
// true, by refusing a transaction that adds to the store before it commits:
//
// - The database file has blocks for every page that the WAL holds, and some to spare. So the WAL
//   can always be folded into it, and then starts again from its beginning.
// - The WAL's file has blocks for the largest deletion. This is the reserve.
//
// Call these with the writer's lock held.
#pragma once

#include "core/base/error.h"

#include <sqlite3.h>
#include <stdint.h>

enum {
    DATABASE_PAGE_BYTES = 4096,
    DATABASE_APPLICATION_ID = 0x466C6970, // "Flip".
    DATABASE_SPARE_BYTES = 128 << 10,     // For claims and deletions, which can also split a page.
};

typedef struct Disk {
    sqlite3 *db; // NULL for a store in memory, and until disk_open.
    int log;     // The WAL. SQLite holds no lock on that file which closing it could drop.
    int64_t reserve_bytes;
    bool is_tight; // The disk has been full, so the WAL is kept within the reserve.
} Disk;

// SQLite deletes the WAL when it closes, so between runs a file of its own holds the reserve.
void disk_release_parked_reserve(const char *path);

bool disk_open(Disk *disk, sqlite3 *db, Error *err);
void disk_close(Disk *disk); // Also closes `db`.

// Each returns whether the blocks are there now.
bool disk_hold_database(Disk *disk, int64_t bytes);
bool disk_hold_reserve(Disk *disk, int64_t bytes); // At least `bytes` from now on, if it succeeds.

// Folds the WAL into the database, and gives back what its file holds beyond the reserve. From then
// on the WAL is kept small. Not within a transaction.
void disk_fold_log(Disk *disk);
