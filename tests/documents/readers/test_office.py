import datetime

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from support.documents import make_docx, make_pptx, make_zip

from notebound.documents.readers import read_document
from notebound.errors import Unreadable

W = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def place_of(document, words):
    return document.place(document.text.index(words))


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def read_word_xml(tmp_path, body, **parts):
    """For what python-docx cannot write."""

    def links(targets):
        items = (f'<Relationship Id="{k}" Type="x/{k}" Target="{target}"/>' for k, target in targets.items())
        return f"<Relationships>{''.join(items)}</Relationships>"

    members = {
        "_rels/.rels": links({"officeDocument": "/word/main.xml"}),
        "word/main.xml": f"<document {W}><body>{body}</body></document>",
        "word/_rels/main.xml.rels": links({kind: f"{kind}.xml" for kind in parts}),
        **{f"word/{kind}.xml": f"<{kind} {W}>{content}</{kind}>" for kind, content in parts.items()},
    }
    return read_document(make_zip(tmp_path / "a.docx", members))


def test_word_paragraphs_sit_under_their_headings(tmp_path):
    document = read_document(make_docx(tmp_path / "a.docx", ["# Terms", "One.", "", "# Fees", "Two."]))
    assert (document.text, document.title) == ("Terms\n\nOne.\n\nFees\n\nTwo.\n", "Terms")
    assert place_of(document, "Two").heading == "Fees"


