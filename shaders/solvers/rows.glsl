// Linear interpolation along a row of a matrix, with zeros past its ends.
uniform int row_length;

#if $TEXTURE
// The texture has a column of zeros on either side.
uniform sampler2D rows;

float along_row(int row, float place) {
    return textureLod(rows, vec2(place + 1.5, float(row) + 0.5) / vec2(textureSize(rows, 0)), 0.0).r;
}
#else
float cell_of(int row, int column) {
    return uint(column) < uint(row_length) ? rows_at(row * row_length + column) : 0.0;
}

float along_row(int row, float place) {
    float before = floor(place);
    return mix(cell_of(row, int(before)), cell_of(row, int(before) + 1), place - before);
}
#endif
