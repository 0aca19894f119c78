// The arrays of an ArrayKernel: NAME_at(index), NAME_put(index, value) and NAME_add(index, value).
// One that is too large for a storage block is read from a texture, or bound a window at a time.

// Arrays stay in registers only if every call is inlined. Other compilers ignore the pragma.
#pragma optionNV(inline all)
#include "../../compute/packed.glsl"
#include "../../compute/words.glsl"

uniform int rn_window_first;
uniform int rn_window_size;

#each ARRAY
#define $NAME_type $TYPE
#define $NAME_bits $BITS
uniform int $NAME_size;
// The buffer's items are the elements, or the words that narrow elements share.
#if $BITS < 32
#define $NAME_item uint
#else
#define $NAME_item $TYPE
#endif

#if $PACKED
uniform usampler2DArray $NAME_data;
#else
layout(std430) $ACCESS buffer $NAME_block { $NAME_item $NAME_data[]; };
// Kernel::bind requires this for a window. ArrayKernel's windows are aligned, so it is always 0.
uniform uint $NAME_data_offset;
bool $NAME_takes(int index) {
    return $WINDOWED == 0 || uint(index - rn_window_first) < uint(rn_window_size);
}
#endif
int $NAME_slot(int index) { return ($WINDOWED == 1 ? index - rn_window_first : index) >> ($PERWORD / 2); }
int $NAME_first_bit(int index) { return (index & ($PERWORD - 1)) * $BITS; }

#if $READS
$TYPE $NAME_at(int index) {
#if $PACKED
    uvec4 words = uvec4(0);
#each WORD < $WORDS
    words[$WORD] = rn_fetch_word($NAME_data, rn_row_shift($NAME_data), $NAME_slot(index), $WORD);
#end
    $TYPE item = rn_to_$TYPE(words);
#else
    $TYPE item = $TYPE($NAME_data[$NAME_slot(index)]);
#endif
#if $BOOL
    return min(bitfieldExtract(item, $NAME_first_bit(index), 8), 1u);
#elif $BITS < 32
    return bitfieldExtract(item, $NAME_first_bit(index), $BITS);
#else
    return item;
#endif
}
#endif

#if $WRITES
void $NAME_put_item(int index, $NAME_item item) {
    if ($NAME_takes(index)) $NAME_data[$NAME_slot(index)] = item;
}
void $NAME_put(int index, $TYPE value) {
#if $BITS < 32
    // Other threads may be storing the word's other elements.
    if (!$NAME_takes(index)) return;
    int first = $NAME_first_bit(index);
    atomicAnd($NAME_data[$NAME_slot(index)], bitfieldInsert(~0u, uint(value), first, $BITS));
    atomicOr($NAME_data[$NAME_slot(index)], bitfieldInsert(0u, uint(value), first, $BITS));
#else
    $NAME_put_item(index, value);
#endif
}
#endif

#if $ADDS
// Adds atomically to a 32-bit integer, and returns the old value.
$TYPE $NAME_add(int index, $TYPE value) {
    if (!$NAME_takes(index)) return $TYPE(0);
    return atomicAdd($NAME_data[$NAME_slot(index)], value);
}
#endif
#end

// raise_alarm() reports the error that was given to ArrayKernel::alarm.
#if $ALARMED
#include "../../compute/errors.glsl"
void raise_alarm() { rn_claim_error(); }
#else
void raise_alarm() {}
#endif

#include "numbers.glsl"
