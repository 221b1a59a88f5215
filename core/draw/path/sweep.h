// Turns edges into cells: the changes of coverage from one pixel of a row to the next.
#pragma once

#include <math.h>
#include <stdint.h>

// The area of a unit pixel that is right of a line, integrated as the line moves `t` to the left of
// the pixel's right side.
static inline double swept(double t) {
    // Twice the greater of t and 0 is t + |t|, which unlike a comparison never becomes a branch.
    double ahead = (t + fabs(t)) / 2, beyond = (t - 1 + fabs(t - 1)) / 2, within = ahead - beyond;
    return within * within / 2 + beyond;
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

// The same as sweep_piece, for a piece that is 2^-20 to 1 wide and starts in the row, but not in
// its last two columns. Whether it crosses into a second column is as good as random, so it takes
// no branch.
static inline void sweep_steep_piece(uint32_t *cells, int left, double low, double high,
                                     int32_t rise) {
    int column = (int)low;
    double side = column + 1, density = rise / (high - low);
    double before = side - low, after = side + 1 - high;
    int32_t crosses = -((int)high != column);
    // Where the piece does not cross, these two mean nothing and may be vast.
    int32_t first = (int32_t)(int64_t)(density * (before * before / 2));
    int32_t second = (int32_t)(int64_t)(density * (side + 1 - low - 0.5 - after * after / 2));
    int32_t only = (int32_t)(rise * (side - (low + high) / 2));
    first = (first & crosses) | (only & ~crosses);
    second = (second & crosses) | (rise & ~crosses);
    cells += column - left;
    cells[0] += (uint32_t)first;
    cells[1] += (uint32_t)(second - first);
    cells[2] += (uint32_t)(rise - second);
}
