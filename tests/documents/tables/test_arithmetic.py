import pytest

from notebound.documents.tables.arithmetic import BadExpression, Expression, written


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1 / 3 * 3", "1"),
        ("($1,250.50 − 250) × 2", "2,001"),
        ("200 * 15%", "30"),
        ("abs(3 - 10) ^ 2", "49"),
        ("-2 / 3", "-0.666667"),
        ("99999999999999999999 + 1", "100,000,000,000,000,000,000"),
        ("(121 / 100) ** (1 / 2) - 1", "0.1"),
    ],
)
def test_sums_are_exact(expression, value):
    assert written(Expression(expression).value()) == value


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("1 / 0", "divides by zero"),
        ("0 ** -1", "divides by zero"),
        ("9 ** 9 ** 9", "too large"),
        ("len('a')", "more than arithmetic"),
        ("3 million", "no words"),
        ("1,5 + 2", "more than arithmetic"),
        ("", "no arithmetic"),
        ("1 + " * 400 + "1", "Work in parts"),
    ],
)
def test_anything_else_is_refused_with_its_cause(expression, cause):
    with pytest.raises(BadExpression, match=cause):
        Expression(expression).value()
