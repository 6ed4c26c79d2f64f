import random

import pytest

from topoi_pipeline.vocabularies import taggers, tagging

TEXTS = {
    "de": "Am 3. Mai reiste Otto von Bismarck (z. B. über Frankfurt a. M.) nach Paris, wo die Firma Siemens "
    "& Halske „das Deutsche Reich“ vertrat; Watt's Dampf-Maschine  stand in New-York. Er sah Berlin und den "
    "Rhein nicht.",
    "en": "Mr. Lincoln didn't go to New York on 4 July (the U.S. Senate sat), and John Smith's well-known  "
    "firm, General Motors Corp., has been slowly selling green apples :) to the French in Drury-lane. There "
    "is none.",
}


def windows(language):
    """Any three cuts of some words, so that a middle may begin and end within a token."""
    rng, words, found = random.Random(1), TEXTS[language].split(" "), []
    while len(found) < 400:
        text = " ".join(words[(first := rng.randrange(len(words))) : first + rng.randint(1, 7)]).strip()
        start = rng.randrange(len(text) or 1)
        middle = text[start : start + rng.randint(1, 14)]
        if middle and middle == middle.strip():
            found.append((text[:start], middle, text[start + len(middle) :]))
    return found


def by_spacy(nlp, names, before, middle, after):
    span = nlp(before + middle + after).char_span(len(before), len(before + middle), alignment_mode="expand")
    if not names:
        return tagging._PART.get(span[0].pos_, 0)
    return tagging._KIND.get(span[0].ent_type_, 0) * all(token.ent_iob_ == "I" for token in span[1:])


@pytest.mark.parametrize("names", [True, False])
@pytest.mark.parametrize("language", TEXTS)
def test_tags_are_those_of_spacys_own_pipeline(language, names):
    nlp, asked = taggers.load(language, names), windows(language)
    expected = [by_spacy(nlp, names, *window) for window in asked]
    assert len(set(expected)) >= 4
    assert tagging.tag(language, names, asked).tolist() == expected