def test_tracked_changes_are_read_as_accepted(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("The fee is ")._p
    paragraph.append(parse_xml(f"<del {W}><r><delText>100</delText></r></del>"))
    paragraph.append(parse_xml(f"<moveFrom {W}>{run('moved away')}</moveFrom>"))
    paragraph.append(parse_xml(f"<ins {W}>{run('250')}</ins>"))
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx").text == "The fee is 250\n"


def test_footnotes_and_comments_are_labelled_and_placed(tmp_path):
    document = read_word_xml(
        tmp_path,
        f'<p>{run("It costs 40")}<r><footnoteReference id="7"/><commentReference id="0"/></r></p>',
        footnotes=f'<footnote id="0"/><footnote id="7"><p>{run("Before tax.")}</p></footnote>',
        comments=f'<comment id="0"><p>{run("Too low?")}</p></comment>',
    )
    assert document.text == "It costs 40[1]\n\n[footnote 1] Before tax.\n\n[comment 1] Too low?\n"
    assert place_of(document, "Before").part == "footnote 1"


def test_clauses_carry_the_numbers_that_word_shows(tmp_path):
    levels = [("upperRoman", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    scheme = "".join(
        f'<lvl ilvl="{depth}"><start val="1"/><numFmt val="{style}"/><lvlText val="{text}"/></lvl>'
        for depth, (style, text) in enumerate(levels)
    )
    numbering = f"""<abstractNum abstractNumId="0">{scheme}</abstractNum>
        <num numId="1"><abstractNumId val="0"/></num>
        <num numId="2"><abstractNumId val="0"/>
        <lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num>"""
    body = "".join(
        f'<p><pPr><numPr><ilvl val="{depth}"/><numId val="{list_id}"/></numPr></pPr>{run("x")}</p>'
        for list_id, depth in [(1, 0), (1, 1), (1, 2), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0)]
    )
    numbers = read_word_xml(tmp_path, body, numbering=numbering).text.split()[::2]
    assert numbers == ["I.", "I.1", "(a)", "(b)", "II.", "II.1", "IX.", "X."]


def test_a_text_box_is_read_once_hidden_text_never_and_a_power_stays_apart(tmp_path):
    box = f"<txbxContent><p>{run('Boxed.')}</p></txbxContent>"
    power = run("10") + run("6", '<vertAlign val="superscript"/>')
    boxes = f"<r><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></r>"
    assert (
        read_word_xml(tmp_path, f"<p>{power}{run('unseen', '<vanish/>')}{boxes}</p>").text == "10^6\nBoxed.\n"
    )


def test_a_cell_merged_downwards_is_repeated_in_each_row(tmp_path):
    document = docx.Document(make_docx(tmp_path / "a.docx", [[["North", "Oslo"], ["", "Bergen"]]]))
    document.tables[0].cell(0, 0).merge(document.tables[0].cell(1, 0))
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx").text == "North | Oslo\nNorth | Bergen\n"


def test_slides_and_their_notes_are_placed_by_number(tmp_path):
    slides = [("Intro", "Welcome", ""), ("", "", ""), ("Costs", "Down by a third", "Mention the lease.")]
    document = read_document(make_pptx(tmp_path / "a.pptx", slides))
    place = place_of(document, "Down by")
    assert (str(place), place.page, place.heading) == ("slide 3", 3, "Costs")
    assert str(place_of(document, "Mention")) == "slide 3, notes"


def test_the_figures_of_a_chart_become_a_table(tmp_path):
    deck = pptx.Presentation()
    data = CategoryChartData()
    data.categories = ["North", "South"]
    data.add_series("Sales", [12, 30.5])
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 99, 99, data)
    deck.save(tmp_path / "a.pptx")
    assert place_of(read_document(tmp_path / "a.pptx"), "South | 30.5").headers == "| Sales"


def opendocument(tmp_path, body, manifest="<manifest/>", **members):
    content = f"<document-content><body>{body}</body></document-content>"
    return make_zip(
        tmp_path / "a.odt", {"META-INF/manifest.xml": manifest, "content.xml": content, **members}
    )


def test_opendocument_text_has_headings_tables_and_notes_but_no_deleted_words(tmp_path):
    body = """<text><tracked-changes><deletion><p>Struck out.</p></deletion></tracked-changes>
        <h outline-level="1">Fees</h>
        <list><list-item><p>Pay<s/><span>now</span>.<note><note-citation>1</note-citation>
        <note-body><p>By card.</p>
        </note-body></note></p></list-item></list>
        <table><table-row><table-cell><p>Item</p></table-cell><table-cell><p>Fee</p></table-cell></table-row>
        <table-row><table-cell><p>Late</p><p>return</p></table-cell><table-cell><p>5</p></table-cell></table-row>
        </table></text>"""
    document = read_document(opendocument(tmp_path, body))
    assert document.text == "Fees\n\nPay now.[1]\n\nItem | Fee\nLate return | 5\n\n[footnote 1] By card.\n"
    assert place_of(document, "Late").heading == "Fees"


def test_opendocument_slides_are_placed_by_number(tmp_path):
    body = "<presentation><page/><page><frame><text-box><p>Costs</p></text-box></frame></page></presentation>"
    assert str(place_of(read_document(opendocument(tmp_path, body)), "Costs")) == "slide 2"


def test_an_encrypted_opendocument_says_so(tmp_path):
    with pytest.raises(Unreadable, match="password-protected"):
        read_document(opendocument(tmp_path, "", "<manifest><encryption-data/></manifest>"))


def test_struck_out_words_do_not_pass_for_current(tmp_path):
    written = docx.Document()
    paragraph = written.add_paragraph()
    for words, struck in [("Rent is ", None), ("not ", True), ("yet", True), (" due.", False)]:
        paragraph.add_run(words).font.strike = struck
    written.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx").text == "Rent is [struck out: not yet] due.\n"


def test_raised_figures_in_word_stay_apart_however_they_are_raised(tmp_path):
    up, styled = '<vertAlign val="superscript"/>', '<rStyle val="Mark"/>'
    runs = [("1", up), ("2 to 10", ""), ("-", up), ("1", up), ("2", up), (" in 2019.", ""), ("3", styled)]
    body = f"<p>{''.join(run(*one) for one in runs)}</p>"
    document = read_word_xml(tmp_path, body, styles=f'<style styleId="Mark"><rPr>{up}</rPr></style>')
    assert document.text == "1 2 to 10^-12 in 2019.^3\n"


def test_symbols_and_check_boxes_in_word_read_as_they_are_shown(tmp_path):
    def box(state):
        return f"<r><fldChar><ffData><checkBox>{state}</checkBox></ffData></fldChar></r>"

    signs = '<r><sym font="Symbol" char="F02D"/><t>5 </t><sym font="Other" char="F041"/></r>'
    signs += run(" \uf0b3m", '<rFonts ascii="Symbol"/>') + run("g")
    boxes = box('<default val="1"/>') + box('<default val="1"/><checked val="0"/>') + box("<checked/>")
    assert read_word_xml(tmp_path, f"<p>{signs}</p><p>{boxes}</p>").text == "−5 \ufffd ≥μg\n\n☒☐☒\n"


HALF = f"<f><num>{run('1')}</num><den>{run('2')}</den></f>"


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (run("x=3") + HALF + run("y"), "x=3 1/2 y"),
        (f"<sSup><e>{run('10')}</e><sup>{run('n+1')}</sup></sSup>", "10^(n+1)"),
        (f"<rad><deg/><e>{run('2')}</e></rad><d><e>{run('1')}</e><e>{run('2')}</e></d>", "√2(1|2)"),
        (f'<nary><naryPr><chr val="∑"/></naryPr><sub>{run("i")}</sub><e>{run("x")}</e></nary>', "∑_i x"),
    ],
)
def test_an_equation_in_word_is_written_on_one_line(tmp_path, equation, text):
    assert read_word_xml(tmp_path, f"<p><oMath>{equation}</oMath></p>").text == text + "\n"


