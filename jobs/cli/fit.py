"""`qfsum fit`."""

from pathlib import Path

import click

from qfsum.jobs.cli.options import column_option, wordnet_option
from qfsum.schemas.errors import InputError


@click.command()
@click.argument("inputs", nargs=-1, required=True)
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.json")
@click.option("--folds", type=click.IntRange(2), help="Also cross-validate, beside the shipped weights.")
@column_option
@wordnet_option
def fit(inputs: tuple[str, ...], out: Path, folds: int | None, columns: dict[str, str], wordnet: str | None) -> None:
    """Fit the default method's weights to the references in INPUTS.

    Each input is a folder of tables, as for run, and counts as much as any other. Use the result with
    --set weights=FILE.json.
    """
    from qfsum.jobs.artifact import open_wordnet
    from qfsum.jobs.examples import read_examples
    from qfsum.jobs.options import Options
    from qfsum.jobs.storage import locate
    from qfsum.summarizer.model.fitting import fit_weights
    from qfsum.summarizer.model.validation import METRICS, cross_validate, mean_scores
    from qfsum.summarizer.model.weights import shipped_weights

    sets = [read_examples(Options(folder, out, columns=columns)) for folder in inputs]
    for folder, examples in zip(inputs, sets, strict=True):
        if folds and len({id(example.documents) for example in examples}) < folds:
            raise InputError(f"{locate(folder)} has fewer than {folds} collections; use fewer --folds")
    artifact = open_wordnet(wordnet, [])
    locate(out).write(fit_weights(sets, artifact))
    click.echo(f"Fitted to {sum(map(len, sets))} topics: {out}")
    if folds:
        click.echo(f"F1 × 100 of {' / '.join(METRICS)}, at the references' mean length")
        for folder, examples, fitted in zip(inputs, sets, cross_validate(sets, artifact, folds), strict=True):
            shipped = mean_scores(examples, artifact, shipped_weights())
            figures = (" / ".join(f"{100 * f1:.2f}" for f1 in scores) for scores in (fitted, shipped))
            click.echo("{}: {} cross-validated, {} with the shipped weights".format(locate(folder), *figures))
