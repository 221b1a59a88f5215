// Turns edges into cells: the changes of coverage from one pixel of a row to the next.
#pragma once

#include <stdint.h>

// The area of a unit pixel that is right of a line, integrated as the line moves `t` to the left of
// the pixel's right side.
static inline double swept(double t) {
    return t <= 0 ? 0 : t < 1 ? t * t / 2 : t - 0.5;
}

// Adds a piece of an edge that lies within one row, from `low` to `high` along it. The row holds
// the columns from `left` to `right`. A column's coverage does not depend on those two, and the
// cells always add up to exactly `rise`, so nothing leaks along the row.
static inline void sweep_piece(uint32_t *cells, int left, int right, double low, double high,
                               int32_t rise) {
    int column = (int)low > left ? (int)low : left, last = (int)high;
    int32_t before = 0;
    if ((int)low == last || high - low < 0x1p-20) {
        double middle = (low + high) / 2;
        last = (int)middle;
        column = last > left ? last : left;
        if (last >= left && last < right) {
            before = (int32_t)(rise * (last + 1 - middle));
            cells[column++ - left] += (uint32_t)before;
        }
    } else {
        double density = rise / (high - low);
        for (; column <= last && column < right; column++) {
            int32_t area =
                (int32_t)(density * (swept(column + 1 - low) - swept(column + 1 - high)));
            cells[column - left] += (uint32_t)(area - before);
            before = area;
        }
    }
    if (column < right) {
        cells[column - left] += (uint32_t)(rise - before);
    }
}
