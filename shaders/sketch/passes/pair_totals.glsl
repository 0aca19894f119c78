// What becomes of an element's total. A kernel whose output is the hidden field stores it there,
// for a later launch. One whose outputs are the pass's own fields has summed all the partners, and
// runs update() itself. `index` is the element's place in the outputs.
#include "../codegen/outputs.glsl"
#include "../codegen/own.glsl"

#each OUTPUT
#define RN_WRITES_$NAME
#end

#ifdef RN_WRITES_rn_total
void rn_use_total(rn_Own own, int index, $TOTAL total) {
#if $SLICES > 1
    int first = (index * $SLICES + rn_slice) * $TOTALWORDS;
#each MEMBER
#each WORD < $WORDS
    rn_store_rn_total(first + $FIRST + $WORD, rn_words(total.$NAME)[$WORD]);
#end
#end
#else
    rn_keep_total(total);
    rn_store_rn_total(index, rn_next_rn_total);
#endif
}
#else
$TOTAL rn_final_total;
// The call of update() comes later in the shader, and takes its argument from here.
#define rn_load_rn_total(at) rn_final_total
#define rn_sum_of_slices(element) rn_final_total

void rn_use_total(rn_Own own, int index, $TOTAL total) {
    rn_own = own;
    rn_cell = ivec3(own.index, 0, 0);
    rn_final_total = total;
#if $RANDOM
    rn_partner = 0u;
#endif
    rn_update_cell();
#each OUTPUT
    rn_store_$NAME(index, rn_next_$NAME);
#end
}
#endif
