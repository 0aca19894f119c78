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
uniform int $NAME_size;
#if $PACKED
uniform usampler2DArray $NAME_data;
$TYPE $NAME_at(int index) {
    uvec4 words = uvec4(0);
#each WORD < $WORDS
    words[$WORD] = rn_fetch_word($NAME_data, rn_row_shift($NAME_data), index, $WORD);
#end
    return rn_to_$TYPE(words);
}
#else
layout(std430) restrict $ACCESS buffer $NAME_block { $TYPE $NAME_data[]; };
// Kernel::bind requires this for a window. ArrayKernel's windows are aligned, so it is always 0.
uniform uint $NAME_data_offset;
int $NAME_slot(int index) { return $WINDOWED == 1 ? index - rn_window_first : index; }
bool $NAME_takes(int index) {
    return $WINDOWED == 0 || uint(index - rn_window_first) < uint(rn_window_size);
}
#if $READS
$TYPE $NAME_at(int index) { return $NAME_data[$NAME_slot(index)]; }
#else
void $NAME_put(int index, $TYPE value) {
    if ($NAME_takes(index)) $NAME_data[$NAME_slot(index)] = value;
}
#endif
#if $ADDS
// Adds atomically, and returns the old value.
$TYPE $NAME_add(int index, $TYPE value) {
    if (!$NAME_takes(index)) return $TYPE(0);
    return atomicAdd($NAME_data[$NAME_slot(index)], value);
}
#endif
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
