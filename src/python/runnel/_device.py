"""The `device` argument of the Array API."""

from runnel import _core


class Device:
    """The Array API's name for the one device that a process has."""

    def __repr__(self) -> str:
        return "runnel.numpy.Device()"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device)

    def __hash__(self) -> int:
        return hash(Device)


def check_device(device: object) -> None:
    if device is not None and not isinstance(device, Device):
        raise _core.InputError(f"{device!r} is not Runnel's device; runnel.device() picks that")
