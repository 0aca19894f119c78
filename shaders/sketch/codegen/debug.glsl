// printf, assert, and the checks of --debug. Each appends a note to the record that faults.glsl
// binds; debug_notes.cpp has the layout. A function that writes a note returns where the next value
// goes, or -1 if the note was dropped.

const int RN_PRINTS = 9;
const int RN_DROPPED = 10;
const int RN_FAILURES = 12;
const int RN_LOWEST_FAILURE = 13;
const int RN_SUSPECT = 14;
const int RN_PAIR_ORIGIN = 15;
const int RN_SHARED_ORIGINS = 16;
const int RN_NOTES = 32;
// The site in the note of a stray index or texel. Its line is the number of a CheckSite.
const int RN_STRAY_ACCESS = -0x40000000;

uniform int rn_print_room;

// A stray access that access_checks.glsl is yet to report. What follows it is not to be trusted.
int rn_stray_site = 0;
// The origin of the value that is being stored; see origins.glsl.
int rn_blamed = 0;

// Notes count a Shadertoy pass's rows from the bottom, as its code does.
ivec3 rn_noted_cell() {
    return $SHADERTOY == 1 ? ivec3(rn_cell.x, rn_grid.y - 1 - rn_cell.y, 0) : rn_user_cell;
}

int rn_open_note(int note, int site, int line) {
    int at = RN_NOTES + note * $NOTEWORDS;
    rn_errors[at] = site;
    rn_errors[at + 1] = line;
#each AXIS < 3
    rn_errors[at + 2 + $AXIS] = rn_noted_cell()[$AXIS];
#end
    return at + 5;
}

int rn_print(int site, int line) {
    if (!rn_cell_counts || rn_print_room < 0) return -1;
    int note = atomicAdd(rn_errors[RN_PRINTS], 1);
    if (note < rn_print_room) return rn_open_note($FAILURENOTES + note, site, line);
    atomicAdd(rn_errors[RN_PRINTS], -1);
    if (atomicAdd(rn_errors[RN_DROPPED], 1) == -1) atomicAdd(rn_errors[RN_DROPPED + 1], 1);
    return -1;
}

// Notes a cell's first failure, but only if no lower cell has failed. The lowest failing cell is
// then reported on every run, whatever order the threads ran in.
int rn_fail(int site, int line) {
    if (!rn_cell_counts || rn_stray_site != 0) return -1;
    int rank = 0x7fffffff - int(min(uint(rn_flatten(rn_noted_cell(), rn_grid)), 0x7ffffffeu));
    if (atomicMax(rn_errors[RN_LOWEST_FAILURE], rank) >= rank) return -1;
    int note = atomicAdd(rn_errors[RN_FAILURES], 1);
    return note < $FAILURENOTES ? rn_open_note(note, site, line) : -1;
}

int rn_put_words(int at, int count, int family, uvec4 low, uvec4 high) {
    if (at < 0) return at;
    rn_errors[at] = count + 8 * family;
#each PART < 4
    if ($PART < count) rn_errors[at + 1 + $PART] = int(low[$PART]);
    if ($PART < count && family == 1) rn_errors[at + 5 + $PART] = int(high[$PART]);
#end
    return at + 9;
}

int rn_put_four(int at, int count, vec4 value) {
    return rn_put_words(at, count, 0, floatBitsToUint(value), uvec4(0));
}
int rn_put_four(int at, int count, dvec4 value) {
    uvec4 xy = uvec4(unpackDouble2x32(value.x), unpackDouble2x32(value.y));
    uvec4 zw = uvec4(unpackDouble2x32(value.z), unpackDouble2x32(value.w));
    return rn_put_words(at, count, 1, uvec4(xy.xz, zw.xz), uvec4(xy.yw, zw.yw));
}
int rn_put_four(int at, int count, ivec4 value) {
    return rn_put_words(at, count, 2, uvec4(value), uvec4(0));
}
int rn_put_four(int at, int count, uvec4 value) {
    return rn_put_words(at, count, 3, value, uvec4(0));
}
#each PRINTABLE
int rn_put(int at, $TYPE value) { return rn_put_four(at, $COUNT, $FOUR(value$PADDING)); }
#end

