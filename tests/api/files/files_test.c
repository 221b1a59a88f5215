#include "api/files/files.h"

#include "api/files/paths.h"
#include "api/json/parse.h"
#include "api/problem/problem.h"
#include "tests/support/letters.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ID_OF_ABC "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

static Arena arena;
static File parts[8];
static Files *files;
static Limits limits;

static void finish(void) {
    files_destroy(files);
    files = NULL;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        blob_release(parts[i].bytes);
        parts[i] = (File){0};
    }
}

static void finish_all(void) {
    finish();
    arena_free(&arena);
}

TestSuite(files, .fini = finish_all);

// The first sample is the document, which is returned.
static Value begin(const Sample *samples, FilesDesc desc) {
    finish();
    for (desc.parts = parts; samples[desc.part_count + 1].text; desc.part_count++) {
        Sample sample = samples[desc.part_count + 1];
        parts[desc.part_count] = (File){sample.path, sample_blob(sample)};
    }
    limits = LIMITS_DEFAULT;
    files = files_create(&desc, &limits);
    Blob *text = sample_blob(samples[0]);
    Value document;
    Errors errors = {0};
    cr_assert(json_parse(text->bytes, text->size, &limits, &arena, &document, &(Error){0}));
    cr_assert(files_begin(files, samples[0].path, value_get(&document, "files"), &errors));
    blob_release(text);
    return document;
}

static void expect_file(const char *src, const char *text) {
    File file;
    Error err = {0};
    cr_assert(files_open(files, NULL, src, &file, &err), "%s", err.message);
    cr_expect_str_eq((const char *)file.bytes->bytes, text);
}

static void expect_no_file(const char *src, const char *mention) {
    Error err = {0};
    cr_expect_not(files_open(files, NULL, src, &(File){0}, &err), "%s", src);
    cr_expect(strstr(problem_detail(&err).text, mention), "%s", err.message);
}

