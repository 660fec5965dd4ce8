"""ROUGE (Lin, 2004), equal to ``ROUGE-1.5.5.pl -n 2 -m -2 4 -u -w 1.2 -f A -p 0.5 [-l WORDS]``."""

from qfsum.summarizer.rouge.references import METRICS, References
from qfsum.summarizer.rouge.score import Score

__all__ = ["METRICS", "References", "Score"]
