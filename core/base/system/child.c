#include "core/base/system/child.h"

#include "core/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FEED_POLL_MS = 20, // How soon a halt is noticed.
    EXIT_POLL_MS = 2,
    NICENESS = 5, // The child yields to this process's own threads, but is never starved.
    INPUT_BUFFER_BYTES = 1 << 20,
    EXIT_CANNOT_RUN = 127,
};

static bool is_program(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

char *child_find_program(const char *name) {
    if (strchr(name, '/')) {
        return is_program(name) ? mem_copy_string(name) : NULL;
    }
    for (const char *folder = getenv("PATH"); folder && *folder; folder += *folder == ':') {
        char path[PATH_MAX];
        int length = (int)strcspn(folder, ":");
        int size = snprintf(path, sizeof path, "%.*s/%s", length, folder, name);
        if (*folder == '/' && size < PATH_MAX && is_program(path)) {
            return mem_copy_string(path);
        }
        folder += length;
    }
    return NULL;
}

static void lower_limit(int resource, size_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most < limit.rlim_cur) {
        setrlimit(resource, &(struct rlimit){most, most});
    }
}

// Runs between vfork and exec, in the parent's memory, so it makes only system calls.
static _Noreturn void become_child(const ChildDesc *desc, const int files[3], pid_t parent) {
    for (int number = 1; number < NSIG; number++) {
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
    // Its own group, so that Ctrl-C in a terminal is the parent's to handle.
    bool ok = setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
    // By way of copies, since any of the files may itself have a number below 3.
    int copies[3];
    for (int i = 0; i < 3; i++) {
        copies[i] = fcntl(files[i], F_DUPFD, 3);
    }
    for (int i = 0; i < 3; i++) {
        ok = ok && dup2(copies[i], i) == i;
    }
    closefrom(3);
    lower_limit(RLIMIT_DATA, desc->data_bytes_max);
    lower_limit(RLIMIT_FSIZE, desc->file_bytes_max);
    lower_limit(RLIMIT_CORE, 0);
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (ok) {
        execve(desc->arguments[0], (char *const *)desc->arguments, (char *const[]){NULL});
    }
    _exit(EXIT_CANNOT_RUN);
}

// fork would copy a large process's page tables while all its threads wait, and posix_spawn can set
// neither limits nor the signal for the parent's death.
static pid_t spawn(const ChildDesc *desc, const int files[3]) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t parent = getpid();
    pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (pid == 0) {
        become_child(desc, files, parent); // NOLINT(clang-analyzer-unix.Vfork)
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pid;
}

bool child_start(Child *child, const ChildDesc *desc, Error *err) {
    signal(SIGCHLD, SIG_DFL); // If it was inherited as ignored, no exit status would be kept.
    *child = CHILD_NONE;
    // A socket, since unlike a pipe it can be written to without the risk of SIGPIPE.
    int ends[2] = {-1, -1};
    bool ok = (child->output = memfd_create("output", MFD_CLOEXEC)) >= 0 &&
              (child->log = memfd_create("log", MFD_CLOEXEC)) >= 0 &&
              socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    child->input = ends[0];
    pid_t pid = ok ? spawn(desc, (int[]){ends[1], child->output, child->log}) : -1;
    if (pid < 0) {
        error_set(err, ERROR_UNAVAILABLE, "a process cannot be started: %s", strerror(errno));
    }
    if (ok) {
        setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &(int){INPUT_BUFFER_BYTES}, sizeof(int));
        close(ends[1]);
    }
    child->pid = pid > 0 ? pid : 0;
    return pid > 0;
}

bool child_feed(Child *child, const void *bytes, size_t size, bool *is_closed, const Halt *halt,
                Error *err) {
    *is_closed = false;
    for (size_t at = 0; at < size && !*is_closed;) {
        ssize_t sent =
            send(child->input, (const char *)bytes + at, size - at, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0) {
            at += (size_t)sent;
        } else if (errno != EAGAIN && errno != EINTR) {
            *is_closed = true;
        } else if (halt_check(halt, err)) {
            poll(&(struct pollfd){.fd = child->input, .events = POLLOUT}, 1, FEED_POLL_MS);
        } else {
            return false;
        }
    }
    return true;
}

// Until it is reaped, the child keeps its number from being given to another process or group.
static void kill_and_reap(Child *child) {
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    while (waitpid(child->pid, &child->status, 0) < 0 && errno == EINTR) {
    }
    child->pid = 0;
}

bool child_finish(Child *child, const Halt *halt, Error *err) {
    shutdown(child->input, SHUT_WR);
    siginfo_t ended = {0};
    while (waitid(P_PID, (id_t)child->pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           !ended.si_pid) {
        if (!halt_check(halt, err)) {
            return false;
        }
        poll(NULL, 0, EXIT_POLL_MS);
    }
    kill_and_reap(child);
    return true;
}

void child_close(Child *child) {
    if (child->pid) {
        kill_and_reap(child);
    }
    const int files[] = {child->input, child->output, child->log};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        if (files[i] >= 0) {
            close(files[i]);
        }
    }
    *child = CHILD_NONE;
}

size_t child_file_size(int file) {
    struct stat about;
    return fstat(file, &about) == 0 ? (size_t)about.st_size : 0;
}

bool child_file_read(int file, Buffer *out) {
    size_t size = child_file_size(file);
    char *room = buffer_room(out, size);
    for (size_t at = 0; room && at < size;) {
        ssize_t count = pread(file, room + at, size - at, (off_t)at);
        if (count <= 0) {
            return false;
        }
        at += (size_t)count;
    }
    out->size += room ? size : 0;
    return room != NULL;
}