def test_a_slide_keeps_its_equations_powers_and_symbols(tmp_path):
    deck = pptx.Presentation(make_pptx(tmp_path / "a.pptx", [("Dose", "10", "")]))
    paragraph = deck.slides[0].placeholders[1].text_frame.paragraphs[0]._p
    for xml in (
        '<r><rPr baseline="30000"/><t>6</t></r>',
        '<r><rPr><sym typeface="Symbol"/></rPr><t> \uf06dg, </t></r>',
        f"<m><oMath>{HALF}</oMath></m>",
    ):
        paragraph.append(parse_xml(xml))
    deck.save(tmp_path / "a.pptx")
    assert read_document(tmp_path / "a.pptx").text == "Dose\n\n10^6 μg, 1/2\n"


def test_opendocument_shows_check_boxes_and_no_hidden_text(tmp_path):
    styles = '<s><styles><style name="Hid"><text-properties display="none"/></style></styles></s>'
    box = '<fieldmark type="x.FORMCHECKBOX"><param name="Checkbox_Checked" value="{}"/></fieldmark>'
    body = f'<text><p>1<span style-name="Hid">99</span>0 {box.format("true")}{box.format("false")}</p></text>'
    assert read_document(opendocument(tmp_path, body, **{"styles.xml": styles})).text == "10 ☒☐\n"


def test_opendocument_keeps_powers_symbols_equations_and_margins(tmp_path):
    styles = """<document-styles><styles>
        <style name="Up"><text-properties text-position="33% 58%"/></style>
        <style name="Greek"><text-properties font-family="Symbol"/></style></styles>
        <master-styles><master-page><header><p>Contract 7781</p></header><footer><p>1</p></footer>
        <footer-left display="false"><p>Unused</p></footer-left></master-page></master-styles>
        </document-styles>"""
    body = """<text><p>10<span style-name="Up">6</span> <span style-name="Greek">m</span>g,
        <frame><object href="./Object 1"/></frame></p></text>"""
    math = (
        "<math><semantics><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>over</annotation></semantics></math>"
    )
    path = opendocument(tmp_path, body, **{"styles.xml": styles, "Object 1/content.xml": math})
    assert read_document(path).text == "10^6 μg, 1/2\n\nContract 7781\n"


@pytest.mark.parametrize(("kind", "ending"), [("text", "odt"), ("spreadsheet", "ods")])
def test_opendocument_cells_read_as_they_are_shown(tmp_path, kind, ending):
    def cell(shown, value='office:value-type="string"'):
        return f"<table:table-cell {value}><text:p>{shown}</text:p></table:table-cell>"

    rows = [
        cell("North", 'office:value-type="string" table:number-rows-spanned="2"')
        + cell("TRUE", 'office:value-type="float" office:value="1" table:number-columns-repeated="2"'),
        "<table:covered-table-cell/>"
        + cell("30:00:00", 'office:value-type="time" office:time-value="PT30H00M00S"')
        + cell("15%", 'office:value-type="percentage" office:value="0.15"'),
    ]
    blank = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    table = blank + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    names = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    members = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"""<office:document-content {" ".join(names)}><office:body><office:{kind}>
            <table:table table:name="A">{table}</table:table>
            </office:{kind}></office:body></office:document-content>""",
    }
    document = read_document(make_zip(tmp_path / f"a.{ending}", members))
    assert document.text == "North | TRUE | TRUE\nNorth | 30:00:00 | 15%\n"


def numbered(*depths):
    return "".join(
        f'<p><pPr><numPr><ilvl val="{depth}"/><numId val="1"/></numPr></pPr>{run("x")}</p>'
        for depth in depths
    )


def test_numbers_follow_a_list_style_go_on_where_told_to_and_reach_into_text_boxes(tmp_path):
    numbering = """<abstractNum abstractNumId="0"><numStyleLink val="Pleading"/></abstractNum>
        <abstractNum abstractNumId="1"><styleLink val="Pleading"/>
        <lvl ilvl="0"><start val="1"/><numFmt val="upperLetter"/><lvlText val="%1."/></lvl>
        <lvl ilvl="1"><start val="1"/><lvlRestart val="0"/><lvlText val="%2."/></lvl></abstractNum>
        <num numId="1"><abstractNumId val="0"/></num>"""
    body = numbered(0, 1, 0, 1) + f"<p><r><txbxContent>{numbered(0)}</txbxContent></r></p>"
    assert read_word_xml(tmp_path, body, numbering=numbering).text.split()[::2] == [
        "A.",
        "1.",
        "B.",
        "2.",
        "A.",
    ]


