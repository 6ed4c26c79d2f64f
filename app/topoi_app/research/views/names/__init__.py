"""Persons, places and organisations: those of some pages, and one of them."""
