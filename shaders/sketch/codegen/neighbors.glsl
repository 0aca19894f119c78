// Each neighbour is read straight from memory.
#each NEARBY
$TYPE rn_near_$NAME(ivec3 offset) { return rn_read_$NAME(rn_cell, offset); }
#end
