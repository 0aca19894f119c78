// spawn() and die(), which make entries in a population's ledger; see Turnover. Children take their
// records by an atomic, in any order, but each says whose it is, and a scan later gives it its row.

bool rn_dies;
void rn_die() { rn_dies = true; }

#if $SPAWNS
struct rn_Child {
    int rn_nothing;
#each CHILD
    $COMPUTED $NAME;
#end
};
rn_Child child;
#endif

#each LEDGER
#if $ENTERS
layout(std430) restrict buffer rn_ledger_$SET_block { int rn_ledger_$SET[]; };
#endif
int rn_children_$SET;

void rn_spawn_$SET() {
#if $ENTERS && $HASPARENTS
    // The second term is 0. It hides a large constant index, which stalls NVIDIA's compiler.
    int counter = $TALLIES + min(rn_cell.x, 0);
    uint record = rn_cell_counts ? uint(atomicAdd(rn_ledger_$SET[counter], 1)) : ~0u;
    if (record < $CAPACITYu) {
        int first = $TALLIES + 1 + int(record) * $RECORDWORDS;
        rn_ledger_$SET[first] = rn_flatten(rn_cell, rn_grid);
        rn_ledger_$SET[first + 1] = rn_children_$SET;
#each STAGED_$SET
#each WORD < $WORDS
        rn_ledger_$SET[first + $FIRST + $WORD] = int(rn_words($TYPE(child.$NAME$INDEXED))[$WORD]);
#end
#end
    }
    ++rn_children_$SET;
#endif
}
#end

void rn_open_entries() {
    rn_dies = false;
#each LEDGER
    rn_children_$SET = 0;
#each STAGED_$SET
#if $INHERITS
    child.$NAME$INDEXED = rn_near_$NAME(ivec3(0))$INDEXED;
#else
    child.$NAME$INDEXED = $TYPE(0);
#endif
#end
#end
}

void rn_close_entries(bool was_alive) {
#if $ENTERS
    if (!rn_cell_counts) return;
    int index = rn_flatten(rn_cell, rn_grid);
#each LEDGER
#if $KILLS
    rn_ledger_$SET[index] = int(was_alive && !rn_dies);
#endif
#if $HASPARENTS
    rn_ledger_$SET[$FIRSTBIRTH + index] = was_alive ? rn_children_$SET : 0;
#endif
#end
#endif
}
