import pytest
from support.documents import write_pdf

from notebound.documents.readers import read_document


def show(text, size=10, rise=0):
    return b"/F1 %d Tf %d Ts <%s> Tj " % (size, rise, text.encode("cp1252").hex().encode())


def read_line(tmp_path, line, matrix=b"1 0 0 1", **font):
    path = write_pdf(tmp_path / "a.pdf", [b"BT %s 100 400 Tm %s ET" % (matrix, line)], **font)
    return read_document(path).text.strip()


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (show("It was $45") + show("3", 7, 4) + show(" Million."), "It was $45^3 Million."),
        (show("Add 10") + show("-3", 7, 4) + show(" g."), "Add 10^-3 g."),
        (show("Built in 2019.") + show("12", 7, 4), "Built in 2019.^12"),
        (show("1", 7, 4) + show("2020 was worse."), "1 2020 was worse."),
        (show("Write 101") + show("2", 7, -2), "Write 101_2"),
        (show("Pay 1") + show(",2") + show("00 now."), "Pay 1,200 now."),
    ],
)
def test_figures_off_the_line_stay_apart_from_a_number(tmp_path, line, text):
    assert read_line(tmp_path, line) == text


@pytest.mark.parametrize("matrix", [b"0 1 -1 0", b"0 -1 1 0", b".87 .5 -.5 .87"])
def test_a_turned_number_stays_whole(tmp_path, matrix):
    assert read_line(tmp_path, show("Pay 1") + show(",2") + show("00 now."), matrix) == "Pay 1,200 now."


def test_an_accent_drawn_over_a_letter_joins_it_and_one_beside_it_does_not(tmp_path):
    small = rb"/F1 10 Tf [(M) -110 (\250) 443 (uller, gar) -80 (\270) 413 (con, it\264s `a` )] TJ "
    capital = rb"2 Ts [-170 (\264) 503] TJ 0 Ts (Ecole normale) Tj"
    assert read_line(tmp_path, small + capital) == "Müller, garçon, it´s `a` École normale"


@pytest.mark.parametrize(("name", "text"), [(b"Symbol", "λ 5 μ"), (b"BAAAAA+OpenSymbol", "• 5 μ")])
def test_a_private_character_of_the_symbol_font_is_its_sign(tmp_path, name, text):
    encoding = b"<< /Differences [108 /uniF06C /uniF06D] >>"
    font = b"<< /Type /Font /Subtype /Type1 /BaseFont /%s /Encoding %s >>" % (name, encoding)
    assert read_line(tmp_path, show("l 5 m"), font=font) == text


def test_a_raised_letter_is_a_power_unless_it_ends_an_ordinal(tmp_path):
    line = (
        show("Take 2") + show("n", 7, 4) + show(" on the 3") + show("rd", 7, 4) + show(", at 5") + show("m.")
    )
    assert read_line(tmp_path, line) == "Take 2^n on the 3rd, at 5m."


@pytest.mark.parametrize("size", [7, 10])
def test_a_stacked_fraction_is_one_figure(tmp_path, size):
    placed = [
        ("Use 1", 10, 100, 400),
        ("3", size, 127, 404),
        ("4", size, 127, 401.5 - size),
        ("cups.", 10, 136, 400),
    ]
    words = b"".join(b"BT %f %f Td %s ET " % (x, y, show(text, points)) for text, points, x, y in placed)
    bar = b"127 402.4 %f 0.4 re f" % (0.56 * size)
    assert read_document(write_pdf(tmp_path / "a.pdf", [words + bar])).text == "Use 1 3/4 cups.\n"


def test_a_sign_that_may_be_from_either_of_two_fonts_is_doubtful(tmp_path):
    encoding = b"<< /Differences [108 /uniF0FE /uniF071] >>"
    font = b"<< /Type /Font /Subtype /Type1 /BaseFont /BAAAAA+OpenSymbol /Encoding %s >>" % encoding
    document = read_document(write_pdf(tmp_path / "a.pdf", [b"BT 9 400 Td %s ET" % show("Yes l No m")], font))
    assert (document.text, [start for start, _, _ in document.doubtful]) == ("Yes ☑ No \ufffd\n", [9])
