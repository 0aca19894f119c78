// What u.sample(...) becomes for a field that has conditions at its faces. It joins the user's code.
$TYPE $NAME($POINT rn_point_at) {
    $POINT rn_corner = floor(rn_point_at);
    $POINT rn_share = rn_point_at - rn_corner;
    $TYPE rn_sum;
    $PLACE rn_at;
#each CORNER
    rn_at = $PLACE(rn_corner) + $PLACE($SIDES);
    rn_sum += $WEIGHT * $OPENING$FIELD.at(rn_at)$CLOSING;
#end
    return rn_sum;
}
