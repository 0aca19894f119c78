// A thread's new cells, kept until all are known. They are then stored as vectors, and after every
// read, so a field may be updated in place.
#include "../codegen/vectors.glsl"

#each OUTPUT
$STORED rn_results_$NAME[$ITEMS][$SLOTS];
#end

void rn_keep_results(int slot) {
#each OUTPUT
#each PLACE < $ITEMS
    rn_results_$NAME[$PLACE][slot] = $HOLD($ITEMOF(rn_next_$NAME, $PLACE));
#end
#end
}

void rn_put_results(int index, int x) {
#each OUTPUT
#each PLACE < $ITEMS
    rn_put_cells_$NAME(index, x, $PLACE, rn_results_$NAME[$PLACE]);
#end
#end
}
