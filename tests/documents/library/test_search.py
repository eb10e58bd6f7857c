import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.documents import make_pdf
from support.folders import write_files

from notebound.documents.library import Clause, Library, analyse, detect_language
from notebound.documents.text.words import split_words
from notebound.evidence.quotes import locate

# Each text, and words of it in another form.
LANGUAGES = {
    "english": ("The engineers were inspecting the bridges in the valley.", "inspected bridge"),
    "german": ("Die Häuser der Stadt wurden mit den Steinen gebaut.", "haus stein"),
    "french": ("Les chevaux sont dans la prairie avec leurs poulains.", "cheval"),
    "spanish": ("Los niños cantaban las canciones en el parque por la tarde.", "cantar"),
    "portuguese": ("Os pescadores não voltaram ao porto com as redes.", "voltar"),
    "italian": ("Gli studenti della scuola non hanno finito il compito.", "finire"),
    "dutch": ("De fietsen van het dorp staan niet bij een molen.", "fiets"),
    "swedish": ("Flickorna och pojkarna är inte på skolan för att läsa.", "flicka"),
    "finnish": ("Kirjastossa on kirjoja, mutta ne ovat vanhoja ja kuluneita.", "kirjasto"),
    "turkish": ("Bu kitaplar ve defterler okul için çok gerekli.", "KİTAP"),
    "russian": ("Красивые мосты были построены над рекой.", "красивый река"),
    "greek": ("Οι άνθρωποι περπατούν στους δρόμους.", "ΔΡΟΜΟΣ"),
    "arabic": ("ذَهَبَ المعلمون إلى المدرسة في الصباح.", "معلم"),
    "chinese": ("长江是中国最长的河流，全长约六千三百公里。", "哪条河流最长"),
    "japanese": ("東京タワーは昭和三十三年に完成しました。", "ﾀﾜｰ"),
    "korean": ("서울은 대한민국의 수도입니다.", "수도"),
    "thai": ("กรุงเทพมหานครเป็นเมืองหลวงของประเทศไทย", "เมืองหลวง"),
}


def sources(passages):
    return [passage.source for passage in passages]


def test_each_document_of_a_mixed_folder_is_found_by_other_forms_of_its_words(tmp_path):
    library = Library(write_files(tmp_path, {f"{name}.txt": text for name, (text, _) in LANGUAGES.items()}))
    for language, (_, query) in LANGUAGES.items():
        assert [(hit.source, hit.language) for hit in library.search(query, 1)] == [
            (f"{language}.txt", language)
        ]


@pytest.mark.parametrize(
    "text",
    [
        "Mart van Duren (born 1964) is a striker.",
        "Juan de la Cruz was born in the town of Fontiveros.",
        "1 | 2",
    ],
)
def test_foreign_names_and_bare_numbers_leave_a_text_english(text):
    assert detect_language(text) == "english"


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Crème BRÛLÉE", "creme brulee"),
        (unicodedata.normalize("NFD", "Ångström Việt"), "ångström viet"),
        ("Straße Łódź İzmir", "STRASSE lodz izmir"),
        ("ﬁnal ＡＢＣ１２３ ٤٢", "final abc123 42"),
        ("co\u00adoperate—now", "cooperate now"),
        ("max_retry_count", "max retry count"),
        ("\x1b[1;31mfailed\x1b[0m", "failed"),
        ("ёлка", "елка"),
    ],
)
def test_case_accents_and_unicode_forms_are_folded(written, typed):
    assert analyse(written, "english") == analyse(typed, "english")


def test_marks_that_make_another_word_are_kept():
    assert len({tuple(split_words(word)) for word in ("か", "が", "कल", "काल", "мои", "мой")}) == 6


@given(st.text(), st.sampled_from(sorted(LANGUAGES)))
def test_every_word_gives_one_term_in_every_language(text, language):
    assert len(analyse(text, language)) == len(split_words(text))


