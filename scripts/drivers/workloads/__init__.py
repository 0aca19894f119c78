"""Work that reaches the engine's kernels, in the forms that a GPU takes."""

from drivers.workloads import namespace, ops, sketches
from drivers.workloads.workload import MissingWorkload, Workload

__all__ = ["MissingWorkload", "Workload", "all_workloads"]


def all_workloads() -> list[Workload]:
    return [*sketches.workloads(), *ops.workloads(), *namespace.workloads()]
