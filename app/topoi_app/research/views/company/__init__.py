"""The company of a word: its neighbours, its phrases, and their tone."""
