"""`qfsum report`."""

import click


@click.command()
@click.argument("out")
def report(out: str) -> None:
    """Write OUT/report.html, a page about the run or sweep in OUT that works offline."""
    from qfsum.jobs.report import write_report
    from qfsum.jobs.storage import locate

    click.echo(write_report(locate(out)))
