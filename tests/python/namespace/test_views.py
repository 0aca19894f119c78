"""Views, index arrays and assignments have NumPy's meaning, aliasing included."""

import numpy as np
from reference import DTYPES, NumPyTest, main, on_device, rn

import runnel


class Programs(NumPyTest):
    """Random programs run on a set of arrays, which must equal NumPy's at the end."""

    def pick(self, items):
        return items[self.random.integers(len(items))]

    def random_slice(self, length):
        ends = [
            self.pick([None, None, int(self.random.integers(-length - 1, length + 2))])
            for _ in range(2)
        ]
        return slice(*ends, self.pick([None, None, 2, -1, -2, 3]))

    def basic_index(self, shape):
        index = [
            int(self.random.integers(-length, length))
            if length and self.random.random() < 0.2
            else self.random_slice(length)
            for length in shape
        ]
        start, stop = sorted(self.random.integers(0, len(shape) + 1, 2))
        if self.random.random() < 0.5:
            index[start:stop] = [...]
        if self.random.random() < 0.2 and len(shape) < 4:
            index.insert(start, None)
        return tuple(index)

    def array_index(self, shape):
        if self.random.random() < 0.3:
            start = self.random.integers(len(shape))
            mask = self.values(shape[start : start + self.random.integers(1, 3)], bool)
            return (slice(None),) * start + (mask,)
        index = []
        for length in shape:
            picked = self.random.integers(-length, length, self.pick([(3,), (2, 1), (2, 3), ()]))
            index.append(
                self.pick([picked, picked, int(picked.flat[0]), self.random_slice(length)])
            )
            if self.random.random() < 0.1:
                index.append(None)
        return tuple(index)

    def partner(self, pairs, shape):
        """A view of this shape, often of the array being written, or else new values."""
        for _ in range(8):
            host, device = self.pick(pairs)
            if host.ndim == len(shape) > 0 and min(np.subtract(host.shape, shape)) >= 0:
                starts = self.random.integers(np.subtract(host.shape, shape) + 1)
                index = tuple(map(slice, starts.tolist(), (starts + shape).tolist()))
                flip = slice(None, None, self.pick([1, 1, -1]))
                return host[index][flip], device[index][flip]
        fresh = self.values(shape[self.random.integers(len(shape) + 1) :], pairs[0][0].dtype)
        return np.asarray(fresh), on_device(np.asarray(fresh))

    def take_step(self, pairs):
        host, device = self.pick(pairs)
        kind = self.pick(
            ["view"] * 2
            + ["assign"] * 3
            + ["update"] * 2
            + ["sum", "sum", "copy", "transpose", "reshape", "pick", "put"]
        )
        if host.ndim == 0 or host.size == 0:
            return
        if kind == "view":
            index = self.basic_index(host.shape)
            pairs.append((host[index], device[index]))
        elif kind == "transpose":
            axes = self.random.permutation(host.ndim).tolist()
            pairs.append((host.transpose(axes), device.transpose(axes)))
        elif kind == "reshape":
            factor = self.pick([n for n in range(1, 9) if host.size % n == 0])
            pairs.append((host.reshape(factor, -1), device.reshape(factor, -1)))
        elif kind == "copy":
            pairs.append((host.copy(), device.copy()))
        elif kind == "sum":
            other = self.partner(pairs, host.shape)
            pairs.append((np.add(host, other[0], order="C"), device + other[1]))
        elif kind == "update":
            other = self.partner(pairs, host.shape)
            host += other[0]
            device += other[1]
        elif kind == "pick":
            index = self.array_index(host.shape)
            picked = host[index]
            is_view = np.may_share_memory(picked, host)
            pairs.append((picked if is_view else picked.copy(), device[on_device(index)]))
        else:
            index = self.array_index(host.shape) if kind == "put" else self.basic_index(host.shape)
            source = self.partner(pairs, host[index].shape)
            if self.random.random() < 0.5:
                source = (np.add(source[0], source[0], order="C"), source[1] + source[1])
                if self.random.random() < 0.5:
                    pairs.append(source)
            host[index] = source[0].copy()
            device[on_device(index)] = source[1]

    def test_chains_of_views_and_assignments(self):
        for number in range(260):
            start = self.values(self.pick([(17,), (6, 7), (4, 3, 5)]), DTYPES[number % len(DTYPES)])
            pairs = [(start, on_device(start))]
            for _ in range(25):
                self.take_step(pairs)
            for place in self.random.permutation(len(pairs)):
                self.assert_matches(pairs[place][1], pairs[place][0], message=(number, place))


