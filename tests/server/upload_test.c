#include "core/base/memory.h"
#include "server/documents/upload.h"

#include <criterion/criterion.h>

#define TYPE "Multipart/Form-Data; charset=utf-8; boundary=\"a b\""
#define PART(attributes, content) \
    "--a b\r\nContent-Disposition: form-data; " attributes "\r\n\r\n" content "\r\n"

static const char FORM[] =
    "a preamble\r\n" PART("name=file; filename=\"art\\a;b=%22c\\\".png\"", "")
        PART("filename=\"maps/é.tmx\"; name=\"document\"", "x\r\n--a c\r\n")
            PART("name=\"tiles.tsx\"\r\nContent-Type: text/xml", "t") "--a b--";

static Upload upload;
static Error err;

static void forget(void) {
    upload_free(&upload);
}

TestSuite(upload, .fini = forget);

static bool read_form(const char *type, const char *text, size_t size) {
    upload_free(&upload);
    Blob *body = blob_copy(text, size);
    bool is_read =
        body ? upload_read(&upload, body, type, &LIMITS_DEFAULT, &err) : error_no_memory(&err);
    blob_release(body);
    return is_read;
}

Test(upload, a_form_is_read_as_clients_write_it) {
    cr_assert(read_form(TYPE, FORM, strlen(FORM)), "%s", err.message);
    cr_expect_str_eq(upload.name, "maps/é.tmx");
    cr_expect_str_eq((char *)upload.text->bytes, "x\r\n--a c\r\n");
    cr_assert_eq(upload.parts.count, 2);
    cr_expect_str_eq(upload.parts.items[0].path, "art\\a;b=\"c\".png");
    cr_expect_eq(upload.parts.items[0].bytes->size, 0);
    cr_expect_str_eq(upload.parts.items[1].path, "tiles.tsx");
}

Test(upload, any_other_body_is_the_document) {
    cr_assert(read_form("application/x-www-form-urlencoded", "{}", 2));
    cr_expect_str_eq((char *)upload.text->bytes, "{}");
    cr_expect(!upload.name && !upload.parts.count);
}

Test(upload, a_form_that_is_cut_short_anywhere_is_refused) {
    for (size_t size = 0; size < strlen(FORM); size++) {
        cr_assert_not(read_form(TYPE, FORM, size), "%zu", size);
        cr_assert_eq(err.code, ERROR_REQUEST);
    }
}

Test(upload, a_mistake_is_refused_with_its_cause) {
    const char *const cases[][3] = {
        {"multipart/form-data", FORM, "needs a boundary"},
        {TYPE, PART("name=file; filename=a", "") "--a b--", "no part named"},
        {TYPE, PART("name=document", "") PART("name=document", "") "--a b--", "two parts"},
        {TYPE, PART("nom=x", "") "--a b--", "no name"},
        {TYPE, PART("name=\"\xe9\"", "") "--a b--", "UTF-8"},
        {TYPE, "--a b\r\nContent-Type: x\r\n--a b--", "no end"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_not(read_form(cases[i][0], cases[i][1], strlen(cases[i][1])));
        cr_expect(strstr(err.message, cases[i][2]), "%zu: %s", i, err.message);
    }
}

Test(upload, each_allocation_that_fails_gives_an_error) {
    for (long count = 0;; count++) {
        mem_fail_after(count);
        bool is_read = read_form(TYPE, FORM, strlen(FORM));
        if (mem_fail_after(-1)) {
            cr_assert(is_read && count > 3);
            break;
        }
        cr_assert(!is_read && err.code == ERROR_MEMORY);
    }
}
