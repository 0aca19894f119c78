// A thread adds up the box of cells under one pixel, each weighted by the area that it covers.
// A launch takes only the cells in its window, and a bounded part of each box.
#include "thread.glsl"
#include "cells.glsl"
#include "level.glsl"

// For each column and row of pixels: its first cell and how many it covers, and then the weights
// of the first, an inner and the last of them.
layout(std430) readonly buffer ColumnCells { ivec2 column_cells[]; };
layout(std430) readonly buffer ColumnWeights { vec4 column_weights[]; };
layout(std430) readonly buffer RowCells { ivec2 row_cells[]; };
layout(std430) readonly buffer RowWeights { vec4 row_weights[]; };

// Places in the color map, from 0 to 1. A negative one marks a cell that is not finite.
layout(std430) buffer Levels { float levels[]; };
uniform uint levels_offset;
uniform uint level_count;

uniform uint width;
uniform uint first_row;
uniform uint grid_width;
uniform uint cells_done;
uniform uint cells_per_thread;

float weight_of(uint index, uint count, vec4 weights) {
    return index == 0u ? weights.x : index + 1u < count ? weights.y : weights.z;
}

void main() {
    uint pixel = thread_index();
    if (pixel >= level_count) return;
    uint column = pixel % width;
    uint row = first_row + pixel / width;
    uvec2 box = uvec2(column_cells[column].y, row_cells[row].y);
    if (cells_done >= box.x * box.y) return;
    uint corner = uint(row_cells[row].x) * grid_width + uint(column_cells[column].x);
    uint box_end = corner + (box.y - 1u) * grid_width + box.x;
    if (box_end <= window_first || corner >= window_first + window_count) return;

    vec4 x_weights = column_weights[column];
    vec4 y_weights = row_weights[row];
    uvec2 at = uvec2(cells_done % box.x, cells_done / box.x);
    float sum = 0.0;
    bool finite = true;
    for (uint taken = 0u; taken < cells_per_thread && at.y < box.y; ++taken) {
        // A cell before the window wraps around to a large index.
        uint index = corner + at.y * grid_width + at.x - window_first;
        if (index < window_count) {
            real value;
            finite = read_value(index, value) && finite;
            sum += level_of(value) * weight_of(at.x, box.x, x_weights) *
                   weight_of(at.y, box.y, y_weights);
        }
        at = at.x + 1u < box.x ? uvec2(at.x + 1u, at.y) : uvec2(0u, at.y + 1u);
    }
    float before = levels[levels_offset + pixel];
    levels[levels_offset + pixel] = finite && before >= 0.0 ? before + sum : -1.0;
}
