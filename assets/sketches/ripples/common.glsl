// Three numbers from 0 to 1 that look random. Integer arithmetic gives the same on every device.
vec3 random3(int seed) {
    uvec3 bits = uint(seed) * uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du) + 0x27d4eb2fu;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return vec3(bits >> 8u) / 16777216.0;
}

// The water's height, which Buffer A keeps in x. Past an edge, the channel repeats the edge's pixel.
float heightAt(sampler2D water, vec2 pixel) {
    return texture(water, pixel / iResolution.xy).x;
}
