"""Offline, in one direction: read > annotate > count > train > index > publish."""

from topoi.compiled import place_cache

# Before any module loads Numba, which reads the place once.
place_cache()
