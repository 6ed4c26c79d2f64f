"""Solr: running it, talking to it, and the names of its fields."""
