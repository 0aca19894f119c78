// A fused expression, which the kernel reads like an array, by a flat index into its shape.
//
// Each view has a layout in uniforms: its offset, and then a stride for each axis, innermost first.
// So one kernel serves all slices, transposes and broadcasts.
#define $FUSED_type $FUSEDTYPE
#define $FUSED_bits $FUSEDBITS
uniform int $FUSED_size;

#each FUSEDUNIFORM
uniform $TYPE $NAME;
#end

// Splits the innermost coordinate off an index. `axis` has the length, and the multiplier and shift
// that divide by it (Granlund and Montgomery's method).
int rn_split_index(inout uint index, uvec3 axis) {
    uint high, low;
    umulExtended(index, axis.y, high, low);
    uint quotient = (high + index) >> axis.z;
    int coordinate = int(index - quotient * axis.x);
    index = quotient;
    return coordinate;
}

$FUSEDTYPE $FUSED_at(int index) {
    uint rest = uint(index);
#each FUSEDAXIS
    int $NAME = $VALUE;
#end
#each FUSEDSTEP
    precise $TYPE $NAME = $VALUE;
#end
#each FUSEDLAST
    return $NAME;
#end
}
