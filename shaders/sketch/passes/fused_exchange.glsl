// rn_exchange(level) fills in the margins of one row of the view from the neighbouring threads.
// That is the newest row, or the middle one for a STAR, which never reads diagonally: it then keeps
// no margins in registers.

const int rn_exchanged = ($STAR == 1 ? 1 : 2) * rn_margin;

#if $RANK == 3
// A star posts the rows of all levels at once. Otherwise levels take turns with two places, and a
// last odd level has a third, so that one barrier a level is enough.
const int rn_places = $STAR == 1 ? $DEPTH : 2 + $DEPTH % 2;

#each NEARBY
// Word w of a thread's four cells is one uvec4: single words would fall into the same banks.
shared uvec4 rn_posted_$NAME[rn_places * $WORDS * $THREADS];

void rn_post_$NAME(int place, $STORED row[rn_row_cells]) {
    uvec4 words;
#each WORD < $WORDS
#each SLOT < 4
    words[$SLOT] = rn_words(rn_held_$NAME(row[rn_own_cells + $SLOT]))[$WORD];
#end
    rn_posted_$NAME[(place * $WORDS + $WORD) * $THREADS + int(gl_LocalInvocationID.x)] = words;
#end
}

void rn_collect_$NAME(int place, int line, int lane, out $STORED cells[4]) {
    int thread = rn_line_start_$NAME(line) + lane;
#each WORD < $WORDS
    uvec4 loaded$WORD = rn_posted_$NAME[(place * $WORDS + $WORD) * $THREADS + thread];
#end
    uvec4 words = uvec4(0);
#each SLOT < 4
#each WORD < $WORDS
    words[$WORD] = loaded$WORD[$SLOT];
#end
    cells[$SLOT] = rn_hold_$NAME(rn_to_$TYPE(words));
#end
}
#end

void rn_exchange_in_memory(int level) {
#if $STAR
    int place = level;
#else
    int place = level == $DEPTH / 2 * 2 ? 2 : level % 2;
#each NEARBY
    rn_post_$NAME(place, rn_view_$NAME[rn_exchanged]);
#end
    barrier();
#endif
#each NEARBY
#each LINE < $VIEWLINES
    {
        const int own = $LINE * rn_line_cells + rn_margin;
        $STORED cells[4];
#if $LINE != $MARGIN
        rn_collect_$NAME(place, $LINE, rn_lane, cells);
#each SLOT < 4
        rn_view_$NAME[rn_exchanged][own + $SLOT] = cells[$SLOT];
#end
#endif
#if !$SHUFFLES && ($LINE == $MARGIN || !$STAR)
        rn_collect_$NAME(place, $LINE, max(rn_lane - 1, 0), cells);
#each X < $MARGIN
        rn_view_$NAME[rn_exchanged][own - rn_margin + $X] = cells[4 - rn_margin + $X];
#end
        rn_collect_$NAME(place, $LINE, min(rn_lane + 1, $LANES - 1), cells);
#each X < $MARGIN
        rn_view_$NAME[rn_exchanged][own + 4 + $X] = cells[$X];
#end
#endif
    }
#end
#end
}
#elif !$SHUFFLES
// A place for each level, so that one barrier a level is enough.
#each NEARBY
shared $STORED rn_posted_$NAME[$DEPTH * 2 * rn_margin * $LANES];
#end

void rn_exchange_in_memory(int level) {
    int posts = level * 2 * rn_margin * $LANES;
#each NEARBY
#each X < $MARGIN
    rn_posted_$NAME[posts + 2 * $X * $LANES + rn_lane] = rn_view_$NAME[rn_exchanged][4 + $X];
    rn_posted_$NAME[posts + (2 * $X + 1) * $LANES + rn_lane] =
        rn_view_$NAME[rn_exchanged][rn_margin + $X];
#end
#end
    barrier();
#each NEARBY
#each X < $MARGIN
    rn_view_$NAME[rn_exchanged][$X] = rn_posted_$NAME[posts + 2 * $X * $LANES + max(rn_lane - 1, 0)];
    rn_view_$NAME[rn_exchanged][rn_margin + 4 + $X] =
        rn_posted_$NAME[posts + (2 * $X + 1) * $LANES + min(rn_lane + 1, $LANES - 1)];
#end
#end
}
#endif

// Comes before each row goes through the levels.
void rn_post_middle_rows() {
#if $RANK == 3 && $STAR
    barrier();
#each NEARBY
#each LEVEL < $DEPTH
    rn_post_$NAME($LEVEL, rn_kept_$NAME[$LEVEL][rn_margin]);
#end
#end
    barrier();
#endif
}

void rn_exchange(int level) {
#if $RANK == 3 || !$SHUFFLES
    rn_exchange_in_memory(level);
#endif
#if $SHUFFLES
#each NEARBY
#each LINE < $VIEWLINES
#if $LINE == $VIEWLINES / 2 || !$STAR
#each X < $MARGIN
    rn_view_$NAME[rn_exchanged][$LINE * rn_line_cells + $X] =
        subgroupShuffleUp(rn_view_$NAME[rn_exchanged][$LINE * rn_line_cells + 4 + $X], 1u);
    rn_view_$NAME[rn_exchanged][$LINE * rn_line_cells + rn_margin + 4 + $X] =
        subgroupShuffleDown(rn_view_$NAME[rn_exchanged][$LINE * rn_line_cells + rn_margin + $X], 1u);
#end
#endif
#end
#end
#endif
}
