// Gathers elements by their indices along one axis. A negative index counts from the end.
uniform int length_of_line;
uniform int inner;

x_type element(int index) {
    int pick = index / inner;
    int place = int(indices_at(pick % indices_size));
    if (place < 0 && $SIGNED == 1) place += length_of_line;
    if (uint(place) >= uint(length_of_line)) {
        raise_alarm();
        return x_type(0);
    }
    return x_at((pick / indices_size * length_of_line + place) * inner + index % inner);
}
