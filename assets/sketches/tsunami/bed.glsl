// Shallower water does not move by itself.
const float film = 1e-4;

float bed(ivec2 offset) {
    precise float level = bed_offset + bed_scale * bathymetry(offset);
    return level;
}

// Of the water, or of the land where that is dry.
float top(ivec2 offset) { return max(bed(offset), surface(offset)); }

const ivec2 here = ivec2(0);
