// The dish: dark where the food is eaten, and moss green where it has grown back.
vec3 color(vec2 position) {
    float plenty = food.sample(position);
    return mix(vec3(0.04, 0.04, 0.07), vec3(0.1, 0.3, 0.24), plenty * plenty);
}
