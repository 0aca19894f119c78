// The reduction of a matrix M to a band. Each step finds the reflector (v, tau) that clears the
// pivot row past its first column, and x = tau M v. The update M -= x v^H is put off until the next
// pass over M, which then makes one read and one write serve for both.
//
// A Hermitian matrix takes every step, and `lag` is 1. For the bidiagonal form, `lag` is 2, and a
// matrix and its adjoint take turns. Either way two updates are due at each step: that of the same
// matrix, `lag` steps ago, and the adjoint of the last step's.

uniform int size;
uniform int lag;
uniform int stage;
uniform int pivot;
uniform int first_column;

// Where a matrix's vectors start in `lines`. The steps before the first leave zeros.
int line(int matrix, int index) { return (matrix * $LINES + index) * size; }
int v_of(int matrix, int steps_ago) { return line(matrix, (stage + 6 - steps_ago) % 3); }
int x_of(int matrix, int steps_ago) { return line(matrix, 3 + (stage + 6 - steps_ago) % 3); }
// The pivot row, as the last pass over this matrix left it.
int saved_row(int matrix) { return line(matrix, 6 + (stage + 2) % lag); }
int taus_of(int matrix) { return line(matrix, $TAUS + (stage + 2) % lag); }
