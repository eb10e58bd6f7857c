import pytest
from support.documents import make_zip

from notebound.documents.readers import read_bytes, read_document
from notebound.errors import Unreadable

PAGE = """<!doctype html><html><head><meta charset="utf-8"><title>Dam report</title><style>p {}</style></head>
<body><header><a href="/">Home</a></header><nav>Menu</nav><div class="cookie-banner">We use cookies.</div>
<div class="with-sidebar"><h1>The dam</h1><script>track()</script>
<p>It holds 4 × 10<sup>6</sup> m<sup>3</sup>
   of <b>wa</b>ter&nbsp;near Zürich.</p><p hidden>Unseen.</p><p style="DISPLAY: none">Unseen.</p>
<aside>Built in 1931.</aside><ul class="sidebar"><li><a href="/x">Other dams</a></ul>
<pre>if full:
    spill()</pre></div><footer>All rights reserved.</footer></body></html>"""
TEXT = "The dam\n\nIt holds 4 × 10^6 m3 of water near Zürich.\n\nBuilt in 1931.\n\nif full:\n    spill()\n"


def text_of(html):
    return read_bytes(html.encode(), "a.html").text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_page_gives_its_content_alone_however_it_was_saved(encoding, line_end):
    document = read_bytes(PAGE.replace("\n", line_end).encode(encoding), "a.html")
    assert (document.text, document.title) == (TEXT, "Dam report")
    assert document.place(document.text.index("Built")).heading == "The dam"


def test_the_encoding_that_a_page_declares_is_used():
    assert read_bytes('<meta charset="koi8-r"><p>да'.encode("koi8-r"), "a.htm").text == "да\n"


def test_the_main_element_is_preferred_unless_most_of_the_page_lies_outside_it():
    assert text_of("<p>Advert</p><main>The whole long story.</main>") == "The whole long story.\n"
    assert "story" in text_of("<main>Teaser</main><p>The whole long story.</p>")


def test_a_page_that_is_all_navigation_is_kept():
    assert text_of("<nav><a href='a'>Chapter one</a></nav>") == "Chapter one\n"


def test_spanning_cells_keep_the_others_under_their_headers():
    html = """<table><caption>Ports</caption><tr><th>Area<th>Port<th>Quays
        <tr><td rowspan=2>North<td>Oslo<td>3<tr><td>Moss<td>1<tr><td colspan=2>All<td>4</table>"""
    assert text_of(html) == "Ports\n\nArea | Port | Quays\nNorth | Oslo | 3\nNorth | Moss | 1\nAll |  | 4\n"


def test_a_table_used_for_layout_is_read_as_prose():
    assert text_of("<table><tr><td>Left<td><h2>News</h2><p>One.</table>") == "Left\n\nNews\n\nOne.\n"


def test_thousands_of_unclosed_tags_are_no_obstacle():
    assert text_of("<span>a " * 3000).split() == ["a"] * 3000


def book(tmp_path, **more):
    package = """<package><metadata><title>Tides</title></metadata><manifest>
        <item id="a" href="a.xhtml"/><item id="b" href="text/b%20c.xhtml"/><item id="c" href="lost.xhtml"/>
        </manifest><spine><itemref idref="b"/><itemref idref="a"/><itemref idref="c"/></spine></package>"""
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="book/main.opf"/></container>',
        "book/main.opf": package,
        "book/a.xhtml": "<html><head><title/></head><body><h1>Ebb</h1></body></html>",
        "book/text/b c.xhtml": "<html><body><h1>Flood</h1></body></html>",
    }
    return make_zip(
        tmp_path / "a.epub", members | {f"META-INF/{name}.xml": xml for name, xml in more.items()}
    )


def test_a_book_is_read_in_its_reading_order_and_a_lost_chapter_is_reported(tmp_path):
    document = read_document(book(tmp_path))
    assert (document.text, document.title) == ("Flood\n\nEbb\n", "Tides")
    assert "lost.xhtml" in document.warnings[0]


def test_a_copy_protected_book_says_so(tmp_path):
    with pytest.raises(Unreadable, match="copy-protected"):
        read_document(book(tmp_path, encryption='<e><CipherReference URI="book/a.xhtml"/></e>'))


def test_struck_out_text_does_not_pass_for_current():
    document = read_bytes(b"<p>It costs <del>$<b>90</b></del> <ins>$60</ins>. <s>Cash only.</s>", "a.html")
    assert document.text == "It costs [struck out: $90] $60. [struck out: Cash only.]\n"


