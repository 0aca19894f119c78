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

shared vec2 tile[(radix * width + 15) / 16 * 16];

// The exclusive or spreads a stage's strided stores over the banks.
int slot_of(int line, int point) {
    int slot = $LOADSACROSS == 1 ? point * width + line : line * radix + point;
    return slot ^ (slot >> 4 & 15);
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
    return done == 1 ? value : times(value, root(point * (line.y % done), done * radix));
}

void store(ivec3 line, int point, vec2 value) {
    int place = (line.y / done * radix + point) * done + line.y % done;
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

void stage$S(int first_line, int thread) {
    const int per_line = radix / $POINTS;
#each B < $COUNT
    int task$B = min(thread + $B * threads, width * per_line - 1);
    int line$B = $ACROSS == 1 ? task$B % width : task$B / per_line;
    int j$B = $ACROSS == 1 ? task$B / width : task$B % per_line;
    ivec3 where$B = locate(min(first_line + line$B, lines - 1));
    vec2 v$B[$POINTS];
#each P < $POINTS
#if $S == 0
    v$B[$P] = load(where$B, j$B + $P * per_line);
#else
    v$B[$P] = tile[slot_of(line$B, j$B + $P * per_line)];
#endif
#end
#end
#if $S > 0 && !$LAST
    meet();
#endif
#each B < $COUNT
    if (thread + $B * threads < width * per_line && first_line + line$B < lines) {
        int k = j$B % $BEFORE;
#if $S > 0
        // Powers of two are worked out afresh, so that errors do not build up.
        vec2 twiddles[$POINTS];
#each P < $POINTS
#if $P > 0 && ($P & ($P - 1)) == 0
        twiddles[$P] = root($P * k, $BEFORE * $POINTS);
#elif $P > 0
        twiddles[$P] = times(twiddles[$P & ($P - 1)], twiddles[$P & -$P]);
#endif
#if $P > 0
        v$B[$P] = times(v$B[$P], twiddles[$P]);
#endif
#end
#endif
        butterfly$S(v$B);
#each P < $POINTS
#if $LAST
        store(where$B, (j$B - k) * $POINTS + k + $P * $BEFORE, v$B[$P]);
#else
        tile[slot_of(line$B, (j$B - k) * $POINTS + k + $P * $BEFORE)] = v$B[$P];
#endif
#end
    }
#end
#if !$LAST
    meet();
#endif
}
#end

void run_group(int group, int thread) {
#each STAGE
    stage$S(group * width, thread);
#end
}
