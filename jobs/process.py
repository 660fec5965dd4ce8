"""Settings for the processes that are qfsum's own. A caller's process and a caller's cluster are left as they are."""

import sys

ENVIRONMENT = {
    # The matrices are small, and the job spreads over processes; BLAS threads would only compete.
    "OPENBLAS_NUM_THREADS": "1",
    # Dask tells glibc to hand back freed memory at once, so that each array is paged in anew, at a fifth of our time.
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
}


class _NoPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def skip_pandas() -> None:
    """Arrow imports pandas, if it is installed, when it makes its first array. That takes as long as all our imports.

    Arrow remembers that the import failed, and nothing else notices.
    """
    import pyarrow as pa

    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(finder)


def dask_setup(worker: object) -> None:
    """Dask calls this in each worker of a local cluster, also in one that it restarts."""
    skip_pandas()
