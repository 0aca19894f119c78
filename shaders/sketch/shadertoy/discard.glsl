// Programs that run a shader's own main() clear the picture first, so a discarded pixel is black.
void rn_discard_and_clear() {
    rn_store_$NAME(rn_flatten(rn_cell, rn_grid), vec4(0, 0, 0, $ALPHA));
    rn_discard();
}
