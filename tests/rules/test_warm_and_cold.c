// A script that has run many calls must do exactly what one that has just been opened does. The first keeps its tables,
// and copies the bytes of those that it has not written.
#include "mock_host.h"

enum { SEEDS = 12, CALLS = 150 };

static char source[8192];

static void expect_same(const mock_host *warm, const mock_host *cold, uint64_t seed) {
    const rules_fault *one = &warm->fault, *other = &cold->fault;
    const bool is_same_fault =
        one->kind == other->kind &&
        (one->kind == RULES_OK || (one->line == other->line && strcmp(one->message, other->message) == 0));
    if (!is_same_fault) {
        fail_msg("seed %d, tick %d: %d at line %d (%s) against %d at line %d (%s)", (int)seed, (int)warm->tick,
                 one->kind, one->line, one->kind ? one->message : "", other->kind, other->line,
                 other->kind ? other->message : "");
    }
    assert_int_equal(warm->spent, cold->spent);
    assert_int_equal(warm->generator, cold->generator);
    assert_true(same_bytes(&warm->state, &cold->state));
    assert_true(same_bytes(&warm->printed, &cold->printed));
}

// Some calls get little budget or memory, so that they stop at any point, also while `state` is being stored.
static void call(mock_host *host, uint64_t seed) {
    const uint64_t luck = (seed * CALLS + host->tick + 1) * UINT64_C(0x9E3779B97F4A7C15) >> 20;
    host->generator = luck;
    host->budget = luck % 8 == 0 ? (int64_t)(luck / 8 % 4000) : 1000000;
    host->memory = luck % 8 == 1 ? (int64_t)(host->state.size + luck / 8 % 8000) : 1 << 20;
    host->printed.size = 0;
    host_call(host, ON_TICK);
}

static void both_give_the_same_bytes_charges_and_faults(void **state) {
    const char *wanted = getenv("ORRERY_SEEDS");
    int outcomes[RULES_OUT_OF_MEMORY + 1] = {0};
    for (uint64_t seed = 0; seed < (wanted ? strtoull(wanted, NULL, 10) : SEEDS); seed++) {
        mock_host *warm = host_open(source), *cold = host_open(source);
        for (int i = 0; i < CALLS; i++) {
            host_reopen(cold);
            call(warm, seed);
            call(cold, seed);
            expect_same(warm, cold, seed);
            outcomes[warm->fault.kind]++;
        }
        host_close(warm);
        host_close(cold);
    }
    assert_true(outcomes[RULES_OK] > 2 * outcomes[RULES_ERROR]);
    assert_true(outcomes[RULES_ERROR] > 0 && outcomes[RULES_OVER_BUDGET] > 0 && outcomes[RULES_OVER_MEMORY] > 0);
}

// Both of those copy bytes, so this compares the bytes with what the script itself last saw in its tables.
static void the_bytes_hold_what_the_script_saw(void **state) {
    for (uint64_t seed = 0; seed < SEEDS / 4; seed++) {
        mock_host *warm = host_open(source), *reader = host_open(source);
        for (int i = 0; i < CALLS; i++) {
            call(warm, seed);
            if (warm->fault.kind != RULES_OK) continue;
            reader->state.size = reader->printed.size = 0;
            rules_append(&reader->state, rules_written(&warm->state));
            reader->is_fresh = true;
            host_must_call(reader, ON_START);
            assert_true(warm->printed.size >= reader->printed.size);
            assert_string_equal(host_printed(warm) + warm->printed.size - reader->printed.size, host_printed(reader));
        }
        host_close(warm);
        host_close(reader);
    }
}

int main(void) {
    FILE *file = fopen(CHURN, "r");
    if (!file || fread(source, 1, sizeof source - 1, file) == 0 || fclose(file) != 0) return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_give_the_same_bytes_charges_and_faults),
        cmocka_unit_test(the_bytes_hold_what_the_script_saw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
