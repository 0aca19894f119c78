// A thread adds up the box of cells under one pixel, each weighted by the area that it covers.
// A launch takes only the cells in its window, and a bounded part of each box.
#include "thread.glsl"
#include "cells.glsl"
#include "level.glsl"
#include "mean_level.glsl"

// For each column and row of pixels: its first cell and how many it covers, and then the weights
// of the first, an inner and the last of them.
layout(std430) readonly buffer ColumnCells { ivec2 column_cells[]; };
layout(std430) readonly buffer ColumnWeights { vec4 column_weights[]; };
layout(std430) readonly buffer RowCells { ivec2 row_cells[]; };
layout(std430) readonly buffer RowWeights { vec4 row_weights[]; };

layout(std430) buffer Levels { uint levels[]; };
uniform uint levels_offset;
uniform uint level_count;

uniform uint width;
uniform uint first_row;
uniform uint grid_width;
// The index in the whole slice of this rank's first cell, which may wrap.
uniform uint first_held;
uniform uint cells_done;
uniform uint cells_per_thread;

float weight_of(uint index, uint count, vec4 weights) {
    return index == 0u ? weights.x : index + 1u < count ? weights.y : weights.z;
}

// A number from 0 to 1 that is spread evenly over consecutive cells. Adding it before truncating
// keeps a sum true even of so many cells that each share is below the last bit.
float dither_of(uint index) {
    const uint golden_ratio = 0x9e3779b9u;
    return float(int((first_held + window_first + index) * golden_ratio >> 8)) / 16777216.0;
}

void main() {
    uint pixel = thread_index();
    if (pixel >= level_count) return;
    uint column = pixel % width;
    uint row = first_row + pixel / width;
    uvec2 box = uvec2(column_cells[column].y, row_cells[row].y);
    // Counts and ends can be 2^32, so these compare the last cells.
    if (box.x == 0u || cells_done > box.x * box.y - 1u) return;
    uint corner = uint(row_cells[row].x) * grid_width + uint(column_cells[column].x);
    uint box_last = corner + (box.y - 1u) * grid_width + box.x - 1u;
    if (box_last < window_first || corner > window_first + window_count - 1u) return;

    vec4 x_weights = column_weights[column];
    vec4 y_weights = row_weights[row] * full_level;
    uvec2 at = uvec2(cells_done % box.x, cells_done / box.x);
    uint sum = 0u;
    bool finite = true;
    for (uint taken = 0u; taken < cells_per_thread && at.y < box.y; ++taken) {
        // A cell before the window wraps around to a large index.
        uint index = corner + at.y * grid_width + at.x - window_first;
        if (index < window_count) {
            real value;
            finite = read_value(index, value) && finite;
            precise float share = level_of(value) * weight_of(at.x, box.x, x_weights) *
                                  weight_of(at.y, box.y, y_weights) + dither_of(index);
            sum += uint(int(share));
        }
        at = at.x + 1u < box.x ? uvec2(at.x + 1u, at.y) : uvec2(0u, at.y + 1u);
    }
    uint before = levels[levels_offset + pixel];
    levels[levels_offset + pixel] =
        finite && before != not_finite_level ? before + sum : not_finite_level;
}
