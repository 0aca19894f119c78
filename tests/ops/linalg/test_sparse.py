"""Matrix Market files, spmv and cg against SciPy."""

import sys
import unittest
from pathlib import Path

import numpy as np
from scipy import io, sparse

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import DATA, ArrayTest, needs_data

BANNER = "%%MatrixMarket matrix coordinate real "


class Sparse(ArrayTest):
    def saved(self, matrix):
        io.mmwrite(self.folder / "A.mtx", sparse.coo_matrix(matrix), precision=17)
        return "A.mtx"

    def test_rows_of_any_lengths(self):
        columns = 80000
        for lengths in (
            [0],
            [1],
            [0] * 5000 + [3] + [0] * 3000,
            [2047, 1, 2048, 0, 2049, 17],
            [2, columns, 0, columns, 5],
            self.random.integers(0, 40, 1500),
        ):
            indices = np.concatenate(
                [self.random.choice(columns, n, replace=False) for n in lengths]
            )
            matrix = sparse.csr_matrix(
                (self.values(len(indices), np.float64), indices, np.cumsum([0, *lengths])),
                (len(lengths), columns),
            )
            x = self.values(columns, np.float64)
            self.assert_close(self.op("spmv", self.saved(matrix), x), matrix @ x, np.float64)
        self.assert_close(self.op("spmv", "A.mtx", x, dtype="float32"), matrix @ x, np.float32)
        z = self.values(columns, np.complex64)
        self.assert_close(self.op("spmv", "A.mtx", z), matrix @ z, np.complex128)
        self.assertIn("needs 80000 elements", self.refusal("spmv", "A.mtx", x[1:]))

    def test_cg_reports_its_true_residual_or_fails(self):
        line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (20, 20))
        scales = sparse.diags(2.0 ** self.random.integers(-2, 3, 400))
        matrix = scales @ sparse.kronsum(line, line) @ scales
        b = self.values(400).astype(float)
        for dtype, tolerance in (("float64", 1e-12), ("float32", 1e-4)):
            x = self.op("cg", self.saved(matrix), b, tol=tolerance, dtype=dtype)
            residual = np.linalg.norm(b - matrix @ x.astype(float)) / np.linalg.norm(b)
            self.assertEqual(x.dtype, dtype)
            self.assertLessEqual(residual, tolerance)
            self.assertAlmostEqual(self.report["residual"] / residual, 1, delta=0.05)
            self.assertLess(self.report["iterations"], 200)
        self.assert_same(self.op("cg", "A.mtx", 0 * b), np.zeros(400))
        self.assertIn(
            "after 3 iterations the residual is",
            self.refusal("cg", "A.mtx", b, maxiter=3, status=1),
        )
        self.assertIn(
            "float32 cannot", self.refusal("cg", "A.mtx", b, tol=1e-12, dtype="float32", status=1)
        )
        self.assertIn("not positive definite", self.refusal("cg", self.saved(-matrix), b, status=1))
        self.assert_same(
            self.op("cg", np.diag([2.0, 4.0]), np.array([[1.0], [1.0]])), [[0.5], [0.25]]
        )
        self.assertIn("not square", self.refusal("cg", np.ones((2, 3)), b))

    def test_cg_at_any_scale(self):
        matrix = sparse.diags([-1.0, 2.5, -1.0], [-1, 0, 1], (40, 40)).toarray()
        b = self.values(40, np.float64)
        exact = np.linalg.solve(matrix, b)
        for of_matrix, of_b in (
            (1, 1e-200),
            (1, 1e200),
            (1e200, 1),
            (1e-200, 1),
            (1e200, 1e200),
            (1e-200, 1e-200),
        ):
            x = self.op("cg", of_matrix * matrix, of_b * b, tol=1e-12)
            self.assert_close(x, exact * (of_b / of_matrix), np.float64, 1e-10)
            self.assertTrue(0 < self.report["residual"] <= 1e-12)
        self.assertIn("too large", self.refusal("cg", 1e-200 * matrix, 1e200 * b, status=1))
        self.assertIn("cannot hold", self.refusal("cg", 1e200 * matrix, 1e-200 * b, status=1))

    def test_files_round_trip_and_bad_ones_are_refused(self):
        widest = {np.float64: np.float64, np.int32: np.int64, np.complex64: np.complex128}
        for dtype, loaded in widest.items():
            a = self.values((3, 2), dtype).astype(loaded)
            self.runnel("op", "transpose", self.file_of("a", a), "-o", "t.MTX")
            self.assert_same(self.op("transpose", "t.MTX"), a)
        for text, cause in {
            "1 1 1\n1 1 1\n": "does not start with",
            BANNER + "general\n2 2 2\n1 1 1\n": "ends after 1 of its 2",
            BANNER + "general\n2 2 1\n1 1 1\n2 2 1\n": "line 4: it has more",
            BANNER + "general\n2 2 1\n0 1 1\n": "line 3: the row is 0",
            BANNER + "general\n2 2 1\n1 1 1,5\n": "line 3: '1,5' is not a number",
            BANNER + "general\n2 2 1\n1 1\n": "line 3 has 2 values",
            BANNER + "general\n2 2 2000000000\n": "ends after 0",
            BANNER + "symmetric\n2 2 2\n1 2 1\n2 1 1\n": "both halves",
        }.items():
            (self.folder / "bad.mtx").write_text(text)
            self.assertIn(cause, self.refusal("spmv", "bad.mtx", np.ones(2)))


