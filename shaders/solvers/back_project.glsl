// The mean over the angles of what each sees at a pixel. Outside the circle that all see, it is 0.
#include "rows.glsl"

uniform int side;

float element(int index) {
    ivec2 place = ivec2(index % side, index / side) - side / 2;
    if (place.x * place.x + place.y * place.y > (row_length / 2) * (row_length / 2)) return 0.0;
    float sum = 0.0;
    for (int angle = 0; angle < cosines_size; ++angle) {
        float offset = float(place.x) * cosines_at(angle) - float(place.y) * sines_at(angle);
        sum += along_row(angle, offset + float(row_length / 2));
    }
    return sum / float(cosines_size);
}
