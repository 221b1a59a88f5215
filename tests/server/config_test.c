#include "server/base/config.h"
#include "server/http/address.h"

#include <criterion/criterion.h>
#include <string.h>

#define WORDS(...) ((char *const[]){__VA_ARGS__, NULL})

static Config config;
static Error err;

static void forget(void) {
    config_free(&config);
}

TestSuite(config, .fini = forget);

Test(config, a_flag_overrides_its_variable) {
    cr_assert(config_read(&config,
                          WORDS("d", "--cache-mb=0", "--max-objects", "7", "--token", "a,b"),
                          WORDS("FLIPBOOK_CACHE_MB=9", "FLIPBOOK_MAX_TWEENS=3", "FLIPBOOK_TOKEN=c",
                                "FLIPBOOK_PUBLIC=true", "FLIPBOOK_FONT=x, y", "FLIPBOOK_STORE="),
                          &err),
              "%s", err.message);
    cr_expect_eq(config.cache_mb, 0);
    cr_expect(config.limits.objects == 7 && config.limits.tweens == 3 && config.is_public);
    cr_assert(config.tokens.count == 1 && config.fonts.count == 2);
    cr_expect_str_eq(config.tokens.items[0], "a,b");
    cr_expect_str_eq(config.fonts.items[1], "y");
    cr_expect_null(config.store);
}

Test(config, defaults_follow_the_threads_and_the_memory) {
    cr_assert(
        config_read(&config, WORDS("d", "--threads=3", "--memory-mb=64"), WORDS("A=1"), &err));
    cr_expect_eq(config.max_queue, 3 * 96);
    cr_expect_eq(config.cache_mb, 8);
}

Test(config, a_mistake_names_its_flag_or_variable_and_never_a_secret) {
    const struct {
        char *word, *variable;
        const char *cause;
    } cases[] = {
        {"--thread=2", "A=1", "the nearest is --threads"},
        {"--tokn=hunter2", "A=1", "the nearest is --token"},
        {"hunter2", "A=1", "argument 1 is not a flag"},
        {"--threads", "A=1", "--threads needs a value"},
        {"--threads=0", "A=1", "from 1 to 1024"},
        {"--memory-mb=1G", "A=1", "got \"1G\""},
        {"--store-sync=off", "A=1", "expected full or relaxed"},
        {"--token=", "A=1", "--token: the value is empty"},
        {"--cors=https://a.example/", "A=1", "without a path"},
        {"--quiet", "FLIPBOOK_PUBLIC=maybe", "FLIPBOOK_PUBLIC: expected true or false"},
        {"--quiet", "FLIPBOOK_TOKEN=hunter2,", "FLIPBOOK_TOKEN: the value is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_not(
            config_read(&config, WORDS("d", cases[i].word), WORDS(cases[i].variable), &err));
        cr_expect(strstr(err.message, cases[i].cause), "%s", err.message);
        cr_expect_null(strstr(err.message, "hunter2"));
        config_free(&config);
    }
}

Test(address, only_a_host_that_no_dns_can_move_is_loopback) {
    const char *const ours[] = {"localhost", "LOCALHOST:80", "127.0.0.1:8080", "127.9.9.9",
                                "[::1]:1"};
    const char *const others[] = {"",     "localhost.example", "127.0.0.1.example", "0.0.0.0",
                                  "[::1", "localhost:x",       "localhost@example", "[::2]"};
    for (size_t i = 0; i < COUNT_OF(ours); i++) {
        cr_expect(address_host_is_loopback(ours[i]), "%s", ours[i]);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        cr_expect_not(address_host_is_loopback(others[i]), "%s", others[i]);
    }
}
