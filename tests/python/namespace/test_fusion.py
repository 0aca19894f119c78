"""What runs as one kernel, what compiles again, and what takes memory."""

import numpy as np
from reference import REALS, NumPyTest, main, on_device, rn

import runnel


class Fusion(NumPyTest):
    def test_a_sliced_stencil_is_one_kernel(self):
        def step(a, b):
            b[1:-1, 1:-1] = 0.2 * (
                a[1:-1, 1:-1] + a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:]
            )
            return b

        host = [self.values((9, 11)), np.zeros((9, 11))]
        a, b = on_device(host)
        self.assertEqual(self.counted("launches", lambda: (step(a, b), runnel.finish())), 1)
        self.assert_matches(b, step(*host))

    def test_other_statements_that_are_one_kernel(self):
        names = {"np": rn, "a": rn.ones((40, 5)), "b": rn.ones((40, 5))}
        for statement in [
            "c = np.sum(a * b)",
            "c = np.max(abs(a - b), axis=0)",
            "c = np.roll(a, 1, 0) + np.roll(a, -1, 1) - 2 * a",
            "a += 2 * b",
            "a[1:-1] = a[1:-1] * b[2:] + 1",
            "a[:, 0] = a[:, 1] + a[:, 2]",
            "a[b > 0] = 0",
        ]:
            with self.subTest(statement):
                code = f"{statement}\nrunnel.finish()"
                run = lambda code=code: exec(code, {**names, "runnel": runnel})  # noqa: E731
                self.assertEqual(self.counted("launches", run), 1)

    def test_a_loop_does_not_compile_again(self):
        def program(np, a, x, passes):
            for i in passes:
                a[i:, : i + 1] = a[i:, : i + 1] * (i / 7) + x[i] * a[0, -1]
                x = x * 0.5 + i
                a[i] -= np.sum(a[: i + 1] * x, axis=0) / 99
            return a, x

        host = [self.values((30, 30)), self.values(30)]
        a, x = program(rn, *on_device(host), range(4))
        results = []
        self.assertEqual(
            self.counted("kernels", lambda: results.extend(program(rn, a, x, range(4, 30)))), 0
        )
        self.assert_matches(results, program(np, *host, range(30)), ulps=64)

    def test_a_repeated_statement_follows_its_own_arrays_numbers_and_slices(self):
        # The choices are few, so that most launches repeat an earlier one or nearly do.
        def step(np, arrays, target, source, start, stride, number):
            a, b = arrays[target], arrays[source]
            a[start : start + 4] = b[1::stride][:4] * number + a[:4]
            return np.copysign(b[:6], number) + a[:6], a[start:8] * 2

        host = [self.values(size, dtype) for size in (12, 12, 70) for dtype in REALS]
        device = on_device(host)
        for _ in range(400):
            places = self.random.integers([0, 0, 0, 1], [6, 6, 2, 3]).tolist()
            number = float(self.random.choice([0.0, -0.0, -0.5]))
            self.assert_matches(step(rn, device, *places, number), step(np, host, *places, number))
        self.assert_matches(device, host)

    def test_a_repeated_statement_still_finds_a_bad_value(self):
        bases = rn.asarray([2, 3])
        for _ in range(2):
            self.assert_matches(bases ** rn.asarray([1, 2]), np.array([2, 9]))
            with self.assertRaisesRegex(ValueError, "negative power"):
                bases ** rn.asarray([1, -2])

    def test_a_value_that_a_loop_carries_runs_one_kernel_a_pass(self):
        def iterate(passes):
            z = c = rn.linspace(-1, 0.2, 50).compute()
            for _ in range(passes):
                z = z * z + c
            return z.numpy()

        iterate(3)
        self.assertEqual(self.counted("kernels", lambda: iterate(101)), 0)

    def test_a_loop_that_branches_does_not_compile_each_sequence_of_branches(self):
        def walk(x, y, choices):
            moves = [
                lambda x: 0.4 * x + 0.1,
                lambda x: 0.8 * x + 0.1 * y,
                lambda x: 1 - x,
                lambda x: x * y,
                lambda x: (x + y) / 2,
            ]
            for choice in choices:
                x = moves[choice](x)
            return x

        host, choices = self.values((2, 6)), self.random.integers(0, 5, 600).tolist()
        results = []
        kernels = self.counted(
            "kernels", lambda: results.append(walk(*on_device([*host]), choices))
        )
        self.assertLess(kernels, 15)
        self.assert_matches(results[0], walk(*host, choices))

    def test_a_loop_that_rebinds_its_arrays_may_run_for_any_time(self):
        for statement in [
            "b = b * 0.5 + 1",
            "c = c - 0.01 * b; b = b + 0.01 * c",
            "s += c[0]",
            "b = np.where(c > 0, b, c)",
            "b = b.astype('f4').astype('f8')",
            "b = np.roll(b, 1)",
            "k = order[k]",
            "b = -b[::-1].copy()",
        ]:
            with self.subTest(statement):
                outcomes = []
                for module in (rn, np):
                    b, order = module.arange(5.0), module.asarray([1, 2, 3, 4, 0])
                    names = {"np": module, "b": b, "c": b - 2, "s": 0, "k": order, "order": order}
                    exec(f"for _ in range(2102): {statement}", names)
                    outcomes.append([module.asarray(names[name]) for name in "bcsk"])
                self.assert_matches(*outcomes)

    def test_updates_in_place_hold_their_memory(self):
        u, v = rn.zeros(1000), rn.ones(1000)

        def update(passes):
            nonlocal u
            for i in range(passes):
                u += 0.5 * v
                u[1 + i % 7 : -1] += u[2 + i % 7 :] * 0 + v[i % 1000]

        update(20)
        runnel.finish()
        before = runnel.usage()
        update(10_000)
        runnel.finish()
        after = runnel.usage()
        for count in ("bytes", "buffers", "kernels"):
            self.assertEqual(after[count], before[count], count)
        self.assertEqual(float(u[500]), 1.5 * 10_020)

    def test_kept_scalars_do_not_keep_their_arrays(self):
        u, history = rn.zeros(250_000), []
        runnel.finish()
        before = runnel.usage()["bytes"]
        for _ in range(100):
            u = u + 1
            history.append(u[7] * 2)
        self.assertLess(runnel.usage()["bytes"] - before, 20 * u.nbytes)
        self.assert_matches(rn.array(history), 2.0 * np.arange(1, 101))

    def test_an_expression_with_more_arrays_and_nodes_than_a_kernel_takes(self):
        terms = " + ".join(f"a[{i % 40}] * {i}" for i in range(150))
        arrays = [self.values(9, np.int32) for _ in range(40)]
        self.check(eval(f"lambda np, a: {terms}"), arrays)


if __name__ == "__main__":
    main()
