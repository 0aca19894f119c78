// A sample's phase from one voxel to the next, in 2^-32 of a turn, along x, y and z. Multiples of it
// wrap exactly, however high the frequency.
uniform int axes;
uniform dvec3 voxel;

uint element(int index) {
    int axis = index % 3;
    if (axis >= axes) return 0u;
    double side = axis == 0 ? voxel.x : axis == 1 ? voxel.y : voxel.z;
    double turns = double(k_at(index / 3 * axes + axis)) * side;
    double scaled = floor((turns - floor(turns)) * 4294967296.0lf + 0.5lf);
    return scaled >= 4294967296.0lf ? 0u : uint(scaled);
}
