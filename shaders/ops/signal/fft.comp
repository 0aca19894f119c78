// One pass of Stockham's FFT. A group takes as many of the pass's small transforms ("lines") as fit
// in shared memory, and does them in stages of radix 2 to 16, again by Stockham's scheme. The first
// stage reads the input and the last writes the result, each with threads laid out along whichever
// way is contiguous there. Each point has a variable of its own, because an array of doubles that
// leaves the registers is rounded on NVIDIA.
#include "roots.glsl"

const int size = $SIZE;
const int radix = $RADIX;
// The product of the radices of the passes before.
const int done = $DONE;
const int width = $WIDTH;
#if $INNER
const int inner = $INNER;
#else
uniform int inner;
#endif

// The units of the roots between passes, and of those that untangle a real signal's spectrum.
#each UNITS
#define pass_unit $PASSUNIT
#define real_unit $REALUNIT
#end

uniform int lines;
// The inverse transform conjugates on the way in and out, and scales.
uniform $COMPLEX in_scale;
uniform $COMPLEX out_scale;

#if $INPLACE
#define x_at result_at
#endif

// A large tile exchanges real parts and then imaginary parts, since with half the shared memory
// more groups run at once.
const int tile_size = (radix * width + 31) / 32 * 32;
#if $INTURN
shared $PART tile[tile_size];
#else
shared $COMPLEX tile[tile_size];
#endif

// The exclusive or spreads a stage's strided stores over the banks.
int slot_of(int line, int point) {
    uint slot = uint($LOADSACROSS == 1 ? point * width + line : line * radix + point);
    return int(slot ^ (slot >> 4 & $SWIZZLEu));
}

// The line's batch, its place among the batch's lines, and its place along the inner axes.
ivec3 locate(int line) {
    uint rest = uint(line) / uint(inner);
    return ivec3(rest / uint(size / radix), rest % uint(size / radix), uint(line) - rest * uint(inner));
}

$COMPLEX load(ivec3 line, int point) {
    int index = (line.x * size + line.y + point * (size / radix)) * inner + line.z;
#if $TANGLES
    int start = line.x * (size + 1);
    $COMPLEX twiddle = root(point, 2 * size, real_unit);
    return tangled(point, x_at(start + point), x_at(start + size - point), twiddle) * in_scale;
#elif $REAL
    return $COMPLEX(x_at(index), 0);
#elif $DONE == 1
    return x_at(index) * in_scale;
#else
    return times(x_at(index), root(point * int(uint(line.y) % uint(done)), done * radix, pass_unit));
#endif
}

void store(ivec3 line, int point, $COMPLEX value) {
    int within = int(uint(line.y) % uint(done));
    int place = (line.y - within) * radix + point * done + within;
    result_put((line.x * size + place) * inner + line.z, value * out_scale);
}

#each STAGE
void butterfly$S($PARAMETERS) {
#each STATEMENT_$S
    $CODE;
#end
}

// A thread computes COUNT butterflies. Each belongs to a line, and has the index j within it.
const int per_line$S = radix / $POINTS;
#each B < $COUNT
int line$S_$B;
int j$S_$B;
bool busy$S_$B;
#each P < $POINTS
$COMPLEX v$S_$B_$P;
#end
#end

void assign$S(int thread) {
    const int tasks = width * per_line$S;
#each B < $COUNT
    busy$S_$B = ($B + 1) * threads <= tasks || thread + $B * threads < tasks;
    uint task$B = uint(busy$S_$B ? thread + $B * threads : tasks - 1);
    line$S_$B = int($ACROSS == 1 ? task$B % uint(width) : task$B / uint(per_line$S));
    j$S_$B = int($ACROSS == 1 ? task$B / uint(width) : task$B % uint(per_line$S));
#end
}

int point_after$S(int j, int output_index) {
    int k = int(uint(j) % $BEFOREu);
    return (j - k) * $POINTS + k + output_index * $BEFORE;
}

#each TURN
void take$S_$T() {
#each B < $COUNT
#each P < $POINTS
    v$S_$B_$P$MEMBER = tile[slot_of(line$S_$B, j$S_$B + $P * per_line$S)];
#end
#end
}

void give$S_$T() {
#each B < $COUNT
    if (busy$S_$B) {
#each P < $POINTS
        tile[slot_of(line$S_$B, point_after$S(j$S_$B, $P))] = v$S_$B_$P$MEMBER;
#end
    }
#end
}
#end

void stage$S(int first_line) {
#each B < $COUNT
    ivec3 where$B = locate(min(first_line + line$S_$B, lines - 1));
#if $S == 0
#each P < $POINTS
    v$S_$B_$P = load(where$B, j$S_$B + $P * per_line$S);
#end
#endif
#end
#each B < $COUNT
    if (busy$S_$B) {
#if $S > 0
        int k = int(uint(j$S_$B) % $BEFOREu);
#each TWIDDLE_$S
#if $HIGH
        $COMPLEX twiddle$P = times(twiddle$HIGH, twiddle$LOW);
#else
        $COMPLEX twiddle$P = root($P * k, $BEFORE * $POINTS, $UNIT);
#endif
        v$S_$B_$P = times(v$S_$B_$P, twiddle$P);
#end
#endif
        butterfly$S(
#each P < $POINTS
#if $P > 0
            ,
#endif
            v$S_$B_$P
#end
        );
#if $LAST && !$UNTANGLES
        if (first_line + line$S_$B < lines) {
#each P < $POINTS
            store(where$B, point_after$S(j$S_$B, $P), v$S_$B_$P);
#end
        }
#endif
    }
#end
}
#end

#if $UNTANGLES
// Stores the spectra of real signals, from the transforms in the tile.
void store_untangled(int first_line, int thread) {
    const int pairs = size / 2 + 1;
    for (int task = thread; task < min(width, lines - first_line) * pairs; task += threads) {
        int line = int(uint(task) / uint(pairs));
        int k = task - line * pairs;
        $COMPLEX own = tile[slot_of(line, k)];
        $COMPLEX opposite = tile[slot_of(line, k == 0 ? 0 : size - k)];
        untangle(own, opposite, root(k, 2 * size, real_unit));
        int start = (first_line + line) * (size + 1);
        result_put(start + k, own * out_scale);
        result_put(start + size - k, opposite * out_scale);
    }
}
#endif

void run_group(int group, int thread) {
#each STAGE
    assign$S(thread);
#if $S > 0
#each TURN
#if $S > 1 || $T > 0
    barrier();
#endif
    give$PRIOR_$T();
    barrier();
    take$S_$T();
#end
#endif
    stage$S(group * width);
#if $LAST && $UNTANGLES
    barrier();
    give$S_0();
    barrier();
    store_untangled(group * width, thread);
#endif
#end
}
