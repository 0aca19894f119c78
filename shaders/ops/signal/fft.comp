// One pass of Stockham's FFT, with a radix of up to 4096. A group takes as many of the pass's small
// transforms ("lines") as fit in shared memory, and does them in stages of radix 2 to 16, again by
// Stockham's scheme. The first stage reads the input and the last writes the result, each with
// threads laid out along whichever way is contiguous there.
#include "roots.glsl"

const int size = $SIZE;
const int inner = $INNER;
const int radix = $RADIX;
// The product of the radices of the passes before.
const int done = $DONE;
const int width = $WIDTH;

uniform int lines;
// The inverse transform conjugates on the way in and out, and scales.
uniform vec2 in_scale;
uniform vec2 out_scale;

// A large tile exchanges real parts and then imaginary parts, since with half the shared memory
// more groups run at once.
const int tile_size = (radix * width + 31) / 32 * 32;
shared float tile[(2 - $INTURN) * tile_size];

// The exclusive or spreads a stage's strided stores over the banks.
int slot_of(int line, int point, int part) {
    uint slot = uint($LOADSACROSS == 1 ? point * width + line : line * radix + point);
    return int(slot ^ (slot >> 4 & 31u)) + ($INTURN == 1 ? 0 : part * tile_size);
}

// The line's batch, its place among the batch's lines, and its place along the inner axes.
ivec3 locate(int line) {
    uint rest = uint(line) / uint(inner);
    return ivec3(rest / uint(size / radix), rest % uint(size / radix), uint(line) % uint(inner));
}

vec2 load(ivec3 line, int point) {
    int index = (line.x * size + line.y + point * (size / radix)) * inner + line.z;
#if $REAL
    vec2 value = vec2(x_at(index), 0);
#else
    vec2 value = x_at(index) * in_scale;
#endif
    return done == 1 ? value : times(value, root(point * int(uint(line.y) % uint(done)), done * radix));
}

void store(ivec3 line, int point, vec2 value) {
    int within = int(uint(line.y) % uint(done));
    int place = (line.y - within) * radix + point * done + within;
    result_put((line.x * size + place) * inner + line.z, value * out_scale);
}

#each STAGE
const vec2 roots$S[$POINTS] = vec2[]($ROOTS);

void butterfly$S(inout vec2 v[$POINTS]) {
    vec2 w[$POINTS];
#if $LEVELS
#each P < $POINTS
    w[$P] = v[bitfieldReverse($Pu) >> (32 - $LEVELS)];
#end
#each LEVEL < $LEVELS
#each PAIR < $PAIRS
    {
        const int span = 1 << $LEVEL;
        const int a = $PAIR / span * 2 * span + $PAIR % span;
        const int k = $PAIR % span * ($PAIRS / span);
        vec2 b = w[a + span];
        b = k == 0 ? b : 2 * k == $PAIRS ? vec2(b.y, -b.x) : times(b, roots$S[k]);
        w[a + span] = w[a] - b;
        w[a] += b;
    }
#end
#end
#else
#each K < $POINTS
    w[$K] = vec2(0);
#each P < $POINTS
    w[$K] += times(v[$P], roots$S[$K * $P % $POINTS]);
#end
#end
#endif
    v = w;
}

// A thread computes COUNT butterflies. Each belongs to a line, and has the index j within it.
const int per_line$S = radix / $POINTS;
#each B < $COUNT
int line$S_$B;
int j$S_$B;
vec2 v$S_$B[$POINTS];
#end

void assign$S(int thread) {
#each B < $COUNT
    uint task$B = uint(min(thread + $B * threads, width * per_line$S - 1));
    line$S_$B = int($ACROSS == 1 ? task$B % uint(width) : task$B / uint(per_line$S));
    j$S_$B = int($ACROSS == 1 ? task$B / uint(width) : task$B % uint(per_line$S));
#end
}

void take$S(int part) {
#each B < $COUNT
#each P < $POINTS
    v$S_$B[$P][part] = tile[slot_of(line$S_$B, j$S_$B + $P * per_line$S, part)];
#end
#end
}

int point_after$S(int j, int output_index) {
    int k = int(uint(j) % $BEFOREu);
    return (j - k) * $POINTS + k + output_index * $BEFORE;
}

void give$S(int thread, int part) {
#each B < $COUNT
    if (thread + $B * threads < width * per_line$S) {
#each P < $POINTS
        tile[slot_of(line$S_$B, point_after$S(j$S_$B, $P), part)] = v$S_$B[$P][part];
#end
    }
#end
}

void stage$S(int first_line, int thread) {
#each B < $COUNT
    ivec3 where$B = locate(min(first_line + line$S_$B, lines - 1));
#if $S == 0
#each P < $POINTS
    v$S_$B[$P] = load(where$B, j$S_$B + $P * per_line$S);
#end
#endif
#end
#each B < $COUNT
    {
#if $S > 0
        // Twiddles of powers of two are computed directly, so that errors do not accumulate.
        int k = int(uint(j$S_$B) % $BEFOREu);
        vec2 twiddles[$POINTS];
#each P < $POINTS
#if $P > 0 && ($P & ($P - 1)) == 0
        twiddles[$P] = root($P * k, $BEFORE * $POINTS);
#elif $P > 0
        twiddles[$P] = times(twiddles[$P & ($P - 1)], twiddles[$P & -$P]);
#endif
#if $P > 0
        v$S_$B[$P] = times(v$S_$B[$P], twiddles[$P]);
#endif
#end
#endif
        butterfly$S(v$S_$B);
#if $LAST
        if (thread + $B * threads < width * per_line$S && first_line + line$S_$B < lines) {
#each P < $POINTS
            store(where$B, point_after$S(j$S_$B, $P), v$S_$B[$P]);
#end
        }
#endif
    }
#end
}
#end

void run_group(int group, int thread) {
#each STAGE
    assign$S(thread);
#if $S > 0
#if $S > 1
    barrier();
#endif
    give$PRIOR(thread, 0);
#if $INTURN
    barrier();
    take$S(0);
    barrier();
#endif
    give$PRIOR(thread, 1);
    barrier();
#if !$INTURN
    take$S(0);
#endif
    take$S(1);
#endif
    stage$S(group * width, thread);
#end
}
