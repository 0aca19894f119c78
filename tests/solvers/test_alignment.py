import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import DATA, ArrayTest, needs_data


def gotoh(query, target, score_of, opening, extension, local):
    """A row at a time. A gap along the row is a running maximum."""
    ramp = extension * np.arange(len(target) + 1)
    row = np.zeros(len(ramp)) if local else np.r_[0, -opening - ramp[:-1]]
    falling, best = row - opening, 0
    scores = {letter: [score_of(letter, other) for other in target] for letter in set(query)}
    for letter in query:
        row = np.maximum(np.r_[-np.inf, row[:-1] + scores[letter]], falling)
        row = np.maximum(row, 0) if local else row
        along = np.maximum.accumulate(row + ramp)[:-1] - ramp[:-1] - opening
        row[1:] = np.maximum(row[1:], along)
        falling, best = np.maximum(falling - extension, row - opening), max(best, row.max())
    return best if local else row[-1]


class Alignment(ArrayTest):
    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())
        return name

    def fasta(self, name, sequences):
        return self.write(name, "".join(f">{at}\n{text}\n" for at, text in enumerate(sequences)))

    def hits(self, queries, database, status=0, **options):
        done = self.runnel(*self.op_arguments("align", [queries, database], options), status=status)
        self.notes = done.stderr
        rows = [line.split("\t") for line in done.stdout.splitlines()[1:]]
        return [(query, target, float(score)) for query, target, score, *_ in rows]

    def test_uneven_sequences_match_a_plain_recurrence(self):
        stem = self.random.choice(list("ACGT"), 3000)

        def relative(length):
            start = self.random.integers(20)
            kept = stem[start:][self.random.random(len(stem) - start) > 0.1][:length]
            return "".join(np.where(self.random.random(length) < 0.1, "A", kept))

        few = [relative(length) for length in (0, 1, 16, 31, 32, 33, 150)]
        many = [relative(length) for length in (63, 64, 0, 1, 2500, 255, 256, 257, 59, 3, 700, 2)]
        lopsided = self.random.integers(-6, 2, (4, 4)) / 2 + 4 * np.eye(4)
        rows = "".join(
            f"{a} {' '.join(map(str, row))}\n" for a, row in zip("ACGT", lopsided, strict=True)
        )
        options = {
            "matrix": self.write("m.txt", "A C G T\n" + rows),
            "gap-open": 3.5,
            "gap-extend": 0.25,
        }

        def score_of(a, b):
            return lopsided["ACGT".index(a), "ACGT".index(b)]

        for queries, targets in ((few, many), (many[:6], few)):
            for mode in ("local", "global"):
                found = self.hits(
                    self.fasta("q", queries), self.fasta("t", targets), mode=mode, **options
                )
                exact = [
                    (
                        str(row),
                        str(column),
                        gotoh(query, target, score_of, 3.5, 0.25, mode == "local"),
                    )
                    for row, query in enumerate(queries)
                    for column, target in enumerate(targets)
                ]
                self.assertEqual(found, sorted(exact, key=lambda hit: (int(hit[0]), -hit[2])))

    def test_the_best_of_a_database_of_several_slabs(self):
        targets = ["".join(row) for row in self.random.choice(list("ACGT"), (9000, 210))]
        queries = [targets[8999][100:130], targets[4321][5:36], targets[0][:29]]
        found = self.hits(
            self.fasta("q", queries), self.fasta("t", targets), top=1, match=1, mismatch=-9
        )
        self.assertEqual(found, [("0", "8999", 30), ("1", "4321", 31), ("2", "0", 29)])

    def test_a_long_target_scores_as_if_it_were_whole(self):
        # Each query's two halves lie as far apart as a gap can pay for, at another place.
        target = self.random.choice(list("AC"), 9000)
        queries = ["".join(row) for row in self.random.choice(list("GT"), (90, 20))]
        for query, start in zip(queries, range(30, 9000, 100), strict=True):
            target[start : start + 10] = list(query[:10])
            target[start + 50 : start + 60] = list(query[10:])
        targets = ["".join(target), "GT"]
        files = self.fasta("q", queries), self.fasta("t", targets)

        def score_of(a, b):
            return 5 if a == b else -4

        for mode, extension in (("local", 1), ("local", 0), ("global", 1)):
            found = self.hits(*files, mode=mode, **{"gap-open": 2, "gap-extend": extension})
            exact = [
                (str(row), str(column), gotoh(query, text, score_of, 2, extension, mode == "local"))
                for row, query in enumerate(queries)
                for column, text in enumerate(targets)
            ]
            self.assertCountEqual(found, exact)
        query, text = queries[0] + queries[1], targets[0] * 11
        found = self.hits(self.fasta("q", [query]), self.fasta("t", [text]), mode="global")
        self.assertEqual(found[0][2], gotoh(query, text, score_of, 11, 1, False))

    def test_fasta_as_people_save_it(self):
        query = self.write("q.fa", ">q\nACGTNRYACGT\n")
        clean = self.hits(query, self.write("t.fa", ">a\nACGTNRYACGT\n>=b\nACGTTT\n"))
        self.assertEqual(clean, [("q", "a", 55), ("q", "'=b", 20)])
        messy = "\ufeffMy reads, 2\n\n> a one\nacgu nry\n\n; note\nAC-GT\n>=b\ttwo\nacgttt"
        messy = messy.replace("\n", "\r\n")
        self.assertEqual(self.hits(query, self.write("t.fa", messy)), clean)

    def test_letters_that_the_matrix_lacks(self):
        odd, plain = self.fasta("q", ["MKWULE"]), self.fasta("t", ["MKWXLE"])
        self.assertEqual(self.hits(odd, plain)[0][2], 5 + 5 + 11 - 1 + 4 + 5)
        self.assertIn("no 'U', which is scored as 'X'", self.notes)

    def test_bad_input(self):
        good = self.fasta("good", ["ACGT"])
        for text, cause in (
            ("", "no sequence"),
            ("ACGT\n>a\nAC", "line 1"),
            (">a\n\n1 acgt", "line 3"),
        ):
            self.hits(good, self.write("bad", text), status=2)
            self.assertIn(cause, self.notes)
        for options, cause in (
            ({"gap-open": -11}, "gap-extend <= gap-open"),
            ({"match": 1, "mismatch": 1}, "usually negative"),
            ({"gap-extend": 1 / 3}, "three decimals"),
            ({"match": 1e9}, "overflow"),
            ({"matrix": self.write("m", "A C\nA 1 0\nC 0 1\n")}, "no letter 'G'"),
            ({"matrix": self.write("n", "A C\nA 1 0\n")}, "0 scores for 'C'"),
        ):
            self.hits(good, good, status=2, **options)
            self.assertIn(cause, self.notes)

    @needs_data
    def test_proteins(self):
        for query, target, opening, extension, *scores in (
            ("alpha.faa", "beta.faa", 10, 0.5, 292.5, 293.5),
            ("alpha.faa", "beta.faa", 11, 1, 286, 288),
            ("alpha.faa", "beta.faa", 4, 4, 300, 300),
            ("beta.faa", "P02232.fasta", 11, 1, 38, 74),
            ("alpha.faa", "P01111.fasta", 11, 1, -68, 25),
        ):
            files = DATA / "seq" / query, DATA / "seq" / target
            options = {
                "matrix": DATA / "seq" / "BLOSUM62",
                "gap-open": opening,
                "gap-extend": extension,
            }
            found = [self.hits(*files, mode=mode, **options)[0][2] for mode in ("global", "local")]
            self.assertEqual(found, scores)

    @needs_data
    def test_the_built_in_matrix_is_blosum62(self):
        letters = self.fasta("letters", "ARNDCQEGHILKMFPSTWYVBZX*")
        self.assertEqual(
            self.hits(letters, letters, mode="global"),
            self.hits(letters, letters, mode="global", matrix=DATA / "seq" / "BLOSUM62"),
        )

    @needs_data
    def test_mitochondrial_genomes(self):
        genomes = DATA / "seq" / "MT-human.fa", DATA / "seq" / "MT-orang.fa"
        for mode, match, gap, score in (
            ("global", 0, 1, -3315),
            ("global", 1, 2, 9335),
            ("local", 1, 2, 11315),
        ):
            gaps = {"gap-open": gap, "gap-extend": gap}
            self.assertEqual(
                self.hits(*genomes, mode=mode, match=match, mismatch=-1, **gaps)[0][2], score
            )


if __name__ == "__main__":
    unittest.main()
