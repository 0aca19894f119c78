// The rows that the fused kernel keeps in registers. A value is a field as a round finds it, or as
// one stage leaves it. Each round has its last few rows, by age, and the compiler drops the cells
// that no stage reads.
//
// A row gets its margins from the neighbouring threads at the age when a stage first needs them.
// A star reads sideways only in its middle row, and so keeps no margins in registers.
// results.glsl says why the rows are precise.

#each VALUE
precise $STORED rn_rows_$VALUE[$DEPTH][$ITEMS][$AGES][$ROWCELLS];

#if $POSTS
// Word w of a thread's cells is one vector: single words would fall into the same banks.
shared $SLOTWORDS rn_posted_$VALUE[$DEPTH * $ITEMS * $ITEMWORDS * $LINES * $LANES];

void rn_post_$VALUE(int round, int age) {
    uvec4 words = uvec4(0);
#each PLACE < $ITEMS
#each WORD < $ITEMWORDS
#each OWN < $OWNLINES
#each SLOT < $SLOTS
    words[$SLOT] = rn_words($RELEASE(
        rn_rows_$VALUE[round][$PLACE][age][rn_middle_$NAME + $OWN * $LINECELLS + $SLOT]))[$WORD];
#end
    rn_posted_$VALUE[rn_line * $LANES + rn_lane +
                     (((round * $ITEMS + $PLACE) * $ITEMWORDS + $WORD) * $LINES + $OWN) * $LANES] =
        $SLOTWORDS(words);
#end
#end
#end
}

void rn_collect_$VALUE(int round, int item, int line, int lane, out $STORED cells[$SLOTS]) {
    int place = rn_line_start_$NAME(line) + (lane & ($LANES - 1));
#each WORD < $ITEMWORDS
    uvec4 loaded$WORD = uvec4(rn_posted_$VALUE[
        place + ((round * $ITEMS + item) * $ITEMWORDS + $WORD) * ($LINES * $LANES)]$SLOTPADDING);
#end
    $WORDLIST words = $NOWORDS;
#each SLOT < $SLOTS
#each WORD < $ITEMWORDS
    words[$WORD] = loaded$WORD[$SLOT];
#end
    cells[$SLOT] = $HOLD(rn_to_$ITEM(words));
#end
}
#endif

// Ages the rows, and adds the field's newest.
void rn_push_$VALUE(int round) {
    $STORED cells[$SLOTS];
#each PLACE < $ITEMS
#each OLDER < $KEPT
    rn_rows_$VALUE[round][$PLACE][$KEPT - $OLDER] = rn_rows_$VALUE[round][$PLACE][$KEPT - 1 - $OLDER];
#end
#each OWN < $OWNLINES
#each SLOT < $SLOTS
    rn_rows_$VALUE[round][$PLACE][0][rn_middle_$NAME + $OWN * $LINECELLS + $SLOT] =
        rn_newest_$NAME[$PLACE][$OWN][$SLOT];
#end
#end
#end
#if $POSTS && $AGE == 0
    rn_post_$VALUE(round, 0);
    barrier();
#endif
#each PLACE < $ITEMS
#each LINE_$VALUE
    rn_collect_$VALUE(round, $PLACE, $LINE, rn_lane, cells);
#each SLOT < $SLOTS
    rn_rows_$VALUE[round][$PLACE][$AGE][rn_middle_$NAME + $LINE * $LINECELLS + $SLOT] = cells[$SLOT];
#end
#end
#each MARGIN_$VALUE
#if $SHUFFLES && $LONG
    cells[$FROM] = rn_rows_$VALUE[round][$PLACE][$AGE][rn_middle_$NAME + $LINE * $LINECELLS + $FROM];
    cells[$FROM].low = subgroupShuffle$WAY(cells[$FROM].low, uint(abs($AWAY)));
    cells[$FROM].high = subgroupShuffle$WAY(cells[$FROM].high, uint(abs($AWAY)));
#elif $SHUFFLES
    cells[$FROM] = subgroupShuffle$WAY(
        rn_rows_$VALUE[round][$PLACE][$AGE][rn_middle_$NAME + $LINE * $LINECELLS + $FROM], uint(abs($AWAY)));
#else
    rn_collect_$VALUE(round, $PLACE, $LINE, rn_lane + $AWAY, cells);
#endif
    rn_rows_$VALUE[round][$PLACE][$AGE][rn_middle_$NAME + $LINE * $LINECELLS + $X] = cells[$FROM];
#end
#end
#if $POSTS && !$SHUFFLES
    // On llvmpipe 22, a load from shared memory could otherwise move past the next barrier.
    memoryBarrierShared();
#endif
}
#end

// Comes before each row goes through the rounds. Rows from earlier turns are all posted here, so
// that they share one barrier. The barrier before it waits for the last turn's readers.
void rn_post_kept_rows() {
#if $SHARES
    barrier();
#endif
#each VALUE
#if $POSTS && $AGE > 0
#each ROUND < $DEPTH
    rn_post_$VALUE($ROUND, $AGE - 1);
#end
#endif
#end
#if $SHARESKEPT
    barrier();
#endif
}

void rn_clear_values() {
#each VALUE
    {
        $STORED zeros[$ROWCELLS];
#each X < $ROWCELLS
        zeros[$X] = $STOREDZERO;
#end
#each ROUND < $DEPTH
#each PLACE < $ITEMS
#each Y < $AGES
        rn_rows_$VALUE[$ROUND][$PLACE][$Y] = zeros;
#end
#end
#end
    }
#end
}