bool rn_holds(bool condition) { return condition; }

// Random draws inside a printf or assert are taken back, so that debugging changes no result.
#if $RANDOM
uint rn_mark() { return rn_draws; }
int rn_unchanged(uint mark, int result) {
    rn_draws = mark;
    return result;
}
#else
uint rn_mark() { return 0u; }
int rn_unchanged(uint mark, int result) { return result; }
#endif

// An accessor does not know the user's line, so it leaves its failure here for rn_checked to note.
int rn_pending_site = 0;
dvec4 rn_pending_value = dvec4(0);
dvec4 rn_pending_old = dvec4(0);
int rn_pending_count = 0;
bool rn_pending_is_float = false;
int rn_pending_origin = 0;

void rn_complain(int site, int count, bool is_float, dvec4 value, dvec4 old) {
    if (rn_pending_site != 0) return;
    rn_pending_site = site;
    rn_pending_count = count;
    rn_pending_is_float = is_float;
    rn_pending_value = value;
    rn_pending_old = old;
    rn_pending_origin = rn_blamed;
}

void rn_note_complaint(int line) {
    int at = rn_fail(rn_pending_site, line);
    if (rn_pending_is_float) {
        at = rn_put_four(at, rn_pending_count, vec4(rn_pending_value));
        at = rn_put_four(at, rn_pending_count, vec4(rn_pending_old));
    } else {
        at = rn_put_four(at, rn_pending_count, rn_pending_value);
        at = rn_put_four(at, rn_pending_count, rn_pending_old);
    }
    rn_put_four(at, 1, ivec4(rn_pending_origin));
}

void rn_report_complaint(int line) {
#if !$ANYBITS
    // A scatter, which has a line, also fails if another thread has spoilt its target.
    bool is_suspect = $TRACES == 0 || line == 0 || rn_pending_origin != 0;
    if (rn_pending_site != 0 && is_suspect) rn_note_complaint(line);
#elif !$TRACES
    // A buffer may hold any bits on purpose, so only a run that traces can tell a mistake.
    if (rn_pending_site != 0) rn_errors[RN_SUSPECT] = 1;
#else
    if (rn_pending_site != 0 && rn_pending_origin >= $ARITHMETIC) rn_note_complaint(line);
    // The first run's results stand.
    discard;
#endif
    rn_pending_site = 0;
}

#each PRINTABLE
$TYPE rn_checked(int line, $TYPE value) {
    rn_report_complaint(line);
    return value;
}
#end

#each REACHED
// An index may lie outside the grid along an axis whose boundary the sketch states.
void rn_check_index_$NAME(ivec3 at) {
    bvec3 outside = greaterThanEqual(uvec3(at), uvec3($EXTENT));
    if (any(bvec3(ivec3(outside) & ivec3($UNSTATED)))) {
        rn_complain(-1 - 2 * $NUMBER, 3, false, dvec4(at, 0), dvec4(0));
    }
}

// Interpolating may reach one cell past each end.
void rn_check_position_$NAME(vec3 at) {
    ivec3 outside = ivec3(lessThan(at, vec3(-1))) | ivec3(greaterThan(at, vec3($EXTENT)));
    if (!rn_is_finite(at) || any(bvec3(outside & ivec3($UNSTATED)))) {
        rn_complain(-1 - 2 * $NUMBER, 3, true, dvec4(at, 0), dvec4(0));
    }
}

void rn_trap_$NAME($TYPE value, $TYPE old) {
#if $ARRAY
#each PLACE < $ITEMS
    if (!rn_is_finite(value[$PLACE])) {
        rn_complain(-2 - 2 * $NUMBER, 1, $DOUBLE == 0, dvec4(value[$PLACE]), dvec4(old[$PLACE]));
    }
#end
#elif $REAL
    if (rn_is_finite(value)) return;
    rn_complain(-2 - 2 * $NUMBER, $COMPONENTS, $DOUBLE == 0, dvec4(value$PADDING),
                dvec4(old$PADDING));
#endif
}
#end
