import io
import zipfile


def pdf(*pages):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        drawing = "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


def test_pdf_pages(shelf):
    document = pdf(["Die Kolo-", "nien, Ein-", "und Ausfuhr"], [], ["Ende"])
    assert shelf.texts({"a.pdf": document}) == ["Die Kolonien, Ein- und Ausfuhr", "", "Ende"]


def test_a_pdf_without_text_and_a_broken_one(shelf):
    assert "a.pdf: The PDF has no text layer" in shelf.error({"a.pdf": pdf([])})
    assert "a.pdf: The PDF cannot be opened" in shelf.error({"a.pdf": "no PDF"})


def test_docx(shelf):
    body = (
        '<p><pPr><pStyle w:val="TOC1"/></pPr><r><t>Afrika 3</t></r></p>'
        '<p><pPr><pStyle w:val="Heading1"/></pPr><r><t>Afrika</t></r></p>'
        "<p><r><t>Kolo</t></r><del><r><t>x</t></r></del>"
        '<r><t>nien</t><tab/><t>dort</t><footnoteReference w:id="2"/></r></p>'
    )
    file, names = io.BytesIO(), 'xmlns="urn:w" xmlns:w="urn:w"'
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", f"<document {names}><body>{body}</body></document>")
        note = '<footnote w:id="2"><p><r><t>Note</t></r></p></footnote>'
        archive.writestr("word/footnotes.xml", f"<footnotes {names}>{note}</footnotes>")
    (page,) = shelf.pages({"a.docx": file.getvalue()})
    assert (page["chapter"], page["text"]) == ("Afrika", "Afrika\n\nKolonien dort\n\nNote")


def test_html(shelf):
    (page,) = shelf.pages({"a.html": "<html><title>T</title><script>x</script><p>Gr&ouml;<i>ße</i><p>zwei"})
    assert (page["title"], page["text"]) == ("T", "Größe\n\nzwei")


def test_a_control_character_in_html_is_a_space(shelf):
    assert shelf.texts({"a.html": "<html><body><p>Ein\x1aSatz.</p><p>zwei</p>"}) == ["Ein Satz.\n\nzwei"]


def test_html_that_declares_latin_1_has_the_quotes_of_windows(shelf):
    page = '<html><meta charset="iso-8859-1"><p>The King’s “wish” – café'
    assert shelf.texts({"a.html": page.encode("cp1252")}) == ["The King’s “wish” – café"]


def test_a_footnote_s_number_does_not_cling_to_its_word(shelf):
    page = """<html><p>Wool<a href="#a" class="footnote-ref">1</a> rose<a href="#b"><sup>2</sup></a> in
    <a href="#c">1871</a>.<p>Of sheep.<a href="#d" class="footnote-back">↩︎</a>"""
    assert shelf.texts({"a.html": page}) == ["Wool rose in 1871.\n\nOf sheep."]
