// For a pass or metric over a population, whose live particles fill the first rows.

int rn_live_count() { return rn_load_$POPULATION(ivec3(0)); }

bool rn_is_alive() { return rn_cell.x < rn_live_count(); }

// The other rows stay zero.
void rn_clear_row() {
#each CLEARED
    rn_next_$NAME$INDEXED = $TYPE(0);
#end
}