class Aliasing(NumPyTest):
    def test_a_function_changes_its_callers_array(self):
        def program(np, u):
            def kick(u):
                u += 1

            kick(u)
            kick(u[::2])
            return u

        self.check(program, np.arange(5.0))

    def test_elements_are_copies_and_scalars_never_change(self):
        def program(np, a):
            a[0], a[1] = a[1], a[0]
            first = total = a[2]
            total += 10
            a[2] = -1
            widened = first[None]
            widened += 7
            return a, first, total

        self.check(program, np.arange(4))

    def test_an_overlapping_assignment_reads_before_it_writes(self):
        def program(np, a):
            a[1:] = a[:-1]
            a[:] = a[::-1]
            a[2:] += a[:-2] * 2
            return a

        self.check(program, np.arange(100_003, dtype=np.int32))

    def test_the_parts_and_bytes_of_an_array_are_views(self):
        def program(np, z):
            before = z * 2
            z.real[1:] = z.imag[:-1]
            z.view(np.uint8)[3] = 0
            return z, before, z.view(np.int16)

        self.check(program, self.values(9, np.complex64))

    def test_the_last_of_repeated_indices_wins(self):
        def program(np, a, index, values):
            a[index] = values
            return a

        for dtype in (np.uint8, np.float64):
            index = self.random.integers(0, 50, 20_000)
            self.check(program, np.zeros(60, dtype), index, self.values(20_000, dtype))

    def test_a_transposed_operand_of_any_width(self):
        for shape in [(512, 512), (531, 531), (3, 301, 301)]:
            self.check(lambda np, a: a + a.mT, self.values(shape, np.float32))

    def test_arrays_larger_than_a_storage_block(self):
        def program(np, a):
            a[1:-1, 1:-1] = a[:-2, 1:-1] + a[2:, 1:-1].T
            a[0] = a[-1]
            a[[5, -5], [7, -7]] = a[[-1, 0], 3]
            return a

        self.check(program, self.values((2100, 2100), np.int32))
        self.check(program, self.values((4200, 4200), np.uint8))

    def test_flat_reads_and_writes_through_strides(self):
        def program(np, a):
            a.T.flat[::2] = [-1, -2]
            return a, a.T.flat[1:5], a.flat[7]

        self.check(program, np.arange(12).reshape(3, 4))


class Mistakes(NumPyTest):
    def test_a_bad_index_names_itself(self):
        a = runnel.asarray(np.zeros((3, 4)))
        for index, message in [
            ((0, 4), "index 4 is out of bounds for axis 1 with size 4"),
            (-4, "index -4 is out of bounds for axis 0 with size 3"),
            ((..., [0, 9]), "index 9 is out of bounds for axis 1 with size 4"),
            (runnel.asarray([2**32]), "index 4294967296 is out of bounds for axis 0"),
            ((0, 0, 0), "too many indices"),
            (np.ones(4, bool), "mask has size 4 along axis 0, where the array has size 3"),
            (([0, 1], [0, 1, 2]), "2 and 3 do not broadcast"),
            (np.ones(2), "not float64"),
            (1.5, "1.5 is not an index"),
        ]:
            self.assertRaisesRegex(IndexError, message, a.__getitem__, index)
            self.assertRaisesRegex(IndexError, message, a.__setitem__, index, 1)
        self.assert_matches(a, np.zeros((3, 4)))

    def test_a_negative_power_of_integers_raises_at_once(self):
        k = runnel.asarray([2, -1])
        self.assertRaisesRegex(ValueError, "negative power", lambda: 2**k)
        self.assertRaisesRegex(ValueError, "negative power", k.__ipow__, k)
        self.assert_matches(k, [2, -1])

    def test_a_scalar_that_is_out_of_range_is_refused_where_numpy_refuses_it(self):
        for scalar in (np.int64(300), np.float32(-200.5), np.float64("nan"), np.float64("inf")):
            with self.assertRaises((OverflowError, ValueError)) as refusal:
                np.zeros(2, np.int8)[0] = scalar
            for value in (scalar, rn.asarray([scalar])[0]):
                with self.assertRaises(type(refusal.exception)):
                    rn.zeros(2, np.int8)[0] = value

        def wrapping(np, wide):
            signed, unsigned = np.zeros(3, np.int8), np.zeros(1, np.uint8)
            signed[[0]] = unsigned[0] = wide[0]
            signed[1] = wide[1] / 2
            np.add(wide[0], 1, out=signed[2, ...])
            return signed, unsigned, np.full(2, wide[0], np.int8)

        self.check(wrapping, np.array([300, -7]))

    def test_a_refused_write_changes_nothing(self):
        a = runnel.asarray(np.arange(4, dtype=np.uint8))
        self.assertRaisesRegex(OverflowError, "300 does not fit uint8", a.__setitem__, 0, 300)
        self.assertRaisesRegex(TypeError, "in place", a.__iadd__, 0.5)
        self.assertRaisesRegex(ValueError, "the shape 3 to 4", a.__setitem__, ..., [1, 2, 3])
        self.assert_matches(a, np.arange(4, dtype=np.uint8))


if __name__ == "__main__":
    main()
