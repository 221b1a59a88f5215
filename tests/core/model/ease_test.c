#include "core/model/ease.h"
#include "tests/support/expect.h"

Test(ease, each_family_has_its_classic_value) {
    const struct {
        const char *name;
        double at, value;
    } CASES[] = {
        {"Power0", 0.3, 0.3},
        {"quad.in", 0.5, 0.25},
        {"Power2", 0.5, 0.875},
        {"Quart.INOUT", 0.25, 0.03125},
        {"Quint.easeInOut", 0.75, 0.984375},
        {"Sine", 1.0 / 3, 0.5},
        {"Circ.easeIn", 0.6, 0.2},
        {"Expo.easeIn", 0.5, 0.03025},
        {"Expo.easeInOut", 0.25, 0.015625},
        {"Back.easeIn", 0.5, -0.0876975},
        {"Back.easeInOut", 0.25, -0.09968184375},
        {"Bounce", 0.5, 0.765625},
        {"Elastic.easeOut", 0.15, 1.35355339059327},
        {"Elastic.easeIn", 0.9, 0.5},
        {"stepped", 0.1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Ease ease;
        cr_assert(ease_find(CASES[i].name, &ease), "%s", CASES[i].name);
        cr_expect_float_eq(ease_apply(&ease, CASES[i].at), CASES[i].value, 1e-12, "%s",
                           CASES[i].name);
        cr_expect(ease_apply(&ease, 0) == 0 && ease_apply(&ease, 1) == 1);
    }
    cr_expect_not(ease_find("Quad.", &(Ease){0}) || ease_find("Power5", &(Ease){0}) ||
                  ease_find("Linear.in", &(Ease){0}));
}
