// u.at(...) and u.sample(...). Outside the grid, the field's boundary applies.

#each ANYWHERE
$TYPE rn_cell_of_$NAME(ivec3 at) {
#if $DEBUG
    rn_check_index_$NAME(at);
#endif
    return rn_seek_item_$NAME(at, 0);
}
#each FORM_$AXES
$TYPE rn_at_$NAME($PLACE) { return rn_cell_of_$NAME($AT); }
#end

#if $REAL
// Cell centres lie at whole numbers.
$COMPUTED rn_blend_$NAME($PREFIXvec3 position) {
#if $DEBUG
    rn_check_position_$NAME(vec3(position));
#endif
    $PREFIXvec3 corner = floor(position);
    $COMPUTED sum = $COMPUTED(0);
#each CORNER < $CORNERS
    {
        const ivec3 side = ivec3($CORNER & 1, $CORNER >> 1 & 1, $CORNER >> 2);
        $WEIGHTS weights = mix(1.0 - $WEIGHTS(position - corner), position - corner, bvec3(side));
        sum += weights.x * weights.y * weights.z *
               rn_seek_item_$NAME(ivec3(corner) + side, 0);
    }
#end
    return sum;
}
#if $AXES == 1
$COMPUTED rn_sample_$NAME($SCALAR x) { return rn_blend_$NAME($PREFIXvec3(x, 0, 0)); }
#elif $AXES == 2
$COMPUTED rn_sample_$NAME($SCALAR x, $SCALAR y) { return rn_blend_$NAME($PREFIXvec3(x, y, 0)); }
$COMPUTED rn_sample_$NAME($PREFIXvec2 at) { return rn_blend_$NAME($PREFIXvec3(at, 0)); }
#else
$COMPUTED rn_sample_$NAME($SCALAR x, $SCALAR y, $SCALAR z) {
    return rn_blend_$NAME($PREFIXvec3(x, y, z));
}
$COMPUTED rn_sample_$NAME($PREFIXvec3 at) { return rn_blend_$NAME(at); }
#endif
#endif
#end