def test_a_style_hides_or_strikes_text_unless_the_run_says_otherwise(tmp_path):
    styles = """<style styleId="Aside"><basedOn val="Hidden"/></style>
        <style styleId="Hidden"><rPr><vanish/></rPr></style>
        <style styleId="Old"><rPr><strike/></rPr></style>"""
    shown, old = '<vanish val="0"/>', '<rStyle val="Old"/>'
    body = f"""<p><pPr><pStyle val="Aside"/></pPr>{run("Offer more.")}{run("Seen.", shown)}</p>
        <p>{run("9 ", old)}{run("7")}</p>"""
    assert read_word_xml(tmp_path, body, styles=styles).text == "Seen.\n\n[struck out: 9] 7\n"


def test_a_drop_cap_joins_its_word_and_a_drop_down_shows_its_choice(tmp_path):
    menu = '<ddList><result val="1"/><listEntry val="yes"/><listEntry val="no"/></ddList>'
    body = f"""<p><pPr><framePr dropCap="drop"/></pPr>{run("P")}</p>
        <p>{run("assed: ")}<r><fldChar><ffData>{menu}</ffData></fldChar></r></p>"""
    assert read_word_xml(tmp_path, body).text == "Passed: no\n"


def test_words_imported_passages_and_charts_stand_in_their_place_and_other_objects_are_named(tmp_path):
    links = 'xmlns:r="x/relationships"'
    body = f"""<altChunk {links} r:id="aFChunk"/><p><r><chart {links} r:id="chart"/></r></p>
        <p>{run("End.")}<r><OLEObject ProgID="Equation.3"/></r></p>"""
    series = '<ser><cat><pt idx="0"><v>Oats</v></pt></cat><val><pt idx="0"><v>12</v></pt></val></ser>'
    document = read_word_xml(tmp_path, body, aFChunk="Imported.", chart=series)
    assert document.text.index("Imported.") < document.text.index("Oats | 12") < document.text.index("End.")
    assert document.warnings == ("an embedded object (Equation.3) is not read",)


def test_a_word_table_has_the_header_rows_that_it_marks_and_contents_are_furniture(tmp_path):
    def row(*cells, marks="<tblHeader/>"):
        written = (
            f'<tc><tcPr><gridSpan val="{span}"/></tcPr><p>{run(text)}</p></tc>' for text, span in cells
        )
        return f"<tr><trPr>{marks}</trPr>{''.join(written)}</tr>"

    rows = (
        row(("Port", 1), ("Ships", 2))
        + row(("", 1), ("In", 1), ("Out", 1))
        + row(("Oslo", 1), ("3", 1), marks="")
    )
    body = f'<p><pPr><pStyle val="T"/></pPr>{run("Ports 4")}</p><tbl>{rows}</tbl>'
    document = read_word_xml(tmp_path, body, styles='<style styleId="T"><name val="toc 1"/></style>')
    assert (document.tables[0].columns, document.tables[0].header_rows) == (
        ("Port", "Ships In", "Ships Out"),
        2,
    )
    assert [document.text[start:end] for start, end in document.furniture] == ["Ports 4"]


def read_slide(tmp_path, draw):
    deck = pptx.Presentation()
    draw(deck.slides.add_slide(deck.slide_layouts[6]))
    deck.save(tmp_path / "a.pptx")
    return read_document(tmp_path / "a.pptx")


@pytest.mark.parametrize(
    "boxes",
    [
        {"a": (0, 0, 9), "c": (0, 4, 9), "d": (0, 6, 9), "b": (0, 2, 9)},
        {"f": (0, 6, 9), "b": (0, 2, 4), "d": (5, 2, 4), "c": (0, 4, 4), "e": (5, 4, 4), "a": (0, 0, 9)},
        {"a": (0, 0, 4), "b": (5, 0, 4), "c": (0, 2, 4), "d": (5, 2, 4), "e": (0, 4, 4), "f": (5, 4, 4)},
    ],
    ids=["one column", "two headed columns", "labels and values"],
)
def test_a_slides_boxes_are_read_as_they_lie(tmp_path, boxes):
    def draw(slide):
        for text, (left, top, width) in boxes.items():
            slide.shapes.add_textbox(left * 1000, top * 1000, width * 1000, 2100).text = text

    assert read_slide(tmp_path, draw).text.split() == sorted(boxes)


