import pytest

from notebound.documents.readers import read_bytes

FONTS = (
    r"{\fonttbl{\f0\fcharset0 Times;}{\f1\froman\fcharset2{\*\panose 0505}Symbol;}"
    r"{\f2\fcharset128 Mincho;}{\f3\fcharset204 Arial;}}"
)


def read_rtf(body, name="a.rtf"):
    return read_bytes(rf"{{\rtf1\ansi\deff0{FONTS}{body}}}".encode("latin-1"), name)


@pytest.mark.parametrize("name", ["a.rtf", "a.doc"])
def test_rtf_is_read_with_its_accents_and_tables(name):
    body = r"Caf\'e9 \u-10179?\u-8638?\par Item\cell Fee\cell\row Late\cell 5\cell\row"
    assert read_rtf(body, name).text == "Café 🙂\n\nItem | Fee\nLate | 5\n"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"Notice is {\deleted\revauthdel1 90}{\revised 30} days", "Notice is 30 days"),
        (r"\deleted 9\'30\u48?\deleted0 3\v 99\plain 0", "30"),
        (r"10{\super 6} l, 10\up6 -3\up0  g, H{\sub 2}O, 21{\super st}", "10^6 l, 10^-3 g, H2O, 21st"),
        (r"5 {\f1 m}g, {\f1\'b3}7, {\f1\u-4051\'2d}5", "5 μg, ≥7, −5"),
        (r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f1}}g', "5 μg"),
        (r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres1}}}} Yes", "☒ Yes"),
        (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt the site}}', "the site"),
        (r"{\f2\'83e\'83X\'83g} {\f3\'e4\'e0} {\uc2\u26085\'93\'fa} \'80", "テスト да 日 €"),
        (r"a{\pict\bin3 }{\}b \{c\}", "ab {c}"),
        (r"so {\mmath{\*\moMath{\mf{\mnum 1}{\mden 2}}}}", "so [equation]"),
    ],
)
def test_text_reads_as_it_is_shown(body, text):
    assert read_rtf(body).text == text + "\n"


def test_text_boxes_notes_and_margins_are_read_once_and_placed():
    document = read_rtf(
        r"{\header Contract 7781\par}{\headerf Contract 7781\par}{\footer 1\par}"
        r"Fee 12{\super\chftn{\*\footnote\chftn Before tax.}}"
        r"{\shp{\*\shpinst{\sp{\sn shapeType}{\sv 202}}{\shptxt 500 down\par}}{\shprslt 500 down}}"
    )
    assert document.text == "Fee 12[1]\n\n500 down\n\n[footnote 1] Before tax.\n\nContract 7781\n"
    assert document.place(document.text.index("7781")).part == "header or footer"


def test_a_row_is_one_line_whatever_its_cells_hold():
    def row(shape, *cells):
        return (
            rf"\trowd{shape}\cellx1\cellx2"
            + "".join(rf"{{\pard\intbl {c}\par}}\cell" for c in cells)
            + r"\row"
        )

    document = read_rtf(row("", "Site", "Cost") + row("", r"North\par Quay", "5") + row(r"\clvmrg", "", "7"))
    assert document.text == "Site | Cost\nNorth Quay | 5\nNorth Quay | 7\n"
    assert document.place(document.text.index("7")).headers == "Site | Cost"


def test_a_table_inside_a_table_keeps_its_rows():
    end = r"\nestcell{\*\nesttableprops\trowd\cellx1\cellx2\nestrow}{\nonesttables\par}"
    body = rf"\trowd\intbl Crate\cell Holds:\par Part\nestcell Count{end}Pin\nestcell 4{end}\cell\row"
    assert read_rtf(body).text == "Crate | Holds:\n\nPart | Count\nPin | 4\n"


def test_the_words_of_a_drawn_shape_and_of_word_art_are_read():
    drawn = r"{\*\do\dobxpage\dptxbx{\dptxbxtext Keep dry.\par}\dpx1}"
    art = r"{\shp{\*\shpinst{\sp{\sn shapeType}{\sv 136}}{\sp{\sn gtextUNICODE}{\sv Caf\'e9}}}}"
    assert read_rtf(f"Top{drawn}{art}").text.split() == ["Top", "Keep", "dry.", "Café"]
