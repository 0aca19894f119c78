// The rates at which the gates m, h and n open and close, for the squid's axon at 6.3 degrees.

// x / (1 - exp(-x)), which is 0 / 0 at x = 0.
float ramp(float x) {
    return abs(x) < 0.1 ? 1.0 + x / 2.0 + x * x / 12.0 : x / (1.0 - exp(-x));
}

vec3 opening(float v) {
    return vec3(ramp((v + 40.0) / 10.0), 0.07 * exp(-(v + 65.0) / 20.0), 0.1 * ramp((v + 55.0) / 10.0));
}

vec3 closing(float v) {
    return vec3(4.0 * exp(-(v + 65.0) / 18.0), 1.0 / (1.0 + exp(-(v + 35.0) / 10.0)),
                0.125 * exp(-(v + 65.0) / 80.0));
}

vec3 settled_gates(float v) {
    return opening(v) / (opening(v) + closing(v));
}
