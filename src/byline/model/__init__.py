"""What both jobs share: the backbone, the beam search, topic guidance and model folders."""
