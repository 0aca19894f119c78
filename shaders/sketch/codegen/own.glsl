// An element's own fields, held in registers while pair() runs for many others.

struct rn_Own {
    int index;
#each NEARBY
    $TYPE $NAME_value;
#end
};
rn_Own rn_own;

#each NEARBY
$TYPE rn_near_$NAME(ivec3 offset) { return rn_own.$NAME_value; }
#end

rn_Own rn_get_own(int index) {
    rn_Own own;
    own.index = index;
#each NEARBY
    own.$NAME_value = rn_load_$NAME(ivec3(index, 0, 0));
#end
    return own;
}

$TOTAL rn_pair_of(rn_Own own, rn_Other fields, int index) {
    rn_own = own;
    rn_cell = ivec3(own.index, 0, 0);
    return rn_pair(fields, index);
}
