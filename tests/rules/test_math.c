// Compares the sandbox's elementary functions with the C library's, in its longer type.
#include "math/elementary.h"
#include "mock_host.h"

#include <float.h>
#include <math.h>

enum { TRIES = 20000 };

static uint64_t seed = 1;

static uint64_t draw_bits(void) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return seed ^ seed >> 32;
}

static double draw_within(double size) {
    return ((double)(draw_bits() >> 11) * 0x1p-52 - 1) * size;
}

// It is any double, one near 1, or one of an everyday size.
static double draw_number(void) {
    const uint64_t bits = draw_bits();
    double any;
    memcpy(&any, &bits, sizeof any);
    switch (draw_bits() % 5) {
    case 0: return any;
    case 1: return 1 + draw_within(ldexp(1, -(int)(bits % 53)));
    case 2: return draw_within(1);
    case 3: return draw_within(10);
    default: return draw_within(800);
    }
}

static const double SPECIAL[] = {0,
                                 DBL_TRUE_MIN,
                                 DBL_MIN,
                                 0x1p-70,
                                 0.5,
                                 1 - 0x1p-53,
                                 1,
                                 1 + 0x1p-52,
                                 1.5,
                                 2,
                                 3,
                                 709.78,
                                 709.79,
                                 745.1,
                                 745.2,
                                 0x1p53 - 1,
                                 0x1p53,
                                 0x1p64,
                                 0x1p65,
                                 DBL_MAX,
                                 INFINITY,
                                 NAN,
                                 0x1.921fb54442d18p+0,
                                 0x1.6ac5b262ca1ffp+849}; // No double is nearer than the last to a multiple of pi / 2.

static double special(size_t index) {
    return index % 2 ? -SPECIAL[index / 2] : SPECIAL[index / 2];
}

static void expect_close(const char *name, double x, double y, double got, long double exact) {
    const double rounded = (double)exact;
    bool is_close = isnan(rounded) ? isnan(got) : got == rounded && !signbit(got) == !signbit(rounded);
    if (!is_close && isfinite(rounded) && rounded != 0) {
        const double ulp = fmax(ldexp(1, ilogb(rounded) - 52), DBL_TRUE_MIN);
        is_close = fabsl(got - exact) / ulp < (fabs(rounded) < DBL_MIN ? 0.8 : 0.55);
    }
    if (!is_close) fail_msg("%s(%a, %a) gives %a, and not %La", name, x, y, got, exact);
}

static void functions_of_one_number_are_nearly_always_the_nearest_double(void **state) {
    static const struct {
        const char *name;
        double (*ours)(double);
        long double (*exact)(long double);
    } functions[] = {{"sin", rules_sin, sinl},    {"cos", rules_cos, cosl},    {"tan", rules_tan, tanl},
                     {"asin", rules_asin, asinl}, {"acos", rules_acos, acosl}, {"exp", rules_exp, expl},
                     {"log", rules_log, logl},    {"log2", rules_log2, log2l}, {"log10", rules_log10, log10l}};
    EACH(each, functions) {
        for (size_t i = 0; i < TRIES; i++) {
            const double x = i < 2 * COUNT(SPECIAL) ? special(i) : draw_number();
            expect_close(each->name, x, 0, each->ours(x), each->exact(x));
        }
    }
}

static void expect_both_close(double x, double y) {
    expect_close("pow", x, y, rules_pow(x, y), powl(x, y));
    expect_close("atan2", x, y, rules_atan2(x, y), atan2l(x, y));
}

static void so_are_those_of_two(void **state) {
    for (size_t i = 0; i < 2 * COUNT(SPECIAL); i++) {
        for (size_t j = 0; j < 2 * COUNT(SPECIAL); j++) expect_both_close(special(i), special(j));
    }
    for (int i = 0; i < TRIES; i++) {
        const double x = draw_number();
        const double y = draw_number();
        expect_both_close(x, y);
        expect_both_close(x, floor(y));
        expect_both_close(fabs(x), draw_within(750) / log(fabs(x))); // These powers span the whole range.
    }
}

static void whole_powers_and_their_logarithms_are_exact(void **state) {
    for (int n = -1074; n <= 1023; n++) {
        assert_true(rules_pow(2, n) == ldexp(1, n));
        assert_true(rules_log2(ldexp(1, n)) == n);
    }
    for (int n = -100; n <= 100; n++) {
        char literal[16];
        (void)snprintf(literal, sizeof literal, "1e%d", n);
        assert_true(rules_pow(10, n) == strtod(literal, NULL));
        assert_true(rules_log10(strtod(literal, NULL)) == n);
    }
    for (int n = 1; n < 1000; n++) assert_true(rules_pow(n * n, 1.5) == n * n * n);
}

static void scripts_get_them_also_where_constants_are_folded(void **state) {
    expect_printed("2^10, 10^2, 4^0.5, math.log(8, 2), math.log(1000, 10), math.exp(0)",
                   "1024.0 100.0 2.0 3.0 3.0 1.0");
    expect_printed("math.atan(1) * 4 == math.pi, math.acos(-1) == math.pi, math.atan(0, -1) == math.pi",
                   "true true true");
    char expressions[256];
    for (int i = 0; i < 100; i++) {
        const double x = fabs(draw_within(1));
        (void)snprintf(expressions, sizeof expressions, "%a^1.7 == %a, tonumber('%a')^1.7 == %a, math.tan(%a) == %a", x,
                       rules_pow(x, 1.7), x, rules_pow(x, 1.7), x, rules_tan(x));
        expect_printed(expressions, "true true true");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_of_one_number_are_nearly_always_the_nearest_double),
        cmocka_unit_test(so_are_those_of_two),
        cmocka_unit_test(whole_powers_and_their_logarithms_are_exact),
        cmocka_unit_test(scripts_get_them_also_where_constants_are_folded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
