// Shallower water does not move by itself.
const float film = 1e-4;

float bed_of(float reading) {
    precise float level = bed_offset + bed_scale * reading;
    return level;
}

float bed() { return bed_of(bathymetry); }

// Of the water, or of the land where that is dry.
float top() { return max(bed(), surface); }