Test(files, a_path_is_relative_to_its_holder_with_either_slash) {
    const char *const cases[][3] = {
        {NULL, "./a//b/../c", "a/c"},     {"maps/one.tmx", "..\\art\\a b", "art/a b"},
        {"a/b", "../../../c", "../../c"}, {"a\\b", "c/../../d/.", "d"},
        {"a/b", "/c/../d", "/d"},         {"a/b", "C:\\c\\d", "C:/c/d"},
        {"../a/b", "../../c", "../../c"}, {"a/b", "..c/...", "a/..c/..."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_str_eq(path_resolve(cases[i][0], cases[i][1], &arena), cases[i][2]);
    }
}

Test(files, data_uris_are_base64_or_percent_encoded) {
    begin(SAMPLES({NULL, "{}"}), (FilesDesc){0});
    expect_file("data:image/png;base64,YWJj", "abc");
    expect_file("DATA:;BASE64,YW\r\n I%3D", "ab");
    expect_file("data:;base64,YWI", "ab");
    expect_file("data:;base64,Pz8_Pj4-", "??"
                                         "?>>>");
    expect_file("data:text/plain,50% %C3%A9%", "50% é%");
    expect_file("data:;base64,", "");
    expect_no_file("data:;base64,YW*j", "base64");
    expect_no_file("data:image/png", "comma");
}

Test(files, parts_come_before_files_and_whole_paths_before_base_names) {
    begin(SAMPLES({"game/doc", "{'files': {'a': 'data:,files a', 'x/b': 'data:,files b', "
                               "'c': 'data:,files c', '$comment': 'free'}}"},
                  {".\\game\\a", "part a"}, {"b", "part b"}),
          (FilesDesc){0});
    expect_file("a", "part a");
    expect_file("x/b", "files b");
    expect_file("y/b", "part b");
    expect_file("C:\\Users\\Zoë\\c", "files c");
}

Test(files, one_file_never_stands_for_two_paths) {
    begin(SAMPLES({NULL, "{}"}, {"a", "1"}, {"b", "1"}, {"b", "2"}, {"c", "3"}, {"c", "3"}),
          (FilesDesc){0});
    expect_file("one/a", "1");
    expect_file("two/../one/a", "1");
    expect_no_file("two/a", "both \"one/a\" and \"two/a\"");
    expect_no_file("b", "two different parts");
    expect_file("c", "3");
}

Test(files, what_cannot_be_found_is_explained) {
    begin(SAMPLES({NULL, "{}"}, {"art/Tiles.PNG", "1"}), (FilesDesc){0});
    expect_no_file("art/tiles.gif", "art/tiles.gif: no such file");
    expect_no_file("art/tiles.gif", "\"art/Tiles.PNG\"");
    expect_no_file("https://example.invalid/a.png", "nothing is fetched");
    expect_no_file(".", "names no file");
    expect_no_file("sha256:abc", "64 hex digits");
    expect_no_file(ID_OF_ABC, "has been uploaded");
}

static Blob *fetch(void *user, const char *id, Error *err) {
    ++*(int *)user;
    if (strcmp(id, ID_OF_ABC) != 0) {
        error_set(err, ERROR_UNAVAILABLE, "the store is away");
        return NULL;
    }
    return blob_copy("abc", 3);
}

Test(files, an_upload_is_fetched_once_and_no_part_can_pose_as_it) {
    int fetches = 0;
    begin(SAMPLES({NULL, "{'files': {'a': '" ID_OF_ABC "'}}"}, {ID_OF_ABC, "forged"}),
          (FilesDesc){.fetch = fetch, .user = &fetches});
    expect_file("a", "abc");
    expect_file(ID_OF_ABC, "abc");
    cr_expect_eq(fetches, 1);
    expect_no_file(asset_id_of("", 0).text, "the store is away");

    begin(SAMPLES({NULL, "{}"}, {ID_OF_ABC, "abc"}), (FilesDesc){0});
    expect_file(ID_OF_ABC, "abc");
}

Test(files, the_ids_written_into_a_document_need_no_name) {
    Value document =
        begin(SAMPLES({"maps/doc", "{'files': {'./../a': 'data:,hidden', 'kept': 'data:,'}}"},
                      {"a", "abc"}, {"unused", "x"}),
              (FilesDesc){0});
    expect_file("../a", "abc");
    size_t count = 0;
    cr_expect_str_eq(files_used(files, &count)->path, "a");
    cr_expect_eq(count, 1);

    cr_assert(files_write_ids(files, &document, &arena));
    const Value *listed = value_get(&document, "files");
    cr_expect_eq(listed->count, 2);
    cr_expect_str_eq(value_get(listed, "../a")->string, ID_OF_ABC);
    cr_expect_str_eq(value_get(listed, "kept")->string, "data:,");
}

Test(files, files_are_counted_against_their_limit_once_each) {
    begin(SAMPLES({NULL, "{}"}, {"a", "1"}, {"b", "2"}), (FilesDesc){0});
    limits.files = 1;
    expect_file("a", "1");
    expect_file("./a", "1");
    expect_no_file("b", "--max-files");
}

static void write_file(const char *path) {
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(path, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

Test(files, nothing_outside_the_assets_folder_is_read_unless_it_is_trusted) {
    char top[] = "/tmp/flipbook-XXXXXX";
    cr_assert(mkdtemp(top) && !chdir(top));
    cr_assert(!mkdir("art", 0700) && !mkdir("art/my maps", 0700) && !mkdir("art/.git", 0700) &&
              !mkdir("artless", 0700) && !mkfifo("art/pipe", 0600));
    const char *const written[] = {"art/my maps/a", "art/.env", "art/.git/a", "artless/secret"};
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        write_file(written[i]);
    }
    cr_assert(!symlink("my maps/a", "art/within") && !symlink("../artless", "art/out") &&
              !symlink(".env", "art/alias"));
    char absolute[64];
    snprintf(absolute, sizeof absolute, "%s/artless/secret", top);
    const char *const barred[] = {
        "../artless/secret", "out/secret", ".env", ".git/a", "alias", absolute};

    begin(SAMPLES({NULL, "{}"}), (FilesDesc){.folder = "art"});
    expect_file("my maps\\a", "art/my maps/a");
    expect_file("within", "art/my maps/a");
    expect_no_file("pipe", "not a regular file");
    expect_no_file("my maps", "not a regular file");
    for (size_t i = 0; i < COUNT_OF(barred); i++) {
        expect_no_file(barred[i], "no such file");
    }

    begin(SAMPLES({NULL, "{}"}), (FilesDesc){.folder = "art", .folder_is_trusted = true});
    for (size_t i = 0; i < COUNT_OF(barred); i++) {
        cr_expect(files_open(files, NULL, barred[i], &(File){0}, &(Error){0}), "%s", barred[i]);
    }
    expect_no_file("absent", "no such file");
    limits.decoded_bytes = 5;
    expect_no_file("within", "--max-decoded-bytes");
    cr_assert(!nftw(top, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

Test(files, a_name_in_another_case_is_found_if_just_one_file_matches) {
    begin(SAMPLES({NULL, "{'files': {'Déjà': 'data:,listed'}}"}, {"Art/Sky", "sky"}, {"sun", "sun"},
                  {"Ab", "first"}, {"aB", "second"}),
          (FilesDesc){0});
    expect_file("art/SKY", "sky");
    expect_file("Art/Sky", "sky");
    expect_file("far/Sun", "sun");
    expect_file("DÉJÀ", "listed");
    expect_file("aB", "second");
    expect_no_file("ab", "\"Ab\" and \"aB\" both differ from this name only in case");
}

Test(files, a_folder_is_searched_in_any_case_but_no_further_than_it_is_served) {
    char top[] = "/tmp/flipbook-XXXXXX";
    cr_assert(mkdtemp(top) && !chdir(top));
    cr_assert(!mkdir("in", 0700) && !mkdir("in/Art", 0700) && !mkdir("in/art", 0700) &&
              !mkdir("out", 0700) && !symlink("../out", "in/link"));
    const char *const written[] = {"in/Art/Sky", "in/Art/a", "in/art/a", "in/.env", "out/secret"};
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        write_file(written[i]);
    }
    begin(SAMPLES({NULL, "{}"}), (FilesDesc){.folder = "in"});
    expect_file("art/sky", "in/Art/Sky");
    expect_file("art/a", "in/art/a");
    expect_no_file("ART/a", "\"Art/a\" and \"art/a\" both differ");
    const char *const barred[] = {".ENV", "LINK/secret", "../OUT/secret"};
    for (size_t i = 0; i < COUNT_OF(barred); i++) {
        expect_no_file(barred[i], "no such file");
    }
    Listing names = {0};
    cr_expect(files_list(files, &names) && names.count == 0);

    begin(SAMPLES({NULL, "{}"}), (FilesDesc){.folder = "in", .folder_is_trusted = true});
    expect_file("../OUT/Secret", "out/secret");
    cr_assert(!nftw(top, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}