# For each file: the shape, the count of nonzeros, the Frobenius norm, and the sum of
# A[i, j] (i + 2j) from 1, which shows a transposed read. They were computed with NumPy in float64.
FORMATS = {
    "nist_ex1": ((5, 5), 8, 377.5602238, -589.385),
    "windows_lineendings_nist_ex1_more_freeformat": ((5, 5), 8, 377.5602238, -589.385),
    "kepner_gilbert_graph": ((7, 7), 12, 3.464101615, 147),
    "coordinate_skew_symmetric_row": ((3, 3), 4, 31.6227766, -40),
    "coordinate_hermitian_row": ((3, 3), 5, 43.70354677, 690 - 4j),
    "array_symmetric": ((3, 3), 9, 83.85702117, 1296),
    "array_real_general": ((4, 3), 12, 25.49509757, 586),
    "coordinate_complex_general": ((5, 5), 8, 1189.514769, -151.25 + 20702.12j),
    "000_nonzeros": ((10, 10), 0, 0, 0),
    "karate": ((34, 34), 156, 12.489996, 8073),
    "matrix_int32": ((7, 7), 11, 3037000499, -2147483059),
    "west0067": ((67, 67), 294, 13.12166897, 5074.678697),
    "lp_afiro": ((27, 51), 102, 11.19347739, 3250.908),
    "Density-Reference": ((7, 7), 37, 2.170557873, 54.98019877),
}
# The nonzeros of each, in both triangles.
POSITIVE_DEFINITE = {
    "bcsstk01": 400,
    "bcsstk02": 4356,
    "bcsstk05": 2423,
    "bcsstk09": 18437,
    "494_bus": 1666,
    "nos4": 594,
    "nos3": 15844,
    "nos1": 1017,
    "gr_30_30": 7744,
    "pts5ldd03": 745,
    "bcsstk14": 63454,
}


@needs_data
class PublicMatrices(ArrayTest):
    def test_every_format_reads_with_its_checksum(self):
        for name, (shape, nonzeros, norm, checksum) in FORMATS.items():
            file = DATA / "mtx" / "format" / f"{name}.mtx"
            dense = self.op("transpose", file).T.astype(complex)
            i, j = np.indices(dense.shape) + 1
            self.assertEqual((dense.shape, np.count_nonzero(dense)), (shape, nonzeros), file)
            # Complex files load in single precision.
            tolerance = 1e-6 if isinstance(checksum, complex) else 1e-9
            np.testing.assert_allclose(
                [np.linalg.norm(dense), (dense * (i + 2 * j)).sum()],
                [norm, checksum],
                tolerance,
                err_msg=file.name,
            )
            x = np.arange(dense.shape[1], dtype=float)
            np.testing.assert_allclose(
                self.op("spmv", file, x), dense @ x, 1e-6, 1e-9, err_msg=file.name
            )

    def test_cg_solves_every_positive_definite_one(self):
        for name, nonzeros in POSITIVE_DEFINITE.items():
            file = DATA / "mtx" / "spd" / f"{name}.mtx"
            matrix = io.mmread(file).tocsr()
            self.assertEqual(np.count_nonzero(self.op("transpose", file)), nonzeros, file)
            b = matrix @ self.values(matrix.shape[0], np.float64)
            x = self.op("cg", file, b, tol=1e-10)
            self.assertLessEqual(
                np.linalg.norm(b - matrix @ x), 1.001e-10 * np.linalg.norm(b), file
            )


if __name__ == "__main__":
    unittest.main()
