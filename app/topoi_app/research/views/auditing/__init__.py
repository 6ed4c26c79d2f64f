"""Audits: verdicts on pages drawn at random, which measure the error of a question and correct its counts."""
