"""Writing for every account or post of a corpus, in one process or on a Ray cluster."""
