// The three words that markers leave for each pixel of a band.

// The order of the top marker among those that cover the whole pixel; 0 if there is none.
const uint order_layer = 0u;
// That marker's color.
const uint solid_layer = 1u;
// Of the markers above it, the color of the one that covers most, with its coverage as the alpha.
const uint edge_layer = 2u;
const uint layer_count = 3u;
