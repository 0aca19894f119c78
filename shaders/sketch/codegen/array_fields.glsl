// Reading fields whose cells are arrays. Field::values says how their items lie in memory.

#each NEARBY
#if $ARRAY
#if $FUSED
$ITEM rn_seen_item_$NAME(ivec3 offset, int item);
#else
$ITEM rn_seen_item_$NAME(ivec3 offset, int item) {
#if $RAW
    return rn_seek_item_$NAME(rn_cell + offset, item);
#else
    return rn_reach_item_$NAME(rn_cell, offset, item);
#endif
}

$TYPE rn_read_$NAME(ivec3 from, ivec3 offset) {
    $TYPE items;
#each PLACE < $ITEMS
    items[$PLACE] = rn_reach_item_$NAME(from, offset, $PLACE);
#end
    return items;
}

$TYPE rn_load_$NAME(ivec3 at) { return rn_read_$NAME(at, ivec3(0)); }
#endif

#if $FUSED || $RAW
$TYPE rn_near_$NAME(ivec3 offset) {
    $TYPE items;
#each PLACE < $ITEMS
    items[$PLACE] = rn_seen_item_$NAME(offset, $PLACE);
#end
    return items;
}
#endif

// What `u(dx, dy)[item]` becomes, so that it loads one item alone.
$ITEM rn_item_$NAME(ivec3 offset, int item, int line) {
    return rn_seen_item_$NAME(offset, rn_within_array(item, $ITEMS, line));
}

$ITEM rn_item_$NAME(ivec3 offset, uint item, int line) {
    return rn_item_$NAME(offset, int(item), line);
}

bool rn_all_finite_$NAME($TYPE items) {
    bool finite = true;
#each PLACE < $ITEMS
    finite = finite && rn_is_finite(items[$PLACE]);
#end
    return finite;
}
#endif
#end
