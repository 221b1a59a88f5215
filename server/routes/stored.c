// The handlers for what is in the store, and for checking a document. None is for the I/O thread.
#include "api/json/write.h"
#include "core/base/memory.h"
#include "server/documents/library.h"
#include "server/routes/table.h"

#include <math.h>

enum { PAGE_SIZE = 100 };

static void answer_created(Request *request, const char *id) {
    Buffer body = {0};
    json_begin_object(&body);
    json_member_string(&body, "id", id);
    json_end_line(&body);
    reply_header(request, "Location", "%s/%s", request->route->path, id);
    reply_json(request, 201, &body);
}

static void answer_content(Request *request, StoreKind kind, const char *media_type) {
    Error err;
    Rope body = {0};
    Blob *bytes = store_get(request->context, kind, request->id, &err);
    if (!bytes) {
        reply_error(request, &err);
        return;
    }
    if (!rope_append(&body, bytes)) {
        reply_no_memory(request);
        return;
    }
    if (kind == STORE_ASSET) {
        // Anyone's bytes, which a browser must never run as a page of this origin.
        reply_header(request, "Content-Disposition", "attachment");
    }
    reply_rope(request, 200, media_type, &body);
}

static void answer_deleted(Request *request, bool is_deleted, const Error *err) {
    if (is_deleted) {
        reply_empty(request, 204);
    } else {
        reply_error(request, err);
    }
}

void assets_post(Request *request) {
    const char *type = request_header(request, "Content-Type");
    if (type && strcasestr(type, "multipart/form-data")) {
        reply_problem(
            request, ERROR_PARAMETER,
            "an asset is the body itself, not a form: with curl, use --data-binary @FILE");
        return;
    }
    Error err;
    // An asset is its very bytes, so here only the header says that they are to be inflated.
    const char *coding = request_header(request, "Content-Encoding");
    bool is_plain = !coding || !strcasestr(coding, "gzip") || request_body(request, &err);
    Blob *body = is_plain ? request_take_body(request) : NULL;
    AssetId id = body ? asset_id_of(body->bytes, body->size) : (AssetId){0};
    StoreItem asset = {id.text, body ? body->bytes : NULL, body ? body->size : 0};
    int64_t ttl_ms = isnan(request->params.ttl) ? 0 : (int64_t)request->params.ttl;
    bool is_stored = body && store_put_asset(request->context, &asset, ttl_ms, &err);
    blob_release(body);
    if (is_stored) {
        answer_created(request, id.text);
    } else {
        reply_error(request, &err);
    }
}

void assets_get(Request *request) {
    answer_content(request, STORE_ASSET, "application/octet-stream");
}

void assets_delete(Request *request) {
    Error err;
    answer_deleted(request, store_delete(request->context, STORE_ASSET, request->id, &err), &err);
}

// Reads the document in the request's body. Call packed_document_free either way.
static bool pack_body(Request *request, PackedDocument *packed, Errors *errors) {
    Error err;
    Upload upload = {0};
    *packed = (PackedDocument){0};
    halt_allow_ms(&request->halt, request->config->limits.work_ms);
    Blob *body = request_body(request, &err);
    bool is_packed = false;
    if (body && upload_read(&upload, body, request_header(request, "Content-Type"),
                            &request->config->limits, &err)) {
        DocumentDesc desc = {.text = upload.text->bytes,
                             .size = upload.text->size,
                             .name = upload.name,
                             .overrides = request->params.overrides,
                             .override_count = request->params.override_count,
                             .halt = &request->halt};
        is_packed = library_pack(request->context, desc, &upload, packed, errors);
    } else {
        errors_push(errors, &err);
    }
    upload_free(&upload);
    return is_packed;
}

void documents_post(Request *request) {
    const Library *library = request->context;
    PackedDocument packed;
    Errors errors = {0};
    Error err;
    if (!pack_body(request, &packed, &errors)) {
        reply_errors(request, &errors);
    } else if (!store_put_document(library->store, &packed.stored, &err)) {
        reply_error(request, &err);
    } else {
        answer_created(request, packed.stored.text.id);
    }
    packed_document_free(&packed);
    errors_free(&errors);
}

void documents_check(Request *request) {
    PackedDocument packed;
    Errors errors = {0};
    if (pack_body(request, &packed, &errors)) {
        Buffer body = {0};
        json_begin_object(&body);
        json_member_bool(&body, "valid", true);
        json_end_line(&body);
        reply_json(request, 200, &body);
    } else {
        reply_errors(request, &errors);
    }
    packed_document_free(&packed);
    errors_free(&errors);
}

void documents_get(Request *request) {
    answer_content(request, STORE_DOCUMENT, "application/json");
}

void documents_delete(Request *request) {
    Error err;
    answer_deleted(request, library_delete(request->context, request->id, &err), &err);
}

static void write_page(Buffer *out, const char *key, const StorePage *page) {
    Value next = {0};
    json_begin_object(out);
    json_member_list(out, key);
    for (size_t i = 0; i < page->count; i++) {
        json_item_object(out);
        json_member_string(out, "id", page->ids[i].text);
        json_end_object(out);
        next = page->has_more ? value_string(page->ids[i].text) : next;
    }
    json_end_list(out);
    json_member_value(out, "next", &next);
    json_end_line(out);
}

// Answers with a page of ids, as `{KEY: [{"id"}], "next"}`.
static void answer_list(Request *request, StoreKind kind, const char *key) {
    const Params *params = &request->params;
    size_t capacity = isnan(params->limit) ? PAGE_SIZE : (size_t)params->limit;
    StorePage page = {.ids = mem_zeroed(capacity, sizeof(StoreId)), .capacity = capacity};
    Error err;
    if (!page.ids) {
        reply_no_memory(request);
    } else if (store_list(request->context, kind, params->after ? params->after : "", &page,
                          &err)) {
        Buffer body = {0};
        write_page(&body, key, &page);
        reply_json(request, 200, &body);
    } else {
        reply_error(request, &err);
    }
    mem_free(page.ids);
}

void documents_list(Request *request) {
    answer_list(request, STORE_DOCUMENT, "documents");
}

void sessions_list(Request *request) {
    answer_list(request, STORE_SESSION, "sessions");
}
