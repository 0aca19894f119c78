// Gathers elements by their indices along one axis. A negative index counts from the end.
uniform int length_of_line;
uniform int inner;

// An index as an int. One that does not fit becomes an int that is out of range too.
int narrow_index(int index) { return index; }
int narrow_index(uint index) { return int(min(index, 0x7fffffffu)); }
int narrow_index(ivec2 index) { return index.y == index.x >> 31 ? index.x : 0x7fffffff; }
int narrow_index(uvec2 index) { return index.y == 0u ? narrow_index(index.x) : 0x7fffffff; }

x_type element(int index) {
    int pick = index / inner;
    int place = narrow_index(indices_at(pick % indices_size));
    if (place < 0) place += length_of_line;
    if (uint(place) >= uint(length_of_line)) {
        raise_alarm();
        return x_type(0);
    }
    return x_at((pick / indices_size * length_of_line + place) * inner + index % inner);
}
