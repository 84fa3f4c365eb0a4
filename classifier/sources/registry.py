"""The candidate sources in use. After any change to this list, stored models are refused on load and retrained.

The votes, the SVMs and the literal matches must stay: `candidates.RULE_OF_THUMB` and the evidence read them.
"""

from classifier.sources.interface import Source
from classifier.sources.literal import LiteralMatches
from classifier.sources.period import Periods
from classifier.sources.profiles import Profiles
from classifier.sources.svms import Svms
from classifier.sources.votes import NeighbourVotes

SOURCES: tuple[type[Source], ...] = (NeighbourVotes, Svms, Profiles, LiteralMatches, Periods)
