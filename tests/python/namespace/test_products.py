"""Products of vectors, matrices and tensors, and einsum."""

import numpy as np
import runnel.numpy as rn
from reference import COMPLEXES, DTYPES, NumPyTest, main, on_device

import runnel

# One of each kind that the kernels tell apart.
KERNEL_DTYPES = [np.float32, np.float64, *COMPLEXES, np.int32, np.int64]


def product(np, a, b):
    return a @ b


class MatmulTest(NumPyTest):
    def check_shapes(self, a, b, dtype=np.float64):
        with self.subTest(a=a, b=b, dtype=dtype):
            self.check(product, self.values(a, dtype), self.values(b, dtype), ulps=16)

    def test_every_dtype(self):
        for dtype in DTYPES:
            self.check_shapes((5, 3), (3, 7), dtype)
            self.check_shapes((2, 0), (0, 3), dtype)

    def test_promotion(self):
        for a, b in ("?b", "bB", "hf", "if", "iI", "qQ", "dF"):
            self.check(product, self.values((4, 3), a), self.values((3, 2), b), ulps=16)

    def test_tiles_and_long_sums(self):
        for dtype in KERNEL_DTYPES:
            self.check_shapes((131, 70), (70, 133), dtype)
            self.check_shapes((9, 700), (700,), dtype)
        self.check_shapes((132, 72), (72, 136), np.int32)
        self.check_shapes((700,), (700, 37))
        self.check_shapes((17, 4500), (4500, 18), np.int64)

    def test_few_long_sums_are_split(self):
        for a, b in [((70_001,),) * 2, ((3, 1, 40_003), (3, 40_003, 1)), ((40_003,), (40_003, 3))]:
            self.check_shapes(a, b, np.int64)

    def test_256_true_terms_are_true(self):
        self.check(product, np.ones((2, 256), bool), np.ones(256, bool))

    def test_batches(self):
        self.check_shapes((4, 3, 5, 6), (6, 2))
        self.check_shapes((6,), (4, 3, 6, 2))
        self.check_shapes((7, 1, 2, 3), (6, 3, 4))
        self.check_shapes((7, 1, 1, 3), (6, 3, 1))
        self.check_shapes((0, 2, 3), (3, 4))

    def test_views(self):
        a, b = self.values((12, 12)), self.values((6, 5, 12, 4))
        for program in (
            lambda np, a, b: a.T @ a,
            lambda np, a, b: a[3] @ a[:, 5],
            lambda np, a, b: a[1:9:2, 2:] @ a[2:, ::3],
            lambda np, a, b: a[::-1] @ a[:, ::-1],
            lambda np, a, b: np.broadcast_to(a[0], (3, 12)) @ (a + 1),
            lambda np, a, b: b.transpose(1, 0, 3, 2) @ b.transpose(1, 0, 2, 3),
            lambda np, a, b: (a + 1j * a.T).imag @ a,
        ):
            self.check(program, a, b, ulps=16)

    def test_views_are_not_copied(self):
        a = rn.asarray(self.values((20, 20)))
        self.assertEqual(self.counted("launches", lambda: a.T[2:9] @ a[:, 1::2]), 1)

    def test_changing_sizes_compile_few_kernels(self):
        a = rn.asarray(self.values((150, 300), np.float32))

        def shrink():
            for k in range(0, 149, 7):
                a[k:, k:] @ a[0, k:]
                a[k:, : 70 + k // 2] @ a[: 70 + k // 2, k:]

        self.assertLessEqual(self.counted("kernels", shrink), 6)

    def test_out_and_dtype(self):
        def program(np, a, b):
            a = a.copy()
            a @= b
            np.matmul(a[:2], b, out=a[1:])
            return a, np.matmul(b > 0, b > 0, dtype=np.int32)

        self.check(program, self.values((3, 4)), self.values((4, 4)), ulps=16)

    def test_refusals(self):
        a = rn.ones((2, 3))
        for bad in (a, 2.0, rn.ones(2)):
            with self.assertRaisesRegex(ValueError, "matmul: a is 2x3"):
                a @ bad

    def test_the_ops_take_every_dtype(self):
        for dtype in (np.int8, np.int64, np.complex64):
            a, c = self.values((3, 4), dtype), self.values((3, 3), dtype)
            for backend in ("auto", "fragment"):
                options = {"transpose_b": True, "alpha": -2, "beta": 3, "backend": backend}
                self.assert_matches(runnel.matmul(a, a, c, **options), -2 * (a @ a.T) + 3 * c, 16)
        for dtype in (bool, np.int16, np.int64, np.complex128):
            a = self.values((2, 33, 19), dtype)
            for backend in ("auto", "fragment"):
                self.assert_matches(runnel.transpose(a, backend=backend), a.T)
            self.assert_matches(runnel.transpose(a, batched=True), a.mT)


class ProductsTest(NumPyTest):
    def check_function(self, name, *shapes, dtype=np.complex128, **options):
        with self.subTest(name=name, shapes=shapes, **options):
            arrays = [self.values(shape, dtype) for shape in shapes]
            self.check(lambda np, *xs: getattr(np, name)(*xs, **options), *arrays, ulps=32)

    def test_dot_inner_outer_and_kron(self):
        for name in ("dot", "inner", "outer", "kron"):
            for shapes in [((), ()), ((), (3,)), ((3,), (3,)), ((2, 3), (3,)), ((2, 3), (4, 3, 3))]:
                self.check_function(name, *shapes)
        self.check_function("vdot", (2, 3), (3, 2))
        self.check_function("kron", (0, 2), (3, 2))

    def test_tensordot(self):
        for axes in (0, 1, 2, (0, 1), ([1, 0], [0, 2])):
            self.check_function("tensordot", (3, 3, 3), (3, 3, 3), axes=axes)
        self.check_function("tensordot", (2, 0), (0, 3), axes=1)
        with self.assertRaisesRegex(ValueError, "do not match"):
            rn.tensordot(rn.ones((2, 3)), rn.ones((3, 2)))

    def test_stacks_of_vectors(self):
        self.check_function("vecdot", (3,), (3,))
        self.check_function("vecdot", (4, 1, 3), (2, 3))
        self.check_function("vecdot", (4, 3, 2), (3, 1), axis=-2, keepdims=True)
        if hasattr(np, "matvec"):
            self.check_function("matvec", (2, 4, 3), (2, 3))
            self.check_function("vecmat", (2, 4), (4, 3))

    def test_cross(self):
        self.check_function("cross", (3,), (3,), dtype=np.int16)
        self.check_function("cross", (3, 4), (3, 1), axis=0)
        a, b = self.values((4, 2)), self.values((4, 3))
        flat = np.pad(a, ((0, 0), (0, 1)))
        self.assert_matches(rn.cross(a, b), np.cross(flat, b), 8)
        self.assert_matches(rn.cross(b, a), np.cross(b, flat), 8)
        self.assert_matches(rn.cross(a, a[::-1]), np.cross(flat, flat[::-1])[:, 2], 8)

    def test_trace(self):
        self.check_function("trace", (4, 4), dtype=np.int8)
        self.check_function("trace", (2, 4, 5), offset=1, axis1=-1, axis2=1)


class EinsumTest(NumPyTest):
    def check_einsum(self, subscripts, *shapes, dtype=np.float64):
        with self.subTest(subscripts=subscripts, shapes=shapes):
            arrays = [self.values(shape, dtype) for shape in shapes]
            self.check(lambda np, *xs: np.einsum(subscripts, *xs), *arrays, ulps=256)

    def test_forms(self):
        self.check_einsum("ii", (3, 3))
        self.check_einsum("bA", (2, 3))
        self.check_einsum("ij, jk", (2, 3), (3, 4))
        self.check_einsum("i,j->ji", (2,), (3,))
        self.check_einsum(",i->i", (), (3,))
        self.check_einsum("i...i->...", (3, 2, 4, 3))
        self.check_einsum("...ij,...j", (5, 1, 2, 3), (4, 3))
        self.check_einsum("ij,ij->i", (2, 1), (2, 3))
        self.check_einsum("ij,jk->ik", (2, 0), (0, 3))
        for dtype in (bool, np.int8, np.complex64):
            self.check_einsum("ijl,jk->ki", (2, 3, 2), (3, 4), dtype=dtype)

    def test_random_networks(self):
        lengths = dict(zip("abcde", (2, 3, 4, 1, 2), strict=True))
        for _ in range(25):
            ranks = self.random.integers(0, 4, self.random.integers(1, 5))
            inputs = ["".join(self.random.choice(list(lengths), rank)) for rank in ranks]
            used = self.random.permutation(sorted(set("".join(inputs))))
            output = "".join(used[: self.random.integers(len(used) + 1)])
            shapes = [[lengths[letter] for letter in text] for text in inputs]
            self.check_einsum(f"{','.join(inputs)}->{output}", *shapes, dtype=np.int32)

    def test_sublists(self):
        a, b = self.values((2, 3, 4)), self.values((4, 5))
        self.check(lambda np, a, b: np.einsum(a, [..., 7, 1], b, [1, 0]), a, b, ulps=16)
        self.check(lambda np, a, b: np.einsum(a, [0, 1, 2], b, [2, 3], [3, 0]), a, b, ulps=16)

    def test_a_diagonal_is_a_view(self):
        a = rn.zeros((3, 3))
        rn.einsum("ii->i", a)[:] = 1
        self.assert_matches(a, np.eye(3))

    def test_the_order_is_cheap(self):
        # From the left, the first product would have 2^34 elements.
        a, x = self.values((1 << 17, 2)), self.values(1 << 17)
        chained = rn.einsum("ij,kj,k->i", *on_device((a, a, x)), optimize=True)
        self.assert_matches(chained, a @ (a.T @ x), 256)

    def test_refusals(self):
        for subscripts in ("ii", "i", "ijk", "ij->ii", "ij->k", "i,j", "i1", "i..", "...i->i"):
            with self.subTest(subscripts), self.assertRaisesRegex(ValueError, "einsum"):
                rn.einsum(subscripts, rn.ones((2, 3)))


if __name__ == "__main__":
    main()
