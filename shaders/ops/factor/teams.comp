// The frame of a TeamKernel. A team is TEAM consecutive threads, which share one matrix of a stack,
// or COLUMNS columns of one. Small teams share a group, so every team must reach every barrier.
//
// Arrays have literal indices throughout, which keeps them in registers.

#pragma optionNV(inline all)
#include "../../compute/linear.glsl"
#include "scalars.glsl"

layout(local_size_x = $THREADS) in;
const int TEAMS = $THREADS / $TEAM;

uniform int matrix_count;
// The columns of this launch, and how many come before them in earlier launches.
uniform int columns;
uniform int columns_before;
// How many teams share the rows of those columns.
uniform int parts;

int thread;
int team;
int member;
int matrix;
int column;
int part;
// False in the surplus teams of the last groups, which repeat the last matrix and store nothing.
bool has_work;

#each MATRIX
layout(std430) $ACCESS buffer $NAME_block { $TYPE $NAME_data[]; };
uniform uint $NAME_data_offset;
uniform ivec3 $NAME_stride;
int $NAME_index(int i, int j) {
    return int($NAME_data_offset) + matrix * $NAME_stride.x + i * $NAME_stride.y + j * $NAME_stride.z;
}
$TYPE $NAME_at(int i, int j) { return $CONJUGATE($NAME_data[$NAME_index(i, j)]); }
#if $WRITES
void $NAME_put(int i, int j, $TYPE value) {
    if (has_work) $NAME_data[$NAME_index(i, j)] = value;
}
#endif
#end

// fail() reports the error that was given to TeamKernel::may_fail.
#if $FAILS
#include "../../compute/errors.glsl"
void fail() {
    if (has_work) rn_claim_error();
}
#else
void fail() {}
#endif

void run_team();

void main() {
    thread = int(gl_LocalInvocationID.x);
    team = TEAMS == 1 ? 0 : thread / $TEAM;
    member = thread - team * $TEAM;
    int index = int(rn_group_index()) * TEAMS + team;
    int teams_across = (columns + $COLUMNS - 1) / $COLUMNS;
    int band = index / teams_across;
    column = (index - band * teams_across) * $COLUMNS;
    matrix = band / parts;
    part = band - matrix * parts;
    has_work = matrix < matrix_count;
    matrix = min(matrix, matrix_count - 1);
    run_team();
}
