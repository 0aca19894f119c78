"""A program that runs the workload of the given name on the first device."""

import sys

import runnel
from drivers.workloads import all_workloads

(workload,) = (one for one in all_workloads() if one.name == sys.argv[1])
runnel.device(0)
problem = None
for call in ("--brief" in sys.argv and workload.brief_calls) or workload.calls:
    try:
        result = call()
        runnel.finish()
    except runnel.Error as error:
        # The later calls may still reach their kernels.
        problem = " ".join(str(error).split())
sys.exit(problem)
