// Where the others are split between ranks, their fields come as records; see PartnerRecord. In a
// pairs pass the list has those from rn_first_other on. In a neighbors pass they end the cell list.
layout(std430) restrict readonly buffer rn_list_block { uvec4 rn_list[]; };
#if $NEIGHBORS
uniform int rn_first_record;
int rn_record_of(int slot) { return rn_first_record + slot * $RECORDVECTORS; }
#else
uniform uint rn_list_offset;
int rn_record_of(int index) { return int(rn_list_offset) + (index - rn_first_other) * $RECORDVECTORS; }
#endif

rn_Other rn_get_other(int index) {
    int first = rn_record_of(index);
#each PART < $RECORDVECTORS
    uvec4 part$PART = rn_list[first + $PART];
#end
    rn_Other fields;
#each RECORDED
    fields.$NAME$INDEXED = rn_to_$TYPE(uvec4($LOWWORD, $HIGHWORD, 0, 0));
#end
    return fields;
}
