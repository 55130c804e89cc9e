"""From a search's hypotheses to suggestions: checks and ranking."""
