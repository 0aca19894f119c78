// Finds where a NaN or infinity was made; see origin_tracing.cpp. Each function tests a value and
// returns it. A component that is not finite keeps the origin that it inherits, or else gets `site`.

// In a pass of pairs, the element whose total is not finite.
uniform int rn_traced_element;

#each SLOT
#if $NUMBER == $ROOT
$ORIGINS rn_origin_$NUMBER = $ORIGINS(0);
#else
#define rn_origin_$NUMBER rn_origin_$ROOT
#endif
#end

int rn_any(int origins) { return origins; }
int rn_any(ivec2 origins) { return max(origins.x, origins.y); }
int rn_any(ivec3 origins) { return max(origins.x, max(origins.y, origins.z)); }
int rn_any(ivec4 origins) { return max(max(origins.x, origins.y), max(origins.z, origins.w)); }

// The user's code may hide max().
int rn_either(int first, int second) { return max(first, second); }
ivec2 rn_either(ivec2 first, ivec2 second) { return max(first, second); }
ivec3 rn_either(ivec3 first, ivec3 second) { return max(first, second); }
ivec4 rn_either(ivec4 first, ivec4 second) { return max(first, second); }

// Other threads read what is in shared memory, so its origins go through the record.
int rn_shared_word(int variable) { return RN_SHARED_ORIGINS + (variable & 15); }
int rn_published(int word) { return atomicAdd(rn_errors[word], 0); }

#each OVERLOAD
$TYPE $FUNCTION($TYPE value, $TARGET target, $ORIGINS inherited, int site) {
    // All bits are set where the value is not finite.
#if $COLUMNS > 1
    int lost = 0;
#each COLUMN < $COLUMNS
    lost |= -int(!rn_is_finite(value[$COLUMN]));
#end
#elif $DOUBLES
    ivec4 four;
#each PART < 4
    four[$PART] = -int(!rn_is_finite(dvec4(value$PADDING)[$PART]));
#end
    $ORIGINS lost = $ORIGINS(four);
#else
    $ORIGINS lost = (0x7f7fffff - (floatBitsToInt(value) & 0x7fffffff)) >> 31;
#endif
    $ORIGINS found = lost & (inherited | (site & ((inherited - 1) >> 31)));
#if $PUBLISHES
    if (rn_any(found) != 0 && (target != RN_PAIR_ORIGIN || rn_user_cell.x == rn_traced_element)) {
        atomicMax(rn_errors[target], rn_any(found));
        memoryBarrierBuffer();
    }
#elif $MERGES && $SPREADS
    if (rn_any(found) != 0) target = $TARGETTYPE(rn_any(found));
#elif $MERGES
    target = found | (target & ~lost);
#else
    target = found;
#endif
    return value;
}
#end
