#include "core/base/text/suggest.h"
#include "core/base/text/utf8.h"
#include "core/base/values/atoms.h"
#include "core/base/values/value.h"

#include <criterion/criterion.h>
#include <stdio.h>

Test(atoms, equal_bytes_are_one_atom_across_a_parent_and_its_child) {
    Atoms parent = {0}, child = {.parent = &parent};
    Atom shared = atoms_add_string(&parent, "shared");
    for (int round = 0; round < 2; round++) {
        for (unsigned i = 0; i < 1000; i++) {
            char name[16];
            snprintf(name, sizeof name, "name %u", i);
            cr_assert_eq(atoms_add_string(&child, name), shared + 1 + i);
            cr_assert_str_eq(atoms_string(&child, shared + 1 + i), name);
        }
    }
    cr_expect_eq(atoms_add_string(&child, "shared"), shared);
    cr_expect_eq(atoms_find_hash(&child, atoms_hash(&parent, shared)), shared);
    cr_expect_eq(atoms_find_string(&parent, "name 1"), 0);
    atoms_free(&child);
    atoms_free(&parent);
}

static Value sample(void) {
    static Value items[4];
    static Member members[2];
    items[0] = value_number(300);
    items[1] = value_number(-0.5);
    items[2] = value_bool(true);
    members[0] = (Member){"k", {VALUE_LIST, 4, .items = items}};
    members[1] = (Member){"s", value_string("é")};
    return (Value){VALUE_MAP, 2, .members = members};
}

Test(values, the_packed_form_never_changes) {
    static const char PACKED[] = "\7\2\1k\6\4\3\xAC\2\4\0\0\0\0\0\0\xE0\xBF\2\0\1s\5\2é";
    Value value = sample(), back;
    Buffer packed = {0};
    Arena arena = {0};
    value_pack(&value, &packed);
    cr_assert_eq(packed.size, sizeof PACKED - 1);
    cr_expect_arr_eq(packed.bytes, PACKED, packed.size);
    cr_expect(value_unpack(PACKED, packed.size, &arena, &back) && value_equal(&value, &back));
    for (size_t size = 0; size < packed.size; size++) {
        cr_expect_not(value_unpack(PACKED, size, &arena, &back), "cut at %zu", size);
    }
    buffer_free(&packed);
    arena_free(&arena);
}

Test(values, one_level_unpacks_by_itself_and_packs_to_the_same_bytes) {
    Value value = sample();
    Buffer packed = {0}, again = {0};
    Arena arena = {0};
    value_pack(&value, &packed);
    Value level = {VALUE_PACKED, (uint32_t)packed.size, .packed = (const uint8_t *)packed.bytes};
    cr_expect_eq(value_packed_depth(&level), 2);
    for (Value cut = level; cut.count-- > 0;) {
        Value tried = cut;
        cr_expect_not(value_unpack_level(&tried, &arena), "cut at %u", cut.count);
    }
    cr_assert(value_unpack_level(&level, &arena));
    cr_expect(value_is(value_get(&level, "k"), VALUE_PACKED) &&
              value_is(value_get(&level, "s"), VALUE_STRING));
    value_pack(&level, &again);
    cr_assert_eq(again.size, packed.size);
    cr_expect_arr_eq(again.bytes, packed.bytes, packed.size);
    buffer_free(&packed);
    buffer_free(&again);
    arena_free(&arena);
}

Test(values, objects_are_equal_in_any_order_and_a_copy_stands_alone) {
    Value value = sample(), copy;
    Arena arena = {0};
    cr_assert(value_copy(&value, &arena, &copy));
    Value list = *value_find(&copy, "k");
    value_remove(&copy, "k");
    cr_expect_not(value_equal(&value, &copy));
    cr_assert(value_put(&copy, "k", list, &arena));
    cr_expect(value_equal(&value, &copy));
    cr_assert(value_append(value_find(&copy, "k"), value_number(1), &arena));
    cr_expect_not(value_equal(&value, &copy));
    arena_free(&arena);
}

Test(utf8, overlong_forms_surrogates_and_cut_characters_are_malformed) {
    const char *const WRONG[] = {"a\xC0\x80", "a\xED\xA0\x80", "a\xE6\x97", "a\xF4\x90\x80\x80",
                                 "a\x80"};
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        cr_expect_eq(utf8_valid_size(WRONG[i], strlen(WRONG[i])), 1, "case %zu", i);
    }
    cr_expect_eq(utf8_valid_size("é日😀", 9), 9);
}

Test(errors, a_pointer_escapes_its_keys_and_a_cut_message_stays_text) {
    char long_text[600] = "";
    for (size_t i = 0; i + 3 < sizeof long_text; i += 3) {
        memcpy(long_text + i, "日", 4);
    }
    Error err;
    error_set_at(&err, ERROR_VALUE, PATH_INDEX(PATH_KEY(NULL, "a/b~"), 3), "%s", long_text);
    cr_expect_str_eq(err.pointer, "/a~1b~0/3");
    cr_expect_eq(utf8_valid_size(err.message, strlen(err.message)), sizeof err.message - 1);
}

Test(errors, a_list_drops_repeats_stops_at_a_hundred_and_yields_to_a_lack_of_memory) {
    Errors errors = {0};
    for (size_t i = 0; i < 300; i++) {
        errors_add(&errors, ERROR_KEY, PATH_INDEX(NULL, i / 2), "wrong");
    }
    cr_expect_eq(errors.count, ERRORS_MAX);
    cr_expect_str_eq(errors_at(&errors, 99)->pointer, "/99");
    errors_no_memory(&errors);
    cr_expect(errors.count == 1 && errors.first.code == ERROR_MEMORY);
    errors_free(&errors);
}

Test(suggestions, another_word_gets_no_hint) {
    const char *const PAIRS[][2] = {
        {"mask", "data"}, {"count", "tint"}, {"w", "x"}, {"age", "image"}, {"opacity", "gravity"}};
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        Suggestion suggestion = {.wrong = PAIRS[i][0]};
        suggestion_offer(&suggestion, PAIRS[i][1]);
        cr_expect_str_empty(suggestion_hint(&suggestion, "", "").text);
    }
}

Test(suggestions, the_nearest_name_forgives_case_swaps_and_a_missing_part) {
    const char *const KNOWN[] = {"x", "depth", "alpha", "fillColor", "velocityX", "velocityY"};
    const char *const PAIRS[][2] = {
        {"alhpa", "alpha"}, {"velocityy", "velocityY"}, {"color", "fillColor"}};
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        Suggestion suggestion = {.wrong = PAIRS[i][0]};
        for (size_t k = 0; k < COUNT_OF(KNOWN); k++) {
            suggestion_offer(&suggestion, KNOWN[k]);
        }
        cr_expect_str_eq(suggestion.best, PAIRS[i][1]);
    }
}
