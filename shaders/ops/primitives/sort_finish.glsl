// `order` lists sorted indices, line by line. This gathers the elements, or their old positions.
uniform int length_of_line;
uniform int inner;

$RESULT element(int index) {
    int line = index / inner / length_of_line * inner + index % inner;
    int from = order_at(line * length_of_line + index / inner % length_of_line);
#if $PLACES
    return from / inner % length_of_line;
#else
    return x_at(from);
#endif
}
