#include "clients/cli/inputs.h"

#include "clients/cli/disk.h"

#include <unistd.h>

static bool add(Inputs *inputs, Input input, Error *err) {
    return ARRAY_PUSH(inputs, input) || error_no_memory(err);
}

bool inputs_add(Inputs *inputs, const char *path, Error *err) {
    struct stat status;
    bool exists =
        (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0;
    return !exists || add(inputs, (Input){.device = status.st_dev, .inode = status.st_ino}, err);
}

static bool add_each(Inputs *inputs, const Texts *paths, Error *err) {
    ARRAY_EACH(path, paths) {
        if (!inputs_add(inputs, *path, err)) {
            return false;
        }
    }
    return true;
}

static bool add_used(Inputs *inputs, const char *folder, const File *file, Error *err) {
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", file->path[0] == '/' ? "" : folder, file->path);
    uint32_t before = inputs->count;
    bool ok = path.failed ? error_no_memory(err) : inputs_add(inputs, buffer_string(&path), err);
    buffer_free(&path);
    return ok && (inputs->count > before || add(inputs, (Input){.bytes = file->bytes}, err));
}

bool inputs_list(Inputs *inputs, const Options *options, const SourceFile *source, Error *err) {
    size_t count;
    const File *used = files_used(source->files, &count);
    bool ok = add_each(inputs, &options->documents, err) &&
              add_each(inputs, &options->fonts, err) && add_each(inputs, &options->plugins, err);
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_used(inputs, source->folder, &used[i], err);
    }
    return ok;
}

static bool is_same(const Input *input, const char *path, const struct stat *status) {
    if (!input->bytes) {
        return input->device == status->st_dev && input->inode == status->st_ino;
    }
    size_t size = input->bytes->size;
    Blob *there = (size_t)status->st_size == size ? disk_read(path, &(Error){0}) : NULL;
    bool is_equal = there && blob_equals(there, input->bytes->bytes, size);
    blob_release(there);
    return is_equal;
}

bool inputs_check_output(const Inputs *inputs, const char *path, Error *err) {
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return true;
    }
    ARRAY_EACH(input, inputs) {
        if (is_same(input, path, &status)) {
            return error_set(err, ERROR_PARAMETER,
                             "%s is an input, and would be overwritten: name another output", path);
        }
    }
    return true;
}
