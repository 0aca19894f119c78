#each WIDENED
// A cell of a field of arrays, as a pass of doubles sees it, and back.
double[$ITEMS] rn_widen(float[$ITEMS] items) {
    double[$ITEMS] wide;
#each ITEM < $ITEMS
    wide[$ITEM] = items[$ITEM];
#end
    return wide;
}
float[$ITEMS] rn_narrow(double[$ITEMS] wide) {
    float[$ITEMS] items;
#each ITEM < $ITEMS
    items[$ITEM] = float(wide[$ITEM]);
#end
    return items;
}
#end
