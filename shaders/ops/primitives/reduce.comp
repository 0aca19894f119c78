// Reduces each chunk of each line. A team of threads shares a chunk: its members take the elements
// in turn, and then join their states in a tree. A group's threads are dealt to its teams so that
// neighboring threads read neighboring elements.
#include "terms.glsl"

// The threads in a team, which is a power of 2, and the teams in a group.
uniform int team_size;
uniform int teams;
uniform int chunk_length;
uniform int divisor;

void finish(int task, rn_acc state) {
#if !$LAST && $HASPLACES
    result_put(task, state.value);
    places_put(task, state.place);
#elif !$LAST
    result_put(task, state);
#elif $MEAN
    state = divisor == 0 ? rn_acc(rn_not_a_number()) : rn_mean(state, divisor);
    result_put(task, rn_narrowed(state));
#elif $ROOT && !$SCALED
    result_put(task, rn_narrowed(rn_root(state)));
#else
    result_put(task, rn_narrowed(rn_end(state)));
#endif
}

#if $SHORT
// A short line has too few loads to keep a thread busy, so it takes several whole lines at once.
void run_group(int group, int thread) {
    int first = group * threads * $SHORT + thread;
#each E < $SHORT
    int start$E = line_and_chunk(min(first + $E * threads, lines - 1)).x;
    rn_acc state$E = rn_neutral();
#end
    for (int place = 0; place < length_of_line; ++place) {
#each E < $SHORT
        rn_acc term$E = term(start$E + place * inner, place);
#end
#each E < $SHORT
        state$E = rn_append(state$E, term$E);
#end
    }
#each E < $SHORT
    if (first + $E * threads < lines) finish(first + $E * threads, state$E);
#end
}
#else
shared rn_acc team_states[threads];

rn_acc reduce_share(int task, int member) {
    ivec2 found = line_and_chunk(task);
    int first = found.y * chunk_length;
    int end = first + min(length_of_line - first, chunk_length);
    int place = first + member;
    rn_acc state = rn_neutral();
    // With no test in the way, a batch's loads are in flight at once.
    for (; place + ($BATCH - 1) * team_size < end; place += $BATCH * team_size) {
#each E < $BATCH
        rn_acc term$E = term(found.x + (place + $E * team_size) * inner, place + $E * team_size);
#end
#each E < $BATCH
        state = rn_append(state, term$E);
#end
    }
#if $BATCH > 1
    for (; place < end; place += team_size) {
        state = rn_append(state, term(found.x + place * inner, place));
    }
#endif
    return state;
}

void run_group(int group, int thread) {
    int member = thread & (team_size - 1);
    int team = thread >> findMSB(team_size);
    int spacing = 1;
    if (inner > 1) {
        spacing = teams;
        member = int(uint(thread) / uint(teams));
        team = thread - member * teams;
    }
    int task = group * teams + team;
    bool has_task = member < team_size && task < lines * chunks;
    rn_acc state = rn_neutral();
    if (has_task) state = reduce_share(task, member);
    for (int reach = team_size >> 1; reach > 0; reach >>= 1) {
        if (member >= reach && member < 2 * reach) team_states[thread] = state;
        barrier();
        if (member < reach) state = rn_combine(state, team_states[thread + reach * spacing]);
    }
    if (has_task && member == 0) finish(task, state);
}
#endif
