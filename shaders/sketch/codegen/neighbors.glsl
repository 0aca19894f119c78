// Each neighbour is read straight from memory.
#each NEARBY
$TYPE rn_near_$NAME(ivec3 offset) {
    if (rn_hurries) return rn_load_$NAME(rn_cell + offset);
    return rn_read_$NAME(rn_cell, offset, $FAR);
}
#end
