// The handlers for assets and documents, and for checking one. None is for the I/O thread.
#pragma once

#include "server/http/request.h"
#include "server/store/store.h"

void assets_post(Request *request);
void assets_get(Request *request);
void assets_delete(Request *request);

void documents_post(Request *request);
void documents_get(Request *request);
void documents_delete(Request *request);
void documents_list(Request *request);
void documents_check(Request *request);

// Answers with a page of ids, as `{KEY: [{"id"}], "next"}`.
void stored_list(Request *request, StoreKind kind, const char *key);
