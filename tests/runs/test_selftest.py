"""`runnel selftest`, on a driver that works and on ones that do not."""

import json
import os
import socket
import unittest

from runs import PROGRAM, RunTest, with_faulty_drivers

AROUND_A_DRAW = ("transfer", "stencil-fragment", "scan")


class Selftest(RunTest):
    def report(self, *arguments, status=0, env=None):
        self.messages = self.runnel("selftest", "--json", *arguments, status=status, env=env)
        report = json.loads(self.output)
        self.checks = {check["name"]: check for check in report["checks"]}
        self.results = [check["result"] for check in report["checks"]]
        return report

    def with_fault(self, fault, **settings):
        return with_faulty_drivers(fault, FAULT_AFTER=str(self.folder), **settings)

    def test_every_check_passes_and_names_its_form(self):
        forms = set()
        for strict in "01":
            report = self.report("--seconds", 280, env=os.environ | {"RUNNEL_STRICT": strict})
            self.assertEqual(set(self.results), {"passed"})
            self.assertEqual(report["passed"], len(self.checks))
            self.assertEqual(report["device"]["strict"], strict == "1")
            forms |= {check["form"].split(",")[0] for check in self.checks.values()}
        wanted = {"cells", "fused", "vectors", "wide", "pair tiles", "neighbor sums"}
        self.assertEqual(wanted - forms, set())

    def test_mesa_under_a_gpus_name_takes_the_ring_and_the_tuned_product(self):
        for name, ring in (("Some GPU", "64 MiB"), ("Intel(R) Graphics", "16 MiB")):
            settings = {
                "force_gl_renderer": name,
                "MESA_EXTENSION_OVERRIDE": "-GL_NVX_gpu_memory_info",
                "RUNNEL_STRICT": "0",
            }
            self.report("transfer-large", "matmul", "--device", name, env=os.environ | settings)
            self.assertEqual(self.checks["transfer-large"]["form"], f"mapped ring of {ring}")
            self.assertEqual(self.checks["matmul"]["form"], "tuned")

    def test_every_check_sees_one_wrong_word(self):
        # A strict device maps no memory, so each download passes through the faulty call.
        wrong = self.with_fault("wrong", RUNNEL_STRICT="1")
        report = self.report("--device", "software", "--seconds", 280, status=1, env=wrong)
        self.assertEqual(report["failed"], len(self.checks))
        for check in self.checks.values():
            self.assertIsNone(check["problem"], check)
            self.assertGreater(check["error"], check["tolerance"], check)

    def test_it_goes_on_after_the_driver_crashes(self):
        self.runnel("selftest", *AROUND_A_DRAW, status=1, env=self.with_fault("crash"))
        self.assertRegex(self.output, r"stencil-fragment +FAILED .* ended: Aborted\nscan +ok")
        self.assertIn("2 passed, 1 failed and 0 not reached", self.output)

    def test_it_keeps_to_its_time_when_the_driver_hangs(self):
        report = self.report(*AROUND_A_DRAW, "--seconds", 5, env=self.with_fault("hang"))
        self.assertEqual(self.results, ["passed", "not reached", "not reached"])
        self.assertLess(report["seconds"], 10)
        self.assertIn("--seconds allows more", self.messages)
        self.report("stencil-fragment", "--seconds", 2, status=1, env=self.with_fault("hang"))

    def test_the_report_has_the_driver_and_nothing_private(self):
        device = self.report("transfer")["device"]
        self.runnel("--version")
        version = self.output.strip()
        self.runnel("selftest", "transfer", "subnormals")
        for shown in (version, device["name"], device["version"], *device["quirks"]):
            self.assertIn(shown, self.output)
        self.assertRegex(self.output, "subnormals +ok .* compute (keeps|flushes), fragment ")
        for private in (self.folder, PROGRAM.parent):
            self.assertNotIn(str(private), self.output)
        self.assertNotIn(socket.gethostname(), self.output.removeprefix(version).split())

    def test_bad_usage_prints_no_report(self):
        for arguments, words in (
            (["sart"], "did you mean"),
            (["--device", "no such card"], "no usable device matches"),
            (["--backend", "compute"], "no --backend"),
        ):
            self.assertIn(words, self.runnel("selftest", *arguments, status=2))
            self.assertEqual(self.output, "")


if __name__ == "__main__":
    unittest.main()
