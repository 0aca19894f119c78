// Berenger's perfectly matched layer, whose loss grows as the cube of the depth.

// Moves a value a step on by `change`, less what the layer absorbs at this place along an axis.
float absorbing(float value, float change, float place, int extent) {
    float depth = max(0.0, float(pml) - min(place, float(extent) - place)) / float(max(pml, 1));
    float loss = 1.2 * courant * depth * depth * depth;
    return ((1.0 - loss) * value + change) / (1.0 + loss);
}
