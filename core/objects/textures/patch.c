// Rounding treats a number and its negative alike. So in a Julia set (x, y) takes as many steps as
// (-x, -y), and in the Mandelbrot set as (x, -y). But the coordinates are rounded too: in a window
// that is centred on zero, only some of them may have their exact negative.
#include "core/objects/textures/patch.h"

#include "core/base/maths.h"

void patch_iterate(const EscapePatch *patch, PatchRow *take, void *user) {
    double xs[PATCH_SIDE];
    EscapeResult result;
    EscapeGrid grid = patch->formula;
    grid.xs = xs;
    int group = patch->perturbation ? 1 : ESCAPE_GROUP;
    grid.width = (patch->xs.count + group - 1) / group * group;
    for (int j = 0; j < grid.width; j++) {
        xs[j] = j < patch->xs.count ? patch->xs.at[j] : ESCAPE_PADDING;
    }
    for (int top = 0; grid.width && top < patch->ys.count; top += grid.height) {
        grid.ys = patch->ys.at + top;
        grid.height = maths_min_int(ESCAPE_POINTS / grid.width, patch->ys.count - top);
        if (patch->perturbation) {
            perturb_grid(cpu_level(), patch->perturbation, &grid, &result);
        } else {
            escape_grid(cpu_level(), &grid, &result);
        }
        for (int i = 0, at = 0; i < grid.height; i++, at += grid.width) {
            take(user, top + i, result.counts + at, result.sizes + at);
        }
    }
}

// Finds the number m such that line n mirrors line m - n, if any line does.
static int find_mirror(const PatchLines *lines) {
    double first = lines->at[0], last = lines->at[lines->count - 1];
    double sum = 2 * first / (first - last) * (lines->count - 1);
    return sum > 0 && sum < 2 * PATCH_SIDE ? (int)(sum + 0.5) : -1;
}

static bool has_twin(const PatchLines *lines, int mirror, int n) {
    int twin = mirror - n;
    return twin >= 0 && twin < lines->count && lines->at[twin] == -lines->at[n];
}

// Some of a patch's rows and columns, as a patch of its own.
typedef struct Part {
    EscapePatch patch;
    int columns[PATCH_SIDE], rows[PATCH_SIDE]; // Their numbers in the whole.
    uint32_t most;
    uint16_t *out;
    size_t stride;
} Part;

static void add_line(PatchLines *lines, int *numbers, const PatchLines *whole, int number) {
    numbers[lines->count] = number;
    lines->at[lines->count++] = whole->at[number];
}

static void put_row(void *user, int row, const uint32_t *counts, const uint32_t *sizes) {
    (void)sizes;
    const Part *part = user;
    escape_shorten(cpu_level(), counts, part->patch.xs.count, part->most,
                   part->out + part->rows[row] * part->stride);
}

static void put_points(void *user, int row, const uint32_t *counts, const uint32_t *sizes) {
    (void)sizes;
    const Part *part = user;
    uint16_t *out = part->out + part->rows[row] * part->stride;
    for (int j = 0, count = part->patch.xs.count; j < count; j++) {
        out[part->columns[j]] = (uint16_t)(counts[j] < part->most ? counts[j] : part->most);
    }
}

// Also copies to columns whose twin is not exact, as leaving those out would take longer.
static void copy_reversed(uint16_t *restrict row, const uint16_t *restrict twin, int width,
                          int mirror) {
    int first = mirror < width ? 0 : mirror - width + 1, last = mirror - first;
    for (int j = first; j <= last; j++) {
        row[j] = twin[mirror - j];
    }
}

void patch_count(const EscapePatch *patch, uint32_t most, uint16_t *out, size_t stride) {
    const PatchLines *xs = &patch->xs, *ys = &patch->ys;
    bool is_julia = patch->formula.kind == ESCAPE_JULIA;
    int across = find_mirror(xs), down = find_mirror(ys);
    // Whole rows, and then what the rows that mirror those cannot copy.
    Part first = {.patch.formula = patch->formula, .most = most, .out = out, .stride = stride};
    Part rest = first;
    first.patch.xs = *xs;
    for (int j = 0; is_julia && j < xs->count; j++) {
        if (!has_twin(xs, across, j)) {
            add_line(&rest.patch.xs, rest.columns, xs, j);
        }
    }
    bool mirrors = patch->formula.kind == ESCAPE_MANDELBROT ||
                   (is_julia && rest.patch.xs.count + ESCAPE_GROUP <= xs->count);
    for (int i = 0; i < ys->count; i++) {
        Part *part = mirrors && down - i < i && has_twin(ys, down, i) ? &rest : &first;
        add_line(&part->patch.ys, part->rows, ys, i);
    }

    patch_iterate(&first.patch, put_row, &first);
    for (int i = 0; i < rest.patch.ys.count; i++) {
        uint16_t *row = out + rest.rows[i] * stride, *twin = out + (down - rest.rows[i]) * stride;
        if (is_julia) {
            copy_reversed(row, twin, xs->count, across);
        } else {
            memcpy(row, twin, (size_t)xs->count * sizeof *row);
        }
    }
    patch_iterate(&rest.patch, put_points, &rest);
}