def test_a_slides_numbered_and_struck_lines_and_its_comments_are_shown(tmp_path):
    def draw(slide):
        frame = slide.shapes.add_textbox(0, 0, 9, 9).text_frame._txBody
        for line in ("noStrike", "sngStrike"):
            number = '<pPr><buAutoNum type="alphaLcParenR" startAt="2"/></pPr>'
            frame.append(parse_xml(f'<p>{number}<r><rPr strike="{line}"/><t>Pay</t></r></p>'))
        thread = "<l><cm><replyLst><reply><txBody><p><r><t>May.</t></r></p></txBody></reply></replyLst>"
        data = f"{thread}<text>When?</text></cm></l>".encode()
        slide.part.relate_to(Part(PackURI("/ppt/c.xml"), "text/xml", slide.part.package, data), "x/comments")

    document = read_slide(tmp_path, draw)
    assert document.text == "b) Pay\n\nc) [struck out: Pay]\n\n[comment 1] When?\n\n[comment 2] May.\n"
    assert str(place_of(document, "When")) == "slide 1, comment 1"


def read_chart(tmp_path, kind, data):
    return read_slide(tmp_path, lambda slide: slide.shapes.add_chart(kind, 0, 0, 99, 99, data)).text


def test_each_series_of_a_scatter_chart_keeps_its_own_x(tmp_path):
    data = XyChartData()
    data.add_series("Wet").add_data_point(1, 10)
    data.add_series("Dry").add_data_point(5, 30)
    assert read_chart(tmp_path, XL_CHART_TYPE.XY_SCATTER, data) == "| Wet\n1 | 10\n\n| Dry\n5 | 30\n"


def test_a_charts_labels_have_their_levels_dates_and_formats(tmp_path):
    levels, dates = CategoryChartData(), CategoryChartData(number_format="0%")
    year = levels.add_category("2023")
    for half in ("H1", "H2"):
        year.add_sub_category(half)
    levels.add_series("Sales", [4, 5])
    assert read_chart(tmp_path, XL_CHART_TYPE.LINE, levels) == "| Sales\n2023 H1 | 4\n2023 H2 | 5\n"
    dates.categories = [datetime.date(2024, 5, 1)]
    dates.add_series("Share", [0.3])
    assert read_chart(tmp_path, XL_CHART_TYPE.LINE, dates) == "| Share\n2024-05-01 | 30%\n"


def test_opendocument_numbers_its_lists_and_headings_and_leaves_out_hidden_sections(tmp_path):
    styles = """<s><outline-style><l level="1" num-format="I" num-suffix="."/></outline-style>
        <list-style name="L"><l level="1" num-format="1" start-value="4"/>
        <l level="2" num-format="a" display-levels="2" num-suffix=")"/></list-style></s>"""
    item = "<list-item><p>x</p>{}</list-item>".format
    body = f"""<text><h>x</h><list style-name="L">{item(f"<list>{item('')}</list>")}</list>
        <section display="none"><h>Unused</h></section>
        <list style-name="L" continue-numbering="true">{item("")}</list><h>x</h></text>"""
    text = read_document(opendocument(tmp_path, body, **{"styles.xml": styles})).text
    assert text.split()[::2] == ["I.", "4", "4.a)", "5", "II."]


@pytest.mark.parametrize(
    ("stated", "taken"),
    [
        (("Fees", "Ann Lee"), ("Fees", ("Ann Lee",))),
        (("Old memo", "Windows User"), ("Draft", ())),
    ],
)
def test_a_files_properties_count_unless_they_are_left_from_another(tmp_path, stated, taken):
    written = docx.Document(make_docx(tmp_path / "a.docx", ["# Draft", "Fees", "None."]))
    written.core_properties.title, written.core_properties.author = stated
    written.save(tmp_path / "a.docx")
    document = read_document(tmp_path / "a.docx")
    assert (document.title, document.authors) == taken


@pytest.mark.parametrize(
    ("bullet", "font", "shown"), [("\uf0fe", "Wingdings", "☑ "), ("☐", "", "☐ "), ("\uf0b7", "Symbol", "")]
)
def test_a_bullet_is_read_only_if_it_says_yes_or_no(tmp_path, bullet, font, shown):
    level = f'<numFmt val="bullet"/><lvlText val="{bullet}"/><rPr><rFonts ascii="{font}"/></rPr>'
    lists = f'<abstractNum abstractNumId="0"><lvl>{level}</lvl></abstractNum>'
    lists += '<num numId="1"><abstractNumId val="0"/></num>'
    item = f'<p><pPr><numPr><numId val="1"/></numPr></pPr>{run("Lock up")}</p>'
    assert read_word_xml(tmp_path, item, numbering=lists).text == f"{shown}Lock up\n"
