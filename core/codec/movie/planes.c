#include "core/codec/movie/planes.h"

// BT.709's weights of red, green and blue, times 2^16 and scaled to the limited range.
static const int32_t LUMA[] = {11966, 40254, 4064};
static const int32_t BLUE_DIFFERENCE[] = {-6596, -22188, 28784};
static const int32_t RED_DIFFERENCE[] = {28784, -26145, -2639};

Planes planes_describe(int width, int height, bool has_alpha) {
    Planes planes = {(width + 1) & ~1, (height + 1) & ~1, .has_alpha = has_alpha};
    planes.size = (size_t)planes.width * (size_t)planes.height / 2 * (has_alpha ? 5 : 3);
    return planes;
}

// `rgb` is in quarters of a level.
static uint8_t weigh(const int32_t weights[3], const int32_t rgb[3], int32_t zero) {
    int32_t sum = weights[0] * rgb[0] + weights[1] * rgb[1] + weights[2] * rgb[2];
    return (uint8_t)((sum + (zero << 18) + (1 << 17)) >> 18);
}

// Converts the 2 x 2 pixels whose corner is at the even `x` and `y`.
static void convert_block(Planes *planes, const Color block[4], size_t x, size_t y) {
    size_t width = (size_t)planes->width, area = width * (size_t)planes->height;
    int32_t sums[3] = {0}, coverage = 0;
    for (size_t i = 0; i < 4; i++) {
        int32_t alpha = (int32_t)color_channel(block[i], 3), rgb[3];
        for (int channel = 0; channel < 3; channel++) {
            int32_t level = (int32_t)color_channel(block[i], channel);
            sums[channel] += level * alpha;
            rgb[channel] = planes->has_alpha || alpha == 255 ? 4 * level : 4 * level * alpha / 255;
        }
        size_t at = (y + i / 2) * width + x + i % 2;
        planes->bytes[at] = weigh(LUMA, rgb, 16);
        if (planes->has_alpha) {
            planes->bytes[area / 2 * 3 + at] = (uint8_t)alpha;
        }
        coverage += alpha;
    }
    // Where alpha is kept, clear pixels have no say in the colour that they share with an edge.
    for (int channel = 0; channel < 3; channel++) {
        sums[channel] =
            planes->has_alpha && coverage ? 4 * sums[channel] / coverage : sums[channel] / 255;
    }
    size_t at = area + y / 2 * (width / 2) + x / 2;
    planes->bytes[at] = weigh(BLUE_DIFFERENCE, sums, 128);
    planes->bytes[at + area / 4] = weigh(RED_DIFFERENCE, sums, 128);
}

static void read_block(const Still *still, uint32_t x, uint32_t y, Color block[4]) {
    const Color *top = still->rows.items[y];
    const Color *bottom = still->rows.items[y + (y + 1 < still->rows.count)];
    uint32_t right = x + (x + 1 < (uint32_t)still->width);
    block[0] = top[x];
    block[1] = top[right];
    block[2] = bottom[x];
    block[3] = bottom[right];
}

void planes_update(Planes *planes, const Still *still, const Still *previous) {
    IntRect area = still_difference(previous, still);
    for (int y = area.y & ~1; y < area.y + area.height; y += 2) {
        for (int x = area.x & ~1; x < area.x + area.width; x += 2) {
            Color block[4], old[4];
            read_block(still, (uint32_t)x, (uint32_t)y, block);
            if (previous) {
                read_block(previous, (uint32_t)x, (uint32_t)y, old);
            }
            if (!previous || memcmp(block, old, sizeof block) != 0) {
                convert_block(planes, block, (size_t)x, (size_t)y);
            }
        }
    }
}
