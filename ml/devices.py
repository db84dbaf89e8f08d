"""Where tensors live, and in what precision."""

import ctypes
import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from ml.errors import Refusal

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
CPU = torch.device("cpu")
MOST_LANES = 4  # more would wait for the interpreter's lock
Job = TypeVar("Job")
Result = TypeVar("Result")


def choose_device(wish: str = "auto") -> torch.device:
    has_gpu = torch.cuda.is_available()
    if wish == "cuda" and not has_gpu:
        raise Refusal("The device is set to cuda, but torch sees no GPU.")
    if wish != "cpu" and has_gpu:
        return torch.device("cuda")
    _keep_freed_memory()
    return CPU


def device_name(device: torch.device) -> str:
    hardware = torch.cuda.get_device_name(device) if device.type == "cuda" else f"{torch.get_num_threads()} threads"
    return f"{device.type} ({hardware}, {str(fast_dtype(device)).removeprefix('torch.')})"


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware computes it natively; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return torch.bfloat16 if native else torch.float32


def has_fast_integers(device: torch.device) -> bool:
    return device.type == "cpu" and torch.cpu._is_vnni_supported()


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16)


def side_by_side(work: Callable[[Job], Result], jobs: Sequence[Job], device: torch.device) -> Iterator[Result]:
    """On a CPU, cores do more with a job each than by sharing every small operation."""
    threads = torch.get_num_threads()
    lanes = min(threads, MOST_LANES, len(jobs))
    if device.type != "cpu" or lanes < 2:
        yield from map(work, jobs)
        return
    try:
        with ThreadPoolExecutor(lanes, initializer=torch.set_num_threads, initargs=(threads // lanes,)) as pool:
            yield from pool.map(work, jobs)
    finally:
        torch.set_num_threads(threads)


def return_freed_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _keep_freed_memory() -> None:
    """glibc hands each large tensor back to the kernel, which then zeroes it anew for the next layer."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(M_TRIM_THRESHOLD, 256 << 20)
