// What every kernel of a pairs pass shares. One launch adds a range of other elements to the
// running totals in the hidden field rn_total.

uniform int rn_first_other;
uniform int rn_end_other;

struct rn_Other {
#each OTHER
    $TYPE $NAME;
#end
#if $NOOTHERS
    int rn_nothing;
#endif
};

$TOTAL rn_next_rn_total;

$TOTAL rn_pair(rn_Other fields, int index);

rn_Other rn_load_other(int index) {
    rn_Other fields;
#each OTHER
    fields.$NAME = rn_load_$NAME(ivec3(index, 0, 0));
#end
    return fields;
}

$TOTAL rn_total_so_far() {
    return rn_first_other == 0 ? $TOTAL(0) : rn_load_rn_total(rn_cell);
}

// Summing each range apart from the total keeps rounding errors small.
void rn_add_pairs() {
    $TOTAL sum = $TOTAL(0);
    for (int index = rn_first_other; index < rn_end_other; ++index) {
        rn_Other fields = rn_load_other(index);
        if (index != rn_cell.x) sum += rn_pair(fields, index);
    }
    rn_next_rn_total = rn_total_so_far() + sum;
}
