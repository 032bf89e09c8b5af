"""The instance kernel inside a bag kernel."""

import copy

import milkit


def instance_kernel(spelling: milkit.Kernel | str, width: float) -> milkit.Kernel:
    """Resolve a kernel that must compare instances, and widen it."""
    kernel = milkit.Kernel.resolve(spelling)
    if isinstance(kernel, milkit.BagKernel):
        raise milkit.MilkitError(
            f"The base must compare instances, as gaussian does, but {kernel.name!r} compares bags."
        )
    return widened(kernel, width)


def widened(kernel: milkit.Kernel, factor: float) -> milkit.Kernel:
    """Return a copy with its `width` multiplied, or the kernel itself if it has none."""
    width = kernel.get_params(deep=False).get("width")
    if factor == 1 or width is None:
        return kernel
    return copy.copy(kernel).set_params(width=width * factor)
