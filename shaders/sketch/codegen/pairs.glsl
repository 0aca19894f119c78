// What every kernel of a pairs or neighbors pass shares. One launch adds a range of other elements to the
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

#if $COMPOUND
#include "totals.glsl"
#define RN_ZERO_TOTAL rn_zero_total()
#define RN_ADD(sum, share) sum = rn_sum_of(sum, share)
#define RN_STORED_TOTAL rn_total_in_slice(rn_cell.x, rn_slice)
#else
#define RN_ZERO_TOTAL $TOTAL(0)
#define RN_ADD(sum, share) sum += share
#define RN_STORED_TOTAL rn_load_rn_total(rn_cell)
$TOTAL rn_next_rn_total;
void rn_keep_total($TOTAL total) { rn_next_rn_total = total; }
#endif

// Within one set, no element is paired with itself.
#define RN_MEETS(own, index) ($TWOSETS == 1 || index != own)

// In a neighbors pass, from this particle to the nearest image of the other.
$POINT3 rn_other_offset = $POINT3(0);

$TOTAL rn_pair(rn_Other fields, int index);

#if $RECORDS
#include "partner_records.glsl"
#else
// A kernel that only runs update() has no records, and needs no others.
rn_Other rn_get_other(int index) {
    rn_Other fields;
#if !$SPLITOTHERS
#each OTHER
    fields.$NAME = rn_load_$NAME(ivec3(index, 0, 0));
#end
#endif
    return fields;
}
#endif

// The launch that starts at this other sets the totals. Round a ring, each rank starts with its own.
#if $RECORDS && !$NEIGHBORS
uniform int rn_starting_other;
#else
const int rn_starting_other = 0;
#endif

// Where an element's partners in this launch end. The dead neither have any nor are any.
int rn_partners_end(int element) {
    int end = rn_end_other;
#if $OTHERSLIVE
    end = min(end, rn_load_$OTHERPOPULATION(ivec3(0)));
#endif
#if $LIVE
    if (element >= rn_live_count()) end = 0;
#endif
    return end;
}

$TOTAL rn_total_so_far() {
    return rn_first_other == rn_starting_other ? RN_ZERO_TOTAL : RN_STORED_TOTAL;
}

// Summing each range apart from the total keeps rounding errors small.
void rn_add_pairs() {
    $TOTAL sum = RN_ZERO_TOTAL;
    int index = rn_first_other;
    int end = rn_partners_end(rn_cell.x);
#if $PACKED && !$WATCHLOOPS
    // A range starts on a texel, and each fetch serves four elements.
    for (; index + 4 <= end; index += 4) {
        rn_Other quad[4];
#each OTHER
#if !$TEXTURE
#each LANE < 4
        quad[$LANE].$NAME = rn_load_$NAME(ivec3(index + $LANE, 0, 0));
#end
#else
        {
            uvec4 layers[4] = uvec4[](uvec4(0), uvec4(0), uvec4(0), uvec4(0));
#each WORD < $WORDS
            layers[$WORD] = rn_fetch_texel(rn_in_$NAME_words, $SHIFT, index >> 2, $WORD);
#end
#each LANE < 4
            quad[$LANE].$NAME = rn_to_$TYPE(
                uvec4(layers[0][$LANE], layers[1][$LANE], layers[2][$LANE], layers[3][$LANE]));
#end
        }
#endif
#end
#each LANE < 4
        if (RN_MEETS(rn_cell.x, index + $LANE)) RN_ADD(sum, rn_pair(quad[$LANE], index + $LANE));
#end
    }
#endif
    for (; index < end; ++index) {
        rn_Other fields = rn_get_other(index);
        if (RN_MEETS(rn_cell.x, index)) RN_ADD(sum, rn_pair(fields, index));
    }
    $TOTAL total = rn_total_so_far();
    RN_ADD(total, sum);
    rn_keep_total(total);
}
