"""Subtitles, bibliographies, feeds and journal articles."""

import pytest

from notebound.documents.readers import read_bytes

SRT = """1
00:00:01,000 --> 00:00:03,000
{\\an8}<i>The ferry</i> takes

2
00:00:03,000 --> 00:00:05,500
40

3
00:00:05,500 --> 00:00:07,000
cars if
wind < 6 & waves > 1.

4
01:02:03,000 --> 01:02:05,000
Good night.
"""
VTT = """WEBVTT - Ferry

NOTE Not spoken

a1/2-0
00:01.000 --> 00:03.000 align:start
<c.red>The ferry</c> <00:02.000>takes

a1/2-1
0:0:3.0 --> 0:0:5.5
40

NOTE Nor this

00:05.500 --> 00:07.000
cars if wind &lt; 6 &amp; waves &gt; 1.

01:02:03.000 --> 01:02:05.000
Good night."""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n"])
@pytest.mark.parametrize(
    ("name", "text"), [("a.srt", SRT), ("a.srt", SRT.replace("\n\n", "\n")), ("a.vtt", VTT)]
)
def test_subtitles_read_as_sentences_that_are_cited_by_time(name, text, line_end, encoding):
    document = read_bytes(text.replace("\n", line_end).encode(encoding), name)
    assert document.text == "The ferry takes 40 cars if wind < 6 & waves > 1.\n\nGood night.\n"
    assert [part.label for part in document.parts] == ["00:00:01 to 00:00:07", "01:02:03 to 01:02:05"]


@pytest.mark.parametrize("form", ["<v {}>{}</v>", "{}: {}"])
def test_each_speakers_turn_is_a_paragraph(form):
    turns = [("Chair", "Shall we"), ("Chair", "vote?"), ("Ann Lee", "Yes.")]
    cues = (f"00:0{n}.000 --> 00:0{n + 1}.000\n{form.format(*turn)}" for n, turn in enumerate(turns))
    assert (
        read_bytes("\n\n".join(["WEBVTT", *cues]).encode(), "a.vtt").text
        == "Chair: Shall we vote?\n\nAnn Lee: Yes.\n"
    )


def test_live_captions_give_each_line_once():
    cues = [" \nwe<00:00.500><c> sail</c>", "we sail\n ", "we sail\nat<00:02.500><c> noon</c>"]
    text = "WEBVTT\n\n" + "\n\n".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues))
    assert read_bytes(text.encode(), "a.vtt").text == "we sail at noon\n"


@pytest.mark.parametrize("author", [r"{M{\"u}ller}", r'"M{\"{u}}ller"', "{Müller}"])
def test_a_bibliography_reads_as_it_prints(author):
    text = rf"""@string{{j = "Tides"}} % A remark
        @Article{{m1, AUTHOR = {author}, journal = j,
        title = {{{{DNA}} in 5% of $\alpha$ cells
                  & $20 kits}}, url = {{http://example.org/~a_b}}}}"""
    document = read_bytes(text.encode(), "a.bib")
    assert document.text == (
        "@article m1\nauthor: Müller\njournal: Tides\ntitle: DNA in 5% of α cells & $20 kits\n"
        "url: http://example.org/~a_b\n"
    )
    assert document.parts[0].label == "entry m1"


def test_a_repeated_or_broken_entry_is_not_lost():
    document = read_bytes(
        b"@a{k, title={One}}\n@a{k, title={Two}}\n@a{j, title={Three\n@a{i, title={Four}}", "a.bib"
    )
    assert all(word in document.text for word in ("One", "Two", "Three", "Four"))
    assert "line 3" in document.warnings[0]


RSS = """<?xml version="1.0"?><!-- made today -->
    <rss><channel><title>Port</title><item><title>Dredging</title>
    <pubDate>Mon, 04 Mar 2024 10:00:00 GMT</pubDate>
    <description>&lt;p&gt;It costs &lt;b&gt;£4m&lt;/b&gt;.&lt;/p&gt;</description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Port</title><entry><title>Dredging</title>
    <updated>2024-03-04T10:00:00Z</updated><summary>It costs…</summary>
    <content type="html"><![CDATA[<p>It costs <b>&pound;4m</b>.</p>]]></content></entry></feed>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("name", "text"), [("a.xml", RSS), ("a.rss", RSS), ("feed", ATOM)])
def test_a_feed_gives_its_items_without_markup(name, text, encoding):
    document = read_bytes(text.encode(encoding), name)
    assert document.text == "Port\n\nDredging\n\nDate: 2024-03-04\n\nIt costs £4m.\n"
    assert document.parts[-1].label == "item 1"


ARTICLE = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd"><article><front><article-meta>
    <title-group><article-title>Eels in <italic>weirs</italic></article-title></title-group><contrib-group>
    <contrib contrib-type="author"><name><surname>Lee</surname><given-names>Ann</given-names></name></contrib>
    <contrib contrib-type="editor"><name><surname>Roe</surname></name></contrib></contrib-group>
    <pub-date><year>2020</year></pub-date><pub-date><day>3</day><month>6</month><year>2020</year></pub-date>
    <abstract><p>We saw 10<sup>3</sup> eels&mdash;all young.</p></abstract></article-meta></front>
    <body><sec><label>2</label><title>Results</title><table-wrap><label>Table 1</label><caption><p>Counts</p>
    </caption><table><thead><tr><td rowspan="2">Site</td><td colspan="2">Eels</td></tr>
    <tr><td>Up</td><td>Down</td></tr></thead><tr><td>Mill</td><td/><td>7</td></tr></table></table-wrap></sec>
    </body><back><ref-list><ref><element-citation><name><surname>Poe</surname><given-names>B</given-names>
    </name><source>Fish</source><year>1999</year></element-citation></ref></ref-list></back></article>"""


@pytest.mark.parametrize("name", ["a.nxml", "a.xml"])
def test_a_journal_article_has_its_sections_tables_date_and_authors(name):
    document = read_bytes(ARTICLE.encode(), name)
    assert (document.title, document.date, document.authors) == ("Eels in weirs", "2020-06-03", ("Ann Lee",))
    assert [heading.text for heading in document.headings[1:]] == ["Abstract", "2 Results", "References"]
    assert all(
        line in document.text for line in ("We saw 10^3 eels—all young.", "Mill |  | 7", "Poe B Fish 1999")
    )
    (table,) = document.tables
    assert (table.caption, table.columns, table.header_rows) == (
        "Table 1 Counts",
        ("Site", "Eels Up", "Eels Down"),
        2,
    )
