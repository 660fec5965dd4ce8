"""Which settings have no effect, given the others."""

from qfsum.schemas.config import keys
from qfsum.schemas.settings import Settings


def unused_keys(settings: Settings) -> dict[str, str]:
    """Each key that the chosen method ignores, with the setting that makes it so."""
    expansion, ranking, selection = settings.expansion, settings.ranking, settings.selection
    by_penalty = selection.method == "penalty"
    no_graph = ranking.method in ("lead", "random") and by_penalty
    ranked_by, selected_by = f"ranking.method is {ranking.method}", f"selection.method is {selection.method}"
    rules = [
        (not settings.focus.enabled, "focus.enabled is false", ("focus.threshold", "focus.sentences")),
        (not expansion.wordnet, "expansion.wordnet is 0", ("expansion.wordnet_",)),
        (not expansion.textrank, "expansion.textrank is 0", ("expansion.textrank_",)),
        (not expansion.textrank and ranking.method != "textrank", "expansion.textrank is 0", ("ranking.damping",)),
        (ranking.method != "manifold", ranked_by, ("ranking.alpha",)),
        (no_graph, ranked_by, ("expansion.", "ranking.damping", "ranking.tolerance")),
        (no_graph and not selection.penalty, ranked_by, ("similarity.",)),
        (
            by_penalty,
            selected_by,
            ("selection.word_weight", "selection.part_bonus", "selection.repeat_share", "selection.reach"),
        ),
        (not by_penalty, selected_by, ("selection.penalty", "selection.min_terms")),
        (by_penalty and not settings.focus.enabled and settings.ordering.method != "fitted", selected_by, ("weights",)),
    ]
    return {key: cause for holds, cause, starts in rules if holds for key in keys() if key.startswith(starts)}
