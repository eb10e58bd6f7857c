import pytest

from notebound.documents.text.relevance import Query


def test_a_rare_word_counts_for_more_than_a_common_one():
    texts = ["The harbour is old.", "The harbour is deep.", "A lighthouse stands there.", "The end."]

    common, _, rare, none = Query("the harbour lighthouse").shares(texts)

    assert rare > common > none == 0


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("Dredged bays", "dredging the bay"),
        ("cafe", "Café"),
        ("北京", "他在北京工作"),
        ("who", "Who?"),
    ],
)
def test_a_text_holds_all_of_a_query_whatever_the_form_of_its_words(query, text):
    assert Query(query).shares([text]) == [pytest.approx(1)]


def test_a_query_with_no_word_matches_nothing():
    assert Query("?!").shares(["?!"]) == [0]
