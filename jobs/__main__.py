"""`python -m qfsum.jobs` is the `qfsum` command."""

from qfsum.jobs.cli import main

if __name__ == "__main__":
    main()
