"""English words that say little about a sentence's subject."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FUNCTION_WORDS = """
a about above across after afterwards again against ago all almost alone along already also although always am
amid among amongst an and another any anybody anyhow anyone anything anyway anywhere are around as at away
be became because become becomes becoming been before behind being below beside besides between beyond both but
by can cannot could despite did do does doing done down during each eg either else elsewhere enough etc even
ever every everybody everyone everything everywhere except few for from further had has have having he hence
her here hers herself him himself his how however i ie if in indeed instead into is it its itself just last
later latter least less many may maybe me meanwhile might mine more moreover most mostly much must my myself
neither never nevertheless next no nobody none nor not nothing now nowhere of off often on once one only onto
or other others otherwise ought our ours ourselves out over own per perhaps quite rather really same several
shall she should since so some somebody somehow someone something sometimes somewhat somewhere soon still such
than that the their theirs them themselves then there thereby therefore these they this those though through
throughout thus till to together too toward towards under unless until up upon us very via was we well were what
whatever when whenever where whereas wherever whether which while who whoever whom whose why will with within
without would yet you your yours yourself yourselves
"""
# What is left of a contraction once it is split at the apostrophe.
_CONTRACTIONS = "ain aren couldn didn doesn don hadn hasn haven isn ll re shouldn ve wasn weren wouldn"
# Frequent in reports whatever their subject.
_REPORTING = "say says said saying year years mr mrs ms get gets got getting go goes going went gone"
_SPEECH = "ah eh er erm gonna hmm huh mm oh ok okay uh um wanna yeah yep yes"

STOP_WORDS = word_set(f"{_FUNCTION_WORDS} {_CONTRACTIONS} {_REPORTING} {_SPEECH}")
# In capitals these are names, as in "WHO" or "vitamin D". S and T are more often what is left of a contraction.
NAMES = frozenset({"IT", "US", "WHO", *"BCDEFGHJKLMNOPQRUVWXYZ"})
