"""A run across two hosts, which are network namespaces joined by one virtual cable."""

import os
import shutil
import subprocess
import sys
import unittest

import numpy as np
from ranks import OPEN_MPI, RanksTest

HOSTS = [f"runnel-{os.getpid()}-{letter}" for letter in "ab"]
# The namespaces reach only each other, so these addresses clash with none.
ADDRESSES = ["10.0.0.1", "10.0.0.2"]

# Runs a command on a host, as ssh would. Each host has its own name and its own /dev/shm.
AGENT = f"""#!/bin/sh
case $1 in {ADDRESSES[0]}) host={HOSTS[0]} ;; {ADDRESSES[1]}) host={HOSTS[1]} ;; *) exit 255 ;; esac
shift
exec ip netns exec $host unshare --uts --ipc --mount \\
    sh -c "hostname $host && mount -t tmpfs tmpfs /dev/shm && $*"
"""


def ip(*words: str) -> str:
    return subprocess.run(["ip", *words], check=True, capture_output=True, text=True).stdout


def can_make_hosts() -> bool:
    probe = ["unshare", "--net", "ip", "link", "add", "type", "veth"]
    return bool(shutil.which("ip")) and subprocess.run(probe, capture_output=True).returncode == 0


class TwoHosts(RanksTest):
    def setUp(self) -> None:
        super().setUp()
        for host in HOSTS:
            ip("netns", "add", host)
            self.addCleanup(ip, "netns", "delete", host)
        far_end = ("peer", "name", "cable", "netns", HOSTS[1])
        ip("-n", HOSTS[0], "link", "add", "cable", "type", "veth", *far_end)
        for host, address in zip(HOSTS, ADDRESSES, strict=True):
            ip("-n", host, "address", "add", f"{address}/24", "dev", "cable")
            for link in ("lo", "cable"):
                ip("-n", host, "link", "set", link, "up")
        agent = self.folder / "agent"
        agent.write_text(AGENT)
        agent.chmod(0o755)
        self.launcher = [
            *("ip", "netns", "exec", HOSTS[0], "unshare", "--uts"),
            *("sh", "-c", f'hostname {HOSTS[0]} && exec "$@"', "sh", *OPEN_MPI),
            *("--mca", "plm_rsh_agent", str(agent), "--host", f"{ADDRESSES[0]}:1,{ADDRESSES[1]}:2"),
        ]

    def bytes_sent(self) -> int:
        counter = "/sys/class/net/cable/statistics/tx_bytes"
        return int(ip("netns", "exec", HOSTS[1], "cat", counter))

    def test_a_stencil_gives_the_bits_of_one_process(self) -> None:
        width, steps = 2048, 200
        start = self.folder / "start.npy"
        np.save(start, self.random.random((61, width), np.float32))
        run = ("run", "heat", "--in", f"u={start}", "--steps", steps, "--out", "u=u.npy")
        reports = self.assert_as_one_process(
            *run, "--checkpoint", "run.ckpt", ranks=[3], env={"RUNNEL_SHARES": "1,1,1"}
        )
        hosts = [rank["host"] for rank in reports[3]["ranks"]]
        self.assertEqual(hosts, [HOSTS[0], HOSTS[1], HOSTS[1]])
        self.assertGreater(self.bytes_sent(), 4 * width * steps)

    def test_an_error_names_its_host(self) -> None:
        done = self.runnel("run", "heat", "--device", "llvmpipe,voodoo", ranks=3, status=2)
        self.assertIn(f"runnel: rank 2 on {HOSTS[1]}: no usable device matches", done.stderr)


if __name__ == "__main__":
    if not can_make_hosts():
        print("Skipped: network namespaces need root and iproute2")
        sys.exit()
    unittest.main()
