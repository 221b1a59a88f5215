#include "clients/cli/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OWN_FILES "/proc/self/fd/"

enum { READ_SIZE = 1 << 16 };

// The open file's temporary name, or "". It is global for the sake of the signal handler.
static char temporary[PATH_MAX + sizeof ".2147483647.part"];
static char destination[PATH_MAX]; // What it is to become, with links followed.

static bool fail(const char *doing, const char *path, Error *err) {
    return error_set(err, ERROR_FILE, "cannot %s %s: %s", doing, path, strerror(errno));
}

static bool read_all(FILE *stream, const char *path, Buffer *out, Error *err) {
    while (!feof(stream)) {
        char *room = buffer_room(out, READ_SIZE);
        if (!room) {
            error_no_memory(err);
            return error_prefix(err, "%s: ", path);
        }
        out->size += fread(room, 1, READ_SIZE, stream);
        if (ferror(stream)) {
            return fail("read", path, err);
        }
    }
    return true;
}

Blob *disk_read(const char *path, Error *err) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    Buffer bytes = {0};
    Blob *blob = NULL;
    if (!stream) {
        fail("read", path, err);
    } else if (read_all(stream, path, &bytes, err) && !(blob = blob_from_buffer(&bytes))) {
        error_no_memory(err);
    }
    if (stream && stream != stdin) {
        fclose(stream);
    }
    buffer_free(&bytes);
    return blob;
}

static void remove_temporary(int signal_number) {
    unlink(temporary);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void name_temporary(void) {
    static const int SIGNALS[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                                  SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        if (signal(SIGNALS[i], remove_temporary) == SIG_IGN) {
            signal(SIGNALS[i], SIG_IGN); // As under nohup.
        }
    }
    snprintf(temporary, sizeof temporary, "%s.%d.part", destination, (int)getpid());
}

// Some file systems, NFS among them, have no unnamed files.
static FILE *open_temporary(AtomicFile *file) {
    char folder[sizeof destination];
    memcpy(folder, destination, sizeof folder);
    int descriptor = access(OWN_FILES, F_OK) == 0
                         ? open(dirname(folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE)
                         : -1;
    file->is_unnamed = descriptor >= 0;
    if (file->is_unnamed) {
        return fdopen(descriptor, "wb");
    }
    name_temporary();
    FILE *stream = fopen(temporary, "wbxe");
    if (!stream) {
        temporary[0] = '\0';
    }
    return stream;
}

bool atomic_file_open(AtomicFile *file, const char *path, Error *err) {
    struct stat status;
    signal(SIGXFSZ, SIG_IGN); // Past `ulimit -f` a write then fails, as on a full disk.
    // Only a link that leads to a named file is followed: /dev/stdout may lead to a pipe.
    if (strncmp(path, "/dev/", strlen("/dev/")) == 0 || !realpath(path, destination)) {
        snprintf(destination, sizeof destination, "%s", path);
    }
    bool exists = lstat(destination, &status) == 0;
    *file = (AtomicFile){.path = path};
    if (strcmp(path, "-") == 0) {
        *file = (AtomicFile){.path = "standard output", .stream = stdout};
    } else if (exists && !S_ISREG(status.st_mode)) {
        file->stream = fopen(path, "wbe"); // A pipe or a device must stay what it is.
    } else if ((file->stream = open_temporary(file)) && exists) {
        fchmod(fileno(file->stream), status.st_mode & ACCESSPERMS);
    }
    return file->stream || fail("write", path, err);
}

// Flushes, since a program at the other end of a pipe may be waiting.
bool atomic_file_write(AtomicFile *file, const Rope *bytes, Error *err) {
    ARRAY_EACH(piece, &bytes->pieces) {
        if (fwrite((*piece)->bytes, 1, (*piece)->size, file->stream) != (*piece)->size) {
            return fail("write", file->path, err);
        }
    }
    return fflush(file->stream) == 0 || fail("write", file->path, err);
}

static bool close_stream(AtomicFile *file) {
    FILE *stream = file->stream;
    file->stream = NULL;
    return !stream || stream == stdout || fclose(stream) == 0;
}

// A link cannot replace a file, so the new file goes by way of the temporary name.
static bool link_temporary(const AtomicFile *file) {
    char own[sizeof OWN_FILES "2147483647"];
    snprintf(own, sizeof own, OWN_FILES "%d", fileno(file->stream));
    name_temporary();
    if (linkat(AT_FDCWD, own, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) != 0) {
        temporary[0] = '\0';
    }
    return temporary[0];
}

bool atomic_file_commit(AtomicFile *file, Error *err) {
    if ((file->is_unnamed && !link_temporary(file)) || !close_stream(file) ||
        (temporary[0] && rename(temporary, destination) != 0)) {
        return fail("write", file->path, err);
    }
    temporary[0] = '\0';
    return true;
}

void atomic_file_discard(AtomicFile *file) {
    close_stream(file);
    if (temporary[0]) {
        unlink(temporary);
        temporary[0] = '\0';
    }
}

bool disk_write(const char *path, const Rope *bytes, Error *err) {
    AtomicFile file = {0};
    bool ok = atomic_file_open(&file, path, err) && atomic_file_write(&file, bytes, err) &&
              atomic_file_commit(&file, err);
    atomic_file_discard(&file);
    return ok;
}
