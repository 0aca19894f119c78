// Three numbers from 0 to 1 that look random. Integer arithmetic gives the same on every device.
vec3 random3(int seed) {
    uvec3 bits = uint(seed) * uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du) + 0x27d4eb2fu;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return vec3(bits >> 8u) / 16777216.0;
}

// Buffer A keeps the water's height in x. Past an edge, the channel gives the edge's pixel.
float heightAt(sampler2D water, vec2 pixel) {
    return texture(water, pixel / iResolution.xy).x;
}

// The heights to the right, to the left, above and below.
vec4 neighbors(sampler2D water, vec2 pixel) {
    return vec4(heightAt(water, pixel + vec2(1, 0)), heightAt(water, pixel - vec2(1, 0)),
                heightAt(water, pixel + vec2(0, 1)), heightAt(water, pixel - vec2(0, 1)));
}
