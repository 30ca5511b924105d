#include "wire/origin_check.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static const char *const game[] = {"https://game.example"};
static const origin_policy local = {0};
static const origin_policy exposed = {.exposed = true};
static const origin_policy named = {.origins = game, .origin_count = 1};

static void pages_on_this_machine_are_let_in(void **state) {
    const char *const origins[] = {"http://localhost",      "https://LOCALHOST:5173", "http://app.localhost:80",
                                   "http://127.0.0.1:8000", "http://[::1]:3000",      NULL};
    for (size_t i = 0; i < sizeof origins / sizeof *origins; i++) {
        assert_true(origin_policy_allows(&local, origins[i], "localhost:7070"));
        assert_true(origin_policy_allows(&local, origins[i], "[::1]:7070"));
    }
}

static void names_that_only_look_local_are_not(void **state) {
    const char *const origins[] = {"http://localhost.example",
                                   "http://127.0.0.1.example",
                                   "http://notlocalhost",
                                   "http://localhost:80@stranger.example",
                                   "http://[::1",
                                   "localhost",
                                   "null",
                                   ""};
    for (size_t i = 0; i < sizeof origins / sizeof *origins; i++) {
        assert_false(origin_policy_allows(&local, origins[i], "localhost"));
        assert_false(origin_policy_allows(&exposed, origins[i], "localhost"));
    }
}

static void a_name_that_was_pointed_here_is_refused(void **state) {
    assert_false(origin_policy_allows(&local, NULL, "stranger.example:7070"));
    assert_false(origin_policy_allows(&local, "http://stranger.example:7070", "stranger.example:7070"));
    assert_false(origin_policy_allows(&exposed, "http://stranger.example:7070", "stranger.example:7070"));
}

static void an_exposed_server_answers_programs_by_any_name_and_pages_at_its_own_address(void **state) {
    assert_true(origin_policy_allows(&exposed, NULL, "physics.example"));
    assert_true(origin_policy_allows(&exposed, "http://192.0.2.1:7070", "192.0.2.1:7070"));
    assert_false(origin_policy_allows(&exposed, "http://192.0.2.2:7070", "192.0.2.1:7070"));
    assert_false(origin_policy_allows(&local, "http://192.0.2.1:7070", "192.0.2.1:7070"));
}

static void a_named_origin_must_match_in_scheme_host_and_port(void **state) {
    assert_true(origin_policy_allows(&named, "https://game.example", "physics.example"));
    assert_true(origin_policy_allows(&named, NULL, "game.example"));
    assert_false(origin_policy_allows(&named, "http://game.example", "game.example"));
    assert_false(origin_policy_allows(&named, "https://game.example:8443", "localhost"));
    assert_false(origin_policy_allows(&named, "https://game.example.org", "localhost"));
}

static void a_star_lets_in_everyone(void **state) {
    const origin_policy any = {.origins = (const char *const[]){"*"}, .origin_count = 1};
    assert_true(origin_policy_allows(&any, "null", "stranger.example"));
    assert_true(origin_policy_allows(&any, NULL, "stranger.example"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_on_this_machine_are_let_in),
        cmocka_unit_test(names_that_only_look_local_are_not),
        cmocka_unit_test(a_name_that_was_pointed_here_is_refused),
        cmocka_unit_test(an_exposed_server_answers_programs_by_any_name_and_pages_at_its_own_address),
        cmocka_unit_test(a_named_origin_must_match_in_scheme_host_and_port),
        cmocka_unit_test(a_star_lets_in_everyone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
