// Light is counted in integers, so that it adds up to the same in any order.

// At the centre of one sprite.
const float sprite_light = 1024.0;
// Far past the top of the colour map. Adding stops here, so that the count never wraps.
const uint blinding_light = 1u << 30;
