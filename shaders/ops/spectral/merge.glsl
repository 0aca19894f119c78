// Divide and conquer for real symmetric tridiagonal matrices. A block of rows is the sum of its two
// halves and a term of rank one, so in the basis of the halves' eigenvectors it is D + rho z z^T.
//
// Every block at one depth has the same size. Those with too few rows end in padding, which is
// coupled to nothing and has an eigenvalue above all others.

// The rows of the whole matrix, and how often it has been halved.
uniform int order;
uniform int depth;
// The rows in each half of a block, and the entries of all the blocks together.
uniform int half_size;
uniform int total;

const double padding = 1099511627776.0lf;

// For each entry of D, in ascending order: its value and z, and its row before sorting.
#define d_of(entry) reals_data[entry]
#define z_of(entry) reals_data[total + (entry)]
#define source_of(entry) integers_data[entry]
// An entry's role is its index among the poles, or one of these.
#define role_of(entry) integers_data[total + (entry)]
const int uncoupled = -1;
const int rotated_away = -2;
// The earlier entry whose z was rotated into this one's, or -1; and that rotation.
#define partner_of(entry) integers_data[2 * total + (entry)]
#define cosine_of(entry) reals_data[2 * total + (entry)]
#define sine_of(entry) reals_data[3 * total + (entry)]

// The entries that are left are the poles of the secular equation.
#define poles_in(first_entry) integers_data[3 * total + (first_entry)]
#define entry_of(pole) integers_data[4 * total + (pole)]
#define position_of(pole) reals_data[4 * total + (pole)]
#define weight_of(pole) reals_data[5 * total + (pole)]
// The root above a pole is kept as an offset from its nearest pole, which keeps their gap accurate.
#define origin_of(pole) reals_data[6 * total + (pole)]
#define offset_of(pole) reals_data[7 * total + (pole)]
// The z for which the computed roots are exact.
#define exact_z_of(pole) reals_data[8 * total + (pole)]
// The entry that gives each of the block's eigenvalues, in ascending order.
#define ranked(rank) integers_data[5 * total + (rank)]

double above_pole(double origin, double offset, double position) {
    precise double gap = (origin - position) + offset;
    return gap;
}

// The block's first row in its matrix, and how many of its rows are not padding.
ivec2 rows_of(int block) {
    ivec2 rows = ivec2(0, order);
    for (int level = 1; level <= depth; ++level) {
        int part = ((order - 1) >> level) + 1;
        bool second = (block >> (depth - level) & 1) == 1;
        rows = second ? ivec2(rows.x + part, max(rows.y - part, 0))
                      : ivec2(rows.x, min(rows.y, part));
    }
    return rows;
}

double diagonal_at(int block, int row) { return band_at(2 * (block >> depth) * order + row); }
// The entry that couples this row to the one before.
double coupling_at(int block, int row) {
    return row == 0 || row >= order ? 0.0lf : band_at((2 * (block >> depth) + 1) * order + row - 1);
}

// The entry between the block's halves. rho is its magnitude.
double tear_of(int block) {
    ivec2 rows = rows_of(block);
    return rows.y > half_size ? coupling_at(block, rows.x + half_size) : 0.0lf;
}
