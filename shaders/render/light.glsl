// Light is counted in integers, so that it adds up to the same in any order.

// The light at the center of one sprite.
const float sprite_light = 1024.0;
// Adding stops at this value, far past the top of the color map, so that the count never wraps.
const uint blinding_light = 1u << 30;
