// The view, worked out for each pixel, so that the coast and the contours stay sharp at any zoom. The
// light comes from the upper left. The land has a contour every 10 m, and the sea whitens on its crests.
float bed_at(vec2 position) { return bed_offset + bed_scale * bathymetry.sample(position); }

// The water's level, interpolated between wet cells alone, so that it runs flat up to the coast.
float level_at(vec2 position, float if_dry) {
    vec2 sum = vec2(if_dry, 1.0) * 1e-6;
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 at = ivec2(floor(position)) + ivec2(corner & 1, corner >> 1);
        vec2 weights = 1.0 - abs(position - vec2(at));
        bool is_wet = surface.at(at) > bed_offset + bed_scale * bathymetry.at(at) + 0.05;
        if (is_wet) sum += weights.x * weights.y * vec2(surface.at(at), 1.0);
    }
    return sum.x / sum.y;
}

vec3 land_color(vec2 position, float bed) {
    vec2 slope = vec2(bed_at(position + vec2(1, 0)), bed_at(position + vec2(0, 1))) - bed;
    float pixels_to_contour = abs(mod(bed + 5.0, 10.0) - 5.0) / (pixel_size * length(slope) + 1e-6);
    vec3 ground = mix(vec3(0.82, 0.76, 0.55), vec3(0.22, 0.45, 0.2), smoothstep(0.0, 20.0, bed));
    return ground * (1.0 + 2.5 * (slope.x + slope.y) / spacing) * min(0.75 + 0.25 * pixels_to_contour, 1.0);
}

vec3 sea_color(vec2 position, float level, float water) {
    vec3 sea = mix(vec3(0.16, 0.58, 0.66), vec3(0.03, 0.17, 0.4), smoothstep(0.0, 120.0, water));
    float crest = level / max(0.3 * abs(wave_height), 1.0);
    sea = crest > 0.0 ? mix(vec3(1.0), sea, exp(-0.8 * crest)) : sea * exp(0.6 * crest);
    float slope = (level_at(position + 0.5, level) - level_at(position - 0.5, level)) / spacing;
    return sea + clamp(6.0 * slope, -0.09, 0.09);
}

vec3 color(vec2 position) {
    float bed = bed_at(position);
    float level = level_at(position, bed);
    float wetness = smoothstep(0.0, 0.6, level - bed);
    vec3 land = wetness < 1.0 ? land_color(position, bed) : vec3(0);
    return wetness > 0.0 ? mix(land, sea_color(position, level, level - bed), wetness) : land;
}
