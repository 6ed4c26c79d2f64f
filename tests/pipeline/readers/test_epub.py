import io
import zipfile

import pytest


def epub(*bodies, about="", nav=None, ncx=None, more=None):
    names = [f"Text/part {number}.xhtml" for number in range(len(bodies))]
    items = [f'<item id="p{n}" href="{name.replace(" ", "%20")}"/>' for n, name in enumerate(names)]
    files = {
        f"OPS/{name}": f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{body}</body></html>'
        for name, body in zip(names, bodies, strict=True)
    }
    if nav:
        items.append('<item id="nav" href="nav.xhtml" properties="nav"/>')
        files["OPS/nav.xhtml"] = f"<html><body>{nav}</body></html>"
    if ncx:
        items.append('<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>')
        files["OPS/toc.ncx"] = f"<ncx>{ncx}</ncx>"
    spine = "".join(f'<itemref idref="{name}"/>' for name in ["nav", *(f"p{n}" for n in range(len(names)))])
    files["OPS/book.opf"] = (
        f"<package><metadata>{about}</metadata><manifest>{''.join(items[::-1])}</manifest>"
        f"<spine>{spine}</spine></package>"
    )
    files["META-INF/container.xml"] = (
        '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>'
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in (files | (more or {})).items():
            archive.writestr(name, content)
    return {"a.epub": packed.getvalue()}


def test_chapters_follow_the_navigation_document(shelf):
    nav = (
        '<nav epub:type="toc"><ol><li><a href="Text/part%200.xhtml">North</a><ol>'
        '<li><a href="Text/part%201.xhtml#ice">Ice</a></li></ol></li></ol></nav>'
    )
    book = epub(
        '<p>We left<a epub:type="noteref">1</a>.</p>',
        '<p>Fog<sup><a href="#n">2</a></sup>.</p><h2 id="ice">Ice</h2>',
        nav=nav,
    )
    assert [(page["chapter"], page["text"], page["chunk"]) for page in shelf.pages(book)] == [
        ("North", "We left.\n\nFog.", True),
        ("North / Ice", "Ice", True),
    ]


def test_the_print_s_pages(shelf):
    book = epub(
        '<p>Title</p><p><span epub:type="pagebreak" title="iv"/>We left the har'
        '<span role="doc-pagebreak">[Pg 5]</span>bour at dawn.</p>'
    )
    assert [(page["page"], page["chunk"], page["text"]) for page in shelf.pages(book)] == [
        ("1", True, "Title"),
        ("iv", False, "We left the harbour"),
        ("5", False, "at dawn."),
    ]


def test_pages_and_chapters_of_epub_2(shelf):
    def point(tag, label, anchor):
        link = f'<content src="Text/part%200.xhtml#{anchor}"/>'
        return f"<{tag}><navLabel><text>{label}</text></navLabel>{link}</{tag}>"

    ncx = point("navPoint", "Ice", "c") + point("pageTarget", 7, "a") + point("pageTarget", 8, "b")
    book = epub('<p><a id="a"/>Fog <a id="b"/>came.</p><h1 id="c">Ice</h1>', ncx=ncx)
    assert [(page["page"], page["chapter"], page["text"]) for page in shelf.pages(book)] == [
        ("7", None, "Fog"),
        ("8", "Ice", "came.\n\nIce"),
    ]


@pytest.mark.parametrize(
    ("about", "date"),
    [
        ("<date>1791</date>", "1791"),
        ("<date>1791-01-01T00:00:00+00:00</date>", "1791"),
        ('<date event="publication">1995-10-01</date>', None),
        ('<date>2014</date><date event="original-publication">1897</date>', "1897"),
        ("<date>0101-01-01T00:00:00+00:00</date>", None),
    ],
)
def test_the_date_is_not_the_e_book_s(shelf, about, date):
    assert shelf.pages(epub("Fog", about=about))[0]["date"] == date


def test_a_translator_is_no_author_and_a_licence_no_text(shelf):
    about = '<creator>Renner</creator><creator id="t">Quill</creator>'
    about += '<meta refines="#t" property="role">trl</meta>'
    (page,) = shelf.pages(epub('<div class="pg-boilerplate"><p>Free of charge</p></div>Fog', about=about))
    assert (page["text"], page["left_out"]) == ("Fog", {"boilerplate": 3})
    assert page["metadata"] == {"author": ["Renner"], "translator": ["Quill"]}


def test_a_locked_or_cut_book_is_refused(shelf):
    lock = '<encryption><Data><CipherReference URI="OPS/Text/part%200.xhtml"/></Data></encryption>'
    assert "DRM" in shelf.error(epub("Fog", more={"META-INF/encryption.xml": lock}))
    assert "only a part" in shelf.error({"a.epub": epub("Fog")["a.epub"][:-40]})


def test_no_dtd_is_loaded(shelf, tmp_path):
    (dtd := tmp_path / "ncx.dtd").write_text('<!ENTITY name "Ice">')
    assert shelf.texts(
        epub("Fog", ncx=" ", more={"OPS/toc.ncx": '<!DOCTYPE ncx SYSTEM "gone.dtd"><ncx/>'})
    ) == ["Fog"]
    ncx = f'<!DOCTYPE ncx SYSTEM "{dtd}"><ncx>&name;</ncx>'
    assert "'name' not defined" in shelf.error(epub("Fog", ncx=" ", more={"OPS/toc.ncx": ncx}))
