#include "server/base/libraries.h"

#include "api/json/write.h"
#include "core/base/hash.h"
#include "core/codec/libraries.h"
#include "core/lua/libraries.h"
#include "core/text/libraries.h"

#include <pthread.h>
#include <string.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static Libraries in_use;
static uint64_t key;

static void find_libraries(void) {
    text_list_libraries(&in_use);
    codec_list_libraries(&in_use);
    sandbox_list_libraries(&in_use);
    for (size_t i = 0; i < in_use.count; i++) {
        const char *version = in_use.items[i].version;
        key = hash_mix(key, hash_bytes(version, strlen(version)));
    }
}

uint64_t libraries_key(void) {
    pthread_once(&once, find_libraries);
    return key;
}

void libraries_write(Buffer *out) {
    pthread_once(&once, find_libraries);
    json_begin_object(out);
    for (size_t i = 0; i < in_use.count; i++) {
        const LibraryVersion *library = &in_use.items[i];
        json_member_string(out, library->name, library->version);
    }
    json_end_object(out);
}
