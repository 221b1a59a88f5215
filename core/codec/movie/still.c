#include "core/codec/movie/still.h"

bool still_assign(Still *still, const Rope *rgba, int width) {
    rope_free(&still->bytes);
    still->rows.count = 0;
    still->width = width;
    ARRAY_EACH(piece, &rgba->pieces) {
        for (size_t at = 0; at < (*piece)->size; at += width * sizeof(Color)) {
            if (!ARRAY_PUSH(&still->rows, (const Color *)((*piece)->bytes + at))) {
                return false;
            }
        }
    }
    return rope_append_rope(&still->bytes, rgba);
}

void still_free(Still *still) {
    rope_free(&still->bytes);
    ARRAY_FREE(&still->rows);
}

IntRect still_difference(const Still *a, const Still *b) {
    if (!a) {
        return (IntRect){0, 0, b->width, (int)b->rows.count};
    }
    IntRect area = {0};
    for (uint32_t y = 0; y < a->rows.count; y++) {
        const Color *one = a->rows.items[y], *other = b->rows.items[y];
        // A band that the renderer has reused is the very same bytes.
        if (one == other || memcmp(one, other, a->width * sizeof(Color)) == 0) {
            continue;
        }
        int left = 0, right = a->width;
        while (one[left] == other[left]) {
            left++;
        }
        while (one[right - 1] == other[right - 1]) {
            right--;
        }
        area = int_rect_unite(area, (IntRect){left, (int)y, right - left, 1});
    }
    return area;
}

int64_t still_count_differences(const Still *a, const Still *b) {
    int64_t count = 0;
    for (uint32_t y = 0; y < a->rows.count; y++) {
        const Color *one = a->rows.items[y], *other = b->rows.items[y];
        for (int x = 0; one != other && x < a->width; x++) {
            count += one[x] != other[x];
        }
    }
    return count;
}

bool still_is_better_laid_over(const Still *still, const Still *previous, IntRect area) {
    size_t changed = 0;
    Color all = COLOR_WHITE;
    for (int y = area.y; y < area.y + area.height; y++) {
        const Color *row = still->rows.items[y], *old = previous->rows.items[y];
        for (int x = area.x; x < area.x + area.width; x++) {
            changed += row[x] != old[x];
            all &= row[x] != old[x] ? row[x] : COLOR_WHITE;
        }
    }
    return color_channel(all, 3) == 255 && changed < (size_t)area.width * area.height / 8;
}

bool still_cut_out(const Still *still, const Still *under, IntRect area, Patch *patch) {
    patch->count = 0;
    Color *to = ARRAY_EXTEND(patch, (size_t)area.width * area.height);
    for (int y = area.y; to && y < area.y + area.height; y++, to += area.width) {
        memcpy(to, still->rows.items[y] + area.x, area.width * sizeof(Color));
        const Color *old = under ? under->rows.items[y] + area.x : NULL;
        for (int x = 0; old && x < area.width; x++) {
            to[x] = to[x] == old[x] ? COLOR_CLEAR : to[x];
        }
    }
    return to != NULL;
}

IntRect area_or_one_pixel(IntRect area) {
    return area.width ? area : (IntRect){0, 0, 1, 1};
}
