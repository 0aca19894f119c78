// As cell_list.glsl, for the records of one rank's particles and ghosts, taken in the order of their
// ids. The list has only a part of the table of bins, and ends with a record for each entry, in
// which the row takes the place of the id.
#include "region_points.glsl"

#if !$SHUFFLED
int by_id_at(int place) { return place; }
#endif

#if $KEYS
uniform ivec3 rn_first_bin;
uniform ivec3 rn_listed_bins;

uint element(int place) {
    ivec3 bin;
    bool found = rn_find_bin(position_in_row(by_id_at(place)), bin);
    bin -= rn_first_bin;
    bin += rn_bins * ivec3(lessThan(bin, ivec3(0)));
    found = found && all(lessThan(bin, rn_listed_bins));
    return uint(found ? rn_flatten(bin, rn_listed_bins) : rn_listed_bins.x * rn_listed_bins.y * rn_listed_bins.z);
}
#else
#include "key_starts.glsl"

uniform int first_record_word;
uniform int record_words;

uint element(int word) {
    const int axis_words = $ENTRYWORDS / 4;
    if (word >= first_record_word) {
        int slot = (word - first_record_word) / record_words;
        int part = word - first_record_word - slot * record_words;
        int row = by_id_at(order_at(slot));
        return part == 0 ? uint(row) : table_at(row * row_words + min(part, row_words - 1));
    }
    if (word >= $ENTRYWORDS * order_size) return uint(start_of(uint(word - $ENTRYWORDS * order_size)));
    int row = by_id_at(order_at(word / $ENTRYWORDS));
    int axis = word / axis_words & 3;
    if (axis == 3) return table_at(row * row_words);
    $POINT3 position = position_in_row(row);
    return rn_pick(rn_words(axis == 0 ? position.x : axis == 1 ? position.y : position.z), word & (axis_words - 1));
}
#endif
