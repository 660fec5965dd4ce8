"""The batch side: reading, planning, Dask, writing and the command line."""