@pytest.mark.parametrize(
    ("encoding", "text", "query"),
    [
        ("gbk", "长江是中国最长的河流，全长约六千三百公里，流经十一个省份，最后注入东海。", "河流"),
        ("shift_jis", "東京タワーは昭和三十三年に完成しました。高さは三百三十三メートルです。", "高さ"),
        ("cp1252", "Le café de la gare a fermé à Noël, après une année très difficile.", "noel"),
        ("utf-16", "The naïve estimate was wrong.", "naive"),
        ("utf-16-le", "The naïve estimate was wrong.", "estimate"),
        ("utf-8", unicodedata.normalize("NFD", "Her résumé was short."), "résumé"),
    ],
)
def test_text_in_any_encoding_is_found_by_an_ordinary_query(tmp_path, encoding, text, query):
    library = Library(write_files(tmp_path, {"a.txt": text.encode(encoding), "b.txt": "Something else."}))
    assert [passage.text for passage in library.search(query)] == [text]


def test_one_fact_on_page_37_is_found_and_placed_there(tmp_path):
    pages = ["Routine maintenance went on as usual."] * 50
    pages[36] = "The culvert collapsed in March."
    make_pdf(tmp_path / "log.pdf", pages)
    library = Library(tmp_path)
    (hit,) = library.search("collapsing culverts")
    document = library.document(hit.source)
    assert document.place(hit.start).page == 37
    assert document.place(locate(document, pages[36]).start).page == 37


@pytest.fixture
def library(tmp_path):
    files = {
        "pumps.md": "# Water pumps\n\nThe red valve leaks.\n\n## Winter\n\nDrain it before the frost.",
        "AcmeReport2024.txt": "The valve is red, and the water is cold.",
        "stock.csv": "part,supplier\n"
        + "".join(f"bolt {number},Smith\n" for number in range(99))
        + "nut,Jones",
    }
    return Library(write_files(tmp_path, files))


@pytest.mark.parametrize("query", ['body:"frost', "frost AND -drain", "(frost*^2 [", "frost\0\ud800"])
def test_a_query_is_words_and_never_syntax(library, query):
    assert "frost" in library.search(query)[0].text


def test_a_query_of_nothing_finds_nothing_and_one_of_stop_words_is_still_tried(library):
    assert library.search("") == library.search("?!") == library.search("valve", 0) == []
    assert sources(library.search("and")) == ["AcmeReport2024.txt"]


def test_headings_file_names_and_table_headers_are_searched(library):
    assert library.search([Clause(("winter",), "headings")])[0].headings == ("Water pumps", "Winter")
    assert sources(library.search("acme 2024")) == ["AcmeReport2024.txt"]
    assert len(library.search([Clause(("supplier",))], 100)) == len(library.search("stock", 100)) > 1


def test_clauses_give_phrases_weights_and_restrictions(library):
    assert sources(library.search([Clause(tuple(analyse("red valves", "english")))])) == ["pumps.md"]
    for heavy, light in (("cold", "frost"), ("frost", "cold")):
        assert heavy in library.search([Clause((heavy,), weight=9), Clause((light,))])[0].text
    assert sources(library.search("valve", sources=["pumps.md"])) == ["pumps.md"]
    assert library.search("valve", sources=[]) == []
    titled = [Clause(("pump",), "title")]
    assert (len(library.search(titled)), len(library.search(titled, openings=True))) == (2, 1)
    assert (library.frequency("red"), library.frequency("absent")) == (2, 0)


def test_each_document_keeps_its_own_title_and_opening(tmp_path):
    sections = "".join(
        f"## Berth {number}\n\nBoats moor at this berth overnight.\n\n" for number in range(15)
    )
    names = ["Leith", "Oban", "Wick"]
    library = Library(
        write_files(tmp_path, {f"{n}.md": f"# {name}\n\n{sections}" for n, name in enumerate(names)})
    )
    assert [library.frequency(name.lower(), "title") for name in names] == [library.passage_count() // 3] * 3
    assert sorted((hit.source, hit.start) for hit in library.search("boats", openings=True)) == [
        (f"{n}.md", 0) for n in range(3)
    ]