def test_a_manual_loses_its_pager_and_contents_and_a_boxed_note_heads_nothing():
    page = (
        '<div class="navheader">The second chapter, on pumps <a accesskey="n" href="3.html">Next</a></div>'
        '<h1>Pumps</h1><div class="toc"><a href="#seals">Seals</a></div>'
        '<div class="note"><h3>Note</h3><p>Wear gloves.</p></div><p>Oil them.</p>'
    )
    document = read_bytes(page.encode(), "a.html")
    assert document.text == "Pumps\n\nNote\n\nWear gloves.\n\nOil them.\n"
    assert document.place(document.text.index("Oil")).heading == "Pumps"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('12<a epub:type="noteref">1</a> and 12<sup><a role="doc-noteref">2</a></sup>', "12^1 and 12^2"),
        (
            "<sup>1</sup>2020: 101<sub>2</sub> H<sub>2</sub>O<pre>2<sup>8</sup></pre>",
            "1 2020: 101_2 H2O\n\n2^8",
        ),
        ('<style>.c1, p.c2 { vertical-align: super }</style>10<span class="c1">6</span>', "10^6"),
        (
            '1<span style="vertical-align:baseline">0</span><span style="vertical-align:super">6</span>',
            "10^6",
        ),
        ("<math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><mo>&lt;</mo><mi>b</mi></math>", "3 1/2<b"),
        (
            "<math><msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup><msqrt><mn>2</mn></msqrt></math>",
            "x_1^2√2",
        ),
    ],
)
def test_marks_powers_and_equations_do_not_become_other_numbers(html, text):
    assert text_of(html) == text + "\n"


def test_a_books_style_sheet_raises_its_powers(tmp_path):
    members = {
        "META-INF/container.xml": '<c><rootfile full-path="a.opf"/></c>',
        "a.opf": '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>',
        "a.css": ".span5 { position: relative; top: -0.33em } .span6 { margin-top: -0.5em }",
        "a.xhtml": '<p>1<span class="span6">0</span><span class="span5">6</span> litres</p>',
    }
    assert read_document(make_zip(tmp_path / "a.epub", members)).text == "10^6 litres\n"


def test_every_tab_is_read_though_only_one_is_shown():
    tabs = '<div role="tabpanel">Linux</div><div role="tabpanel" hidden>Windows<p hidden>Unseen</p></div>'
    assert (
        text_of(tabs + '<div role="tabpanel" style="display: none">Mac</div>') == "Linux\n\nWindows\n\nMac\n"
    )


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<ol start=14><li><p>a<li hidden>b<li>c<li value=20>d</ol>", "14. a 15. c 20. d"),
        ("<ol reversed><li>a<ol type=i><li>b</ol><li>c</ol>", "2. a i. b 1. c"),
        ("<ol style='list-style: none'><li>a</ol>", "a"),
        (
            "<style>.c1{text-decoration:line-through}</style><span class=c1>9<b>0</b> </span>70",
            "[struck out: 90] 70",
        ),
        ("<form>Paid: <select><option>yes<option selected>no</select><input value=4></form>", "Paid: no 4"),
        ("We lost <span role=doc-pagebreak>24</span>3 boats.", "We lost 3 boats."),
        ("<?xml version='1.0'?><p>One.<span hidden='hidden'/><br/>Two.</p>", "One. Two."),
    ],
)
def test_what_a_browser_draws_is_read_and_what_it_hides_is_not(markup, text):
    assert " ".join(read_bytes(markup.encode(), "a.html").text.split()) == text


def test_a_page_is_dated_and_signed_by_its_meta_tags():
    head = '<meta name="citation_author" content="Lee"><meta name="DC.Date" content="2021/04/09">'
    document = read_bytes(f"{head}<p>Words.".encode(), "a.html")
    assert (document.date, document.authors) == ("2021-04-09", ("Lee",))


def test_a_link_in_a_heading_or_a_sentence_stays_whatever_its_class():
    page = """<a class="skip-link" href="#a">Skip</a><h2><a class="toc-backref" href="#b">Is it safe?</a></h2>
    <p>Ask the <a class="stockist" href="/c">nearest dealer</a> first.</p>"""
    assert text_of(page) == "Is it safe?\n\nAsk the nearest dealer first.\n"


def test_a_raised_letter_is_a_power_and_digits_that_an_absent_style_sheet_may_raise_are_doubtful():
    typed = "<link rel=stylesheet href=a.css>2<sup>n</sup> on the 3<sup>rd</sup>: 10<span class=c4>6</span>"
    document = read_bytes(typed.encode(), "a.html")
    assert document.text == "2^n on the 3rd: 106\n"
    assert [document.text[start:end] for start, end, _ in document.doubtful] == ["106"]
