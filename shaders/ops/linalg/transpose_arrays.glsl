// Elements move as raw words, so every dtype keeps its bits. A `place` is a position in the source.
#include "../kernel/box.glsl"

layout(std430) restrict readonly buffer From { $ELEMENT from[]; };
layout(std430) restrict writeonly buffer To { $ELEMENT to[]; };
uniform uint from_offset;
uniform uint to_offset;
uniform ivec4 from_stride;
uniform ivec4 to_stride;

bool inside(ivec3 place) { return all(lessThan(place, extent.xyz)); }
$ELEMENT load(ivec3 place) { return from[int(from_offset) + offset_of(place, from_stride)]; }
void store(ivec3 place, $ELEMENT value) { to[int(to_offset) + offset_of(place, to_stride)] = value; }
