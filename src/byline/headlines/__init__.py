"""Headlines in an author's style and with current trends: the MEBART paper."""
