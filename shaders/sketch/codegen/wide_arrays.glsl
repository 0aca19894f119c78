#each WIDENED
// Converts a cell that is an array of floats for a pass that computes in doubles, and back.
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
