// The names that a color function has beside those of a stencil. Each joins the user's code only if that
// uses it, so in a sketch of doubles it has doubles.
#each COLORMAP
vec3 colormap(float rn_value) { return vec3(rn_map_color(rn_value)); }
#end
#each PIXELSIZE
float pixel_size = rn_pixel_size();
#end
#each AXIS
float $NAME = $ORIGIN + (rn_point.$NAME + 0.5) * $SPACING;
#end
