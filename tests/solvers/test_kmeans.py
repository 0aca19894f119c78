import sys
import unittest
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import DATA, ArrayTest, needs_data


class Kmeans(ArrayTest):
    def cluster(self, *inputs, **options):
        return self.op("kmeans", *inputs, results=["labels", "centers"], **options)

    def test_an_iteration_matches_numpy(self):
        for count, dimensions, k, dtype in (
            (1, 1, 1, np.float32),
            (257, 3, 8, np.float64),
            (5003, 65, 33, np.float32),
            (300, 4100, 70, np.float64),
        ):
            with self.subTest(count=count, dimensions=dimensions):
                points = self.values((count, dimensions), dtype) + 1000
                start = points[:k].copy()
                start[k // 2 :][:1] += 50 * (k > 1)
                labels, centers = self.cluster(points, start, iterations=1)
                first = cdist(points, start).argmin(1)
                means = [
                    points[first == at].mean(0, dtype=float) if at in first else start[at]
                    for at in range(k)
                ]
                self.assert_close(centers, means, dtype)
                squares = cdist(points, centers, "sqeuclidean")
                self.assert_same(labels, squares.argmin(1), np.int32)
                np.testing.assert_allclose(self.report["inertia"], squares.min(1).sum(), 1e-6)

    def test_it_finds_small_far_clusters(self):
        """Starts drawn evenly would nearly all fall in the large one."""
        truth = np.r_[np.zeros(3000, int), np.repeat(np.arange(1, 7), 3)]
        points = 5000 * self.values((7, 4))[truth] + self.values((len(truth), 4))
        labels, _ = self.cluster(points, k=7, restarts=1)
        self.assertEqual(len(set(zip(labels, truth, strict=True))), 7)
        self.assertEqual(len(set(labels)), 7)

    def test_a_seed_fixes_the_result(self):
        points = self.values((20, 30, 2))
        first, again, other = [
            self.cluster(points, k=9, restarts=2, seed=seed) for seed in (1, 1, 2)
        ]
        self.assertEqual(first[0].shape, (20, 30))
        self.assert_same(first[1], again[1])
        self.assertFalse(np.array_equal(first[1], other[1]))

    def test_fewer_distinct_points_than_clusters(self):
        self.cluster(np.array([1, 1, 1, 5, 5], np.int32), k=4)
        self.assertEqual(self.report["inertia"], 0)

    def test_bad_input(self):
        points = self.values((5, 2))
        self.assertIn("from 1 to 5, not 6", self.refusal("kmeans", points, k=6))
        self.assertIn("number of clusters", self.refusal("kmeans", points))
        self.assertIn("2 coordinates", self.refusal("kmeans", points, np.ones((2, 3))))
        points[3, 1] = np.inf
        self.assertIn("row 4", self.refusal("kmeans", points, k=2))

    @needs_data
    def test_iris(self):
        iris = DATA / "kmeans" / "iris.csv"
        labels, _ = self.cluster(iris, k=3)
        self.assertAlmostEqual(self.report["inertia"], 78.85144, 5)
        self.assertEqual(sorted(np.bincount(labels)), [38, 50, 62])
        notes = self.runnel("op", "kmeans", iris, "-k", 3, "-o", "labels.csv").stderr
        self.assertIn("left out column 5 ('species')", notes)

    def test_points_of_any_size(self):
        line = np.array([[0.0], [2], [10], [12]])
        for dtype, scale in ((np.float32, 1e-30), (np.float32, 1e30), (np.float64, 1e-200)):
            points = (scale * line).astype(dtype)
            labels, centers = self.op("kmeans", points, k=2, results=("labels", "centers"))
            self.assert_close(centers[labels, 0], scale * np.array([1, 1, 11, 11]), dtype)


if __name__ == "__main__":
    unittest.main()
