// A thread's new cells, kept until all are known. They are then stored as vectors, and after every
// read, so a field may be updated in place.
#include "../codegen/vectors.glsl"

// NVIDIA's compiler can forget that `next` is precise if the thread's next cell sets it again, so
// each cell's result also lands in a precise float or double of its own.
#each OUTPUT
precise $STORED rn_results_$NAME[$ITEMS][$SLOTS];
#if $DOUBLE
#each SLOT < $SLOTS
precise $TYPE rn_made$SLOT_$NAME;
#end
#endif
#end

#each SLOT < $SLOTS
void rn_keep_slot_$SLOT() {
#each OUTPUT
#if $DOUBLE
    rn_made$SLOT_$NAME = rn_next_$NAME;
#each PLACE < $ITEMS
    rn_results_$NAME[$PLACE][$SLOT] = rn_hold($ITEMOF(rn_made$SLOT_$NAME, $PLACE));
#end
#else
#each PLACE < $ITEMS
    rn_results_$NAME[$PLACE][$SLOT] = $ITEMOF(rn_next_$NAME, $PLACE);
#end
#endif
#end
}
#end

void rn_put_results(int index, int x) {
#each OUTPUT
#each PLACE < $ITEMS
    rn_put_cells_$NAME(index, x, $PLACE, rn_results_$NAME[$PLACE]);
#end
#end
}
