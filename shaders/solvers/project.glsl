// Joseph's method: a ray is sampled once in each row that it crosses. Rays nearer to the rows'
// own direction give 0 here, and are summed on the transposed image.
#include "rows.glsl"

uniform int row_count;
uniform int detectors;
uniform bool transposed;

float element(int index) {
    vec2 normal = vec2(cosines_at(index / detectors), -sines_at(index / detectors));
    if ((abs(normal.x) < abs(normal.y)) != transposed) return 0.0;
    if (transposed) normal = normal.yx;
    float middle = float(index % detectors - detectors / 2) / normal.x + float(row_length / 2);
    float slope = -normal.y / normal.x;
    float sum = 0.0;
    for (int row = 0; row < row_count; ++row) sum += along_row(row, middle + slope * float(row - row_count / 2));
    return sum / abs(normal.x);
}
