#include "api/tiled/encodings.h"

#include "api/files/data_uri.h"
#include "core/base/memory.h"

#include <endian.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define TOO_MANY SIZE_MAX

enum { PLAIN, ZLIB, GZIP, ZSTD };
static const char *const COMPRESSIONS[] = {"none", "zlib", "gzip", "zstd", NULL};

CellEncoding cell_encoding_of(const Node *layer) {
    static const char *const ENCODINGS[] = {"csv", "base64", NULL};
    bool is_base64 = node_choice(layer, "encoding", ENCODINGS);
    return (CellEncoding){is_base64, node_choice(layer, "compression", COMPRESSIONS)};
}

// Each of these readers returns how many bytes of cells there are, or TOO_MANY.

static size_t read_list(const Node *data, TileCell *cells, size_t count) {
    const Value *list = data->value;
    for (uint32_t i = 0; list->count == count && i < count; i++) {
        const Value *item = &list->items[i];
        double number = item->type == VALUE_NUMBER ? item->number : -1;
        if (number < 0 || number > UINT32_MAX || number != (TileCell)number) {
            // Exporters without unsigned numbers write a flipped tile as a negative one.
            Node node = node_at(data, i);
            number = (TileCell)node_whole(&node, NULL, NODE_REQUIRED, INT32_MIN, UINT32_MAX);
        }
        cells[i] = (TileCell)number;
    }
    return list->count * sizeof(TileCell);
}

static const char *skip_space(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\r' || *text == '\t') {
        text++;
    }
    return text;
}

static size_t read_csv(const Node *data, TileCell *cells, size_t count) {
    size_t found = 0;
    for (const char *at = skip_space(data->value->string); *at; found++) {
        const char *start = at;
        uint64_t number = 0;
        for (; *at >= '0' && *at <= '9' && number <= UINT32_MAX; at++) {
            number = number * 10 + (uint64_t)(*at - '0');
        }
        const char *next = skip_space(at);
        if (at == start || number > UINT32_MAX || (next == at && *at && *at != ',')) {
            int shown = (int)strcspn(start, ", \t\r\n");
            node_fail(data, "cell %zu is \"%.*s\", which is no tile number", found + 1,
                      shown < 40 ? shown : 40, start);
            break;
        }
        if (found < count) {
            cells[found] = (TileCell)number;
        }
        at = *next == ',' ? skip_space(next + 1) : next;
    }
    return found * sizeof(TileCell);
}

static size_t read_deflated(const Node *data, const Buffer *packed, TileCell *cells, size_t size) {
    enum { EITHER_HEADER = 32 };
    z_stream stream = {.next_in = (const Bytef *)packed->bytes,
                       .avail_in = (uInt)packed->size,
                       .next_out = (Bytef *)cells,
                       .avail_out = (uInt)size,
                       .zalloc = mem_zalloc,
                       .zfree = mem_zfree};
    int status = inflateInit2(&stream, MAX_WBITS + EITHER_HEADER);
    if (status == Z_OK) {
        status = inflate(&stream, Z_FINISH);
    }
    bool has_more = status == Z_BUF_ERROR && stream.avail_in;
    if (status == Z_MEM_ERROR) {
        node_no_memory(data);
    } else if (status != Z_STREAM_END && !has_more) {
        node_fail(data, "the compressed tiles cannot be read: %s",
                  stream.msg ? stream.msg : "they are cut off");
    }
    inflateEnd(&stream);
    return has_more ? TOO_MANY : stream.total_out;
}

static size_t read_zstd(const Node *data, const Buffer *packed, TileCell *cells, size_t size) {
    size_t result = ZSTD_decompress(cells, size, packed->bytes, packed->size);
    ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
    if (code == ZSTD_error_memory_allocation) {
        node_no_memory(data);
    } else if (code != ZSTD_error_no_error && code != ZSTD_error_dstSize_tooSmall) {
        node_fail(data, "the compressed tiles cannot be read: %s", ZSTD_getErrorString(code));
    }
    return code == ZSTD_error_no_error ? result : TOO_MANY;
}

static size_t read_base64(const Node *data, unsigned compression, TileCell *cells, size_t count) {
    Buffer packed = {0};
    size_t size = count * sizeof(TileCell), found = 0;
    if (!base64_read(data->value->string, data->value->count, &packed, data->err)) {
        node_place_failure(data);
    } else if (compression == PLAIN) {
        found = packed.size;
        memcpy(cells, packed.bytes, found < size ? found : size);
    } else {
        found = (compression == ZSTD ? read_zstd : read_deflated)(data, &packed, cells, size);
    }
    buffer_free(&packed);
    for (size_t i = 0; found == size && i < count; i++) {
        cells[i] = le32toh(cells[i]);
    }
    return found;
}

bool cell_encoding_read(CellEncoding encoding, const Node *data, TileCell *cells, size_t count) {
    if (!node_ok(data)) {
        return false;
    }
    size_t found = 0;
    if (value_is(data->value, VALUE_LIST)) {
        found = read_list(data, cells, count);
    } else if (!value_is(data->value, VALUE_STRING)) {
        return node_expected(data, "the tiles, as a list or as text");
    } else if (encoding.is_base64) {
        found = read_base64(data, encoding.compression, cells, count);
    } else {
        found = read_csv(data, cells, count);
    }
    if (found != count * sizeof(TileCell)) {
        bool is_known = found != TOO_MANY;
        return is_known ? node_fail(data, "expected %zu tiles, found %.11g", count, found / 4.0)
                        : node_fail(data, "expected %zu tiles, found more", count);
    }
    return node_ok(data);
}
