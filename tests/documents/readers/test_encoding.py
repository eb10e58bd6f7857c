import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notebound.documents.readers import read_bytes

GERMAN = "Die Brücke über den Fluss kostete 4,5 Mio. €.\nSie ist „größer“ als geplant.\n"
CHINESE = "第三季度的收入增长了百分之十二。\n公司计划明年在上海开设新的工厂。\n"
JAPANESE = "第三四半期の売上高は前年より増加しました。\n来年は大阪に新しい工場を建てます。\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CHINESE, "gbk"),
        (JAPANESE, "shift_jis"),
        (JAPANESE, "euc_jp"),
        (JAPANESE, "iso2022_jp"),
        ("第三季度的收入增長了百分之十二。公司計劃明年在台北開設新的工廠。\n", "big5"),
        ("3분기 매출은 지난해보다 크게 늘었습니다. 회사는 부산에 새 공장을 짓습니다.\n", "euc_kr"),
        ("Выручка за третий квартал выросла на двенадцать процентов.\n", "cp1251"),
        ("Przychody spółki wzrosły, a zarząd ogłosił budowę nowej fabryki w Łodzi.\n", "cp1250"),
        ("Příjmy společnosti vzrostly a vedení oznámilo stavbu nové továrny v Plzni.\n", "cp1250"),
        ("北京是中华人民共和国的首都，也是全国的政治和文化中心。\n" * 40, "gbk"),
        (GERMAN, "cp1252"),
        ("café", "cp1252"),
        ("It’s £5 at 25 °C ± 3 µm", "cp1252"),
        ("name,city\nJosé,São Paulo\nMüller,Zürich\n", "cp1252"),
        *[
            (text, encoding)
            for text in (GERMAN, CHINESE, "Plain words.")
            for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ],
    ],
)
def test_text_is_read_in_the_encoding_it_was_saved_in(text, encoding):
    assert read_bytes(text.encode(encoding), "a.txt").text == text


def test_decomposed_accents_stay_as_the_file_has_them():
    text = unicodedata.normalize("NFD", GERMAN)
    assert read_bytes(text.encode(), "a.txt").text == text


def test_the_encoding_is_found_when_the_telling_bytes_come_late():
    text = "nothing but ASCII\n" * 30_000 + JAPANESE
    assert read_bytes(text.encode("shift_jis"), "a.txt").text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_text_may_begin_like_a_binary_format(encoding):
    assert read_bytes(f"BMW, {GERMAN}".encode(encoding), "a.txt").text == f"BMW, {GERMAN}"


@pytest.mark.parametrize("count", [1, 30])
def test_a_stray_zero_does_not_make_a_log_binary(count):
    lines = "the pump started\n" * count
    assert read_bytes(f"{lines}\0{lines}".encode(), "a.log").text == lines * 2


def test_a_declared_charset_settles_what_is_too_short_to_guess():
    assert read_bytes("да".encode("koi8-r"), "a.txt", charset="KOI8-R").text == "да"


@pytest.mark.parametrize("saved_as", ["utf-8", "cp1252"])
@pytest.mark.parametrize("charset", ["iso-8859-1", "utf-8", "utf-16", "nonsense", "unicode_escape", "zlib"])
def test_a_wrong_declaration_does_no_harm(saved_as, charset):
    assert read_bytes(GERMAN.encode(saved_as), "a.txt", charset=charset).text == GERMAN


@given(
    st.lists(st.text(st.characters(categories=["L", "N", "P", "Zs"])), max_size=5),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["a.txt", "a.md", "a.py"]),
)
def test_a_text_file_keeps_its_own_lines(lines, line_end, encoding, name):
    lines = ["first", *lines]
    assert read_bytes(line_end.join(lines).encode(encoding), name).text == "\n".join(lines)
