// u.set(...), u.add(...) and the like, which change any cell of a field's next values. A place
// outside the grid is a fault, unless the sketch states that axis's boundary: then it wraps or is
// dropped. Each atomic returns the value before it.

#include "double_atomics.glsl"

#each SCATTERED
#if $REAL && !$DOUBLE
layout(std430) restrict coherent buffer rn_scatter_$NAME_block { uint rn_scatter_$NAME[]; };
#elif !$REAL
layout(std430) restrict coherent buffer rn_scatter_$NAME_block { $COMPONENT rn_scatter_$NAME[]; };
#endif

// The index of the target cell's first word, or -1 if the change is dropped.
int rn_target_$NAME(int line, ivec3 at) {
    const ivec3 extent = ivec3($EXTENT);
    bvec3 outside = greaterThanEqual(uvec3(at), uvec3(extent));
    // A raw pass's threads beyond its grid stand for no cell, so they lose nothing.
    if (any(bvec3(ivec3(outside) & ivec3($UNSTATED))) && rn_cell_counts && rn_in_grid()) {
#if $DEBUG
        rn_check_index_$NAME(at);
#else
        rn_note_fault(line + (($SCATTER + 1) << RN_LINE_BITS), at);
#endif
    }
#each AXIS < $AXES
    if (ivec3($LOW)[$AXIS] == RN_WRAP) at[$AXIS] = rn_modulo(at[$AXIS], extent[$AXIS]);
#end
    bool lands = rn_cell_counts && all(lessThan(uvec3(at), uvec3(extent)));
#if $PARTIAL
    // Every rank runs this thread, and keeps what lands in its own rows.
    at[$AXES - 1] -= $FIRSTROW;
    lands = lands && uint(at[$AXES - 1]) < $BOUNDROWSu;
#endif
#if $MEMBERS
    at[$AXES - 1] += rn_member() * extent[$AXES - 1];
#endif
    return lands ? $WORDS * rn_flatten(at, extent) : -1;
}

$TYPE rn_assign_$NAME(int first, $TYPE value) {
    if (first < 0) return value;
#if $DOUBLE
    dvec4 old = dvec4(0);
#each PART < $COMPONENTS
#if $DEBUG
    old[$PART] = rn_peek_$NAME(first + 2 * $PART);
#endif
    rn_poke_$NAME(first + 2 * $PART, dvec4(value$PADDING)[$PART]);
#end
#if $DEBUG
    rn_trap_$NAME(value, $TYPE(old));
#endif
#elif $REAL
#if $DEBUG
    uvec4 old = uvec4(0);
#each WORD < $WORDS
    old[$WORD] = rn_scatter_$NAME[first + $WORD];
#end
    rn_trap_$NAME(value, rn_to_$TYPE(old));
#endif
#each WORD < $WORDS
    rn_scatter_$NAME[first + $WORD] = rn_words(value)[$WORD];
#end
#else
#each WORD < $WORDS
    rn_scatter_$NAME[first + $WORD] = $FOUR(value$PADDING)[$WORD];
#end
#endif
    return value;
}
#each FORM_$AXES
$TYPE rn_set_$NAME(int line, $PLACE, $TYPE value) {
    return rn_assign_$NAME(rn_target_$NAME(line, $AT), value);
}
#end

#each ATOMIC
#if $REAL && !$DOUBLE
// OpenGL has atomics only for integers. This retries a compare-and-swap until no other thread
// came between. One thread wins each round, so the loop cannot deadlock.
float rn_retry_$HOW_$NAME(int word, float b, out float result) {
    uint found = rn_scatter_$NAME[word];
    uint expected;
    do {
        expected = found;
        float a = uintBitsToFloat(expected);
        result = $RESULT;
        found = atomicCompSwap(rn_scatter_$NAME[word], expected, floatBitsToUint(result));
    } while (found != expected);
    return uintBitsToFloat(found);
}
#endif

$TYPE rn_atomic_$HOW_$NAME(int first, $TYPE value) {
    if (first < 0) return $TYPE(0);
#if $REAL
    $FOUR old = $FOUR(0);
    $FOUR result = $FOUR(0);
#each PART < $COMPONENTS
#if $DOUBLE
    old[$PART] = rn_change_$NAME(first + 2 * $PART, RN_CHANGE_$HOW, dvec4(value$PADDING)[$PART], result[$PART]);
#else
    old[$PART] = rn_retry_$HOW_$NAME(first + $PART, vec4(value$PADDING)[$PART], result[$PART]);
#endif
#end
#if $DEBUG
    rn_trap_$NAME($TYPE(result), $TYPE(old));
#endif
    return $TYPE(old);
#else
    $FOUR old = $FOUR(0);
#each WORD < $WORDS
    old[$WORD] = $BUILTIN(rn_scatter_$NAME[first + $WORD], $FOUR(value$PADDING)[$WORD]);
#end
    return $TYPE(old);
#endif
}
#each FORM_$AXES
$TYPE rn_$HOW_$NAME(int line, $PLACE, $TYPE value) {
    return rn_atomic_$HOW_$NAME(rn_target_$NAME(line, $AT), value);
}
#end
#end

#if !$REAL
#each FORM_$AXES
$TYPE rn_compare_swap_$NAME(int line, $PLACE, $TYPE expected, $TYPE value) {
    int first = rn_target_$NAME(line, $AT);
    $FOUR old = $FOUR(0);
    if (first < 0) return $TYPE(old);
#each WORD < $WORDS
    old[$WORD] = atomicCompSwap(rn_scatter_$NAME[first + $WORD], $FOUR(expected$PADDING)[$WORD],
                                $FOUR(value$PADDING)[$WORD]);
#end
    return $TYPE(old);
}
#end
#endif
#end
