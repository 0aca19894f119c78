// Stores the fused expression x in a view of the result.
$RESULT element(int index) { return x_at(index); }

#each FUSEDTARGET
int place(int index) {
    uint rest = uint(index);
#each FUSEDAXIS
    int $NAME = $VALUE;
#end
    return $PLACE;
}
#end
