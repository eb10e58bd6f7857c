import json
import random
import textwrap

import pytest
from support.documents import make_docx, make_pdf, make_xlsx, write_pdf

import notebound
from notebound.apps.cli.main import main
from notebound.documents.readers import read_bytes
from notebound.documents.versions.changes import compare_documents
from notebound.documents.versions.text import as_text

LEASE = [
    ("Premises", "The Landlord lets the second floor of the mill to the Tenant for use as a bindery."),
    ("Rent", "The Tenant shall pay $4,500 a month, in advance, by transfer to the account of the Landlord."),
    ("Term", "This lease begins on 1 March 2024 and runs until it is ended under Section 5 by either party."),
    ("Subletting", "The Tenant may sublet a part of the floor to another craft business of good standing."),
    ("Ending", "Either party may end this lease by giving ninety days of notice in writing to the other."),
    ("Disputes", "The courts of the county in which the mill stands decide every dispute about this lease."),
]


def numbered(clauses, width=80):
    return "\n\n".join(
        textwrap.fill(f"{n}. {title}. {text}", width) for n, (title, text) in enumerate(clauses, 1)
    )


def compared(old, new):
    return compare_documents("a", read_bytes(old.encode(), "a.txt"), "b", read_bytes(new.encode(), "b.txt"))


def words(change, kind):
    return [piece.text for piece in change.pieces if piece.kind == kind]


@pytest.mark.parametrize(
    ("old", "new", "flags"),
    [
        ("4,500", "4,800", ["figure"]),
        ("4,500", "(4,500)", ["figure"]),
        ("4,500", "4,500k", ["figure"]),
        ("ninety", "thirty", ["figure"]),
        ("March", "April", ["date"]),
        ("may sublet", "may not sublet", ["negation"]),
        ("shall pay", "may pay", ["obligation"]),
        ("county", "town", []),
        ("bindery", "24seven studio", []),
    ],
)
def test_a_changed_clause_says_what_its_new_words_touch(old, new, flags):
    [change] = compared(numbered(LEASE), numbered(LEASE).replace(old, new)).changes

    assert (change.kind, change.flags) == ("changed", flags)


def test_an_underscore_inside_a_name_is_shown():
    [change] = compared("Always set max_load to 4 at first.", "Always set max_load to 5 at first.").changes

    assert "max_load" in words(change, "same")[0]


@pytest.mark.parametrize(
    ("old", "new", "flag"),
    [
        ("MARCH 1, 2025", "APRIL 1, 2025", "date"),
        ("1. Januar 2025", "1. Oktober 2025", "date"),
        ("the second anniversary", "the fifth anniversary", "figure"),
        ("CHF 40", "CAD 40", "figure"),
        ("₹4 lakh", "₹4 crore", "figure"),
    ],
)
def test_dates_and_figures_are_known_however_they_are_written(old, new, flag):
    clause = "The option to renew this lease of the bindery is limited by {} in every case."

    assert [change.flags for change in compared(clause.format(old), clause.format(new)).changes] == [[flag]]


def test_figures_come_first_with_both_places_and_unchanged_clauses_are_not_printed():
    edited = numbered([("Parking", "Two bays in the yard go with it."), *LEASE])
    edited = edited.replace("bindery", "studio").replace("ninety", "sixty").replace("Section 5", "Section 6")

    text = as_text(compared(numbered(LEASE), edited))

    assert text.split("\n\n")[1].startswith(
        "Changed (figure): old 5. Ending (line 13) -> new 6. Ending (line 15)"
    )
    assert "giving [-ninety-]{+sixty+} days" in text
    assert "2 changed, 1 added" in text
    assert "courts" not in text


def test_a_reference_that_points_to_another_clause_is_a_change():
    [change] = compared(numbered(LEASE), numbered(LEASE).replace("Section 5", "Section 6")).changes

    assert (words(change, "removed"), words(change, "added"), change.flags) == (["5"], ["6"], [])


def test_a_short_clause_that_grows_is_changed_and_keeps_its_dash():
    start = f"{LEASE[0][1]}\n\nAs the law — and only it — requires."

    [change] = compared(start, f"{start} {LEASE[1][1]} {LEASE[2][1]}").changes

    assert words(change, "same") == ["As the law — and only it — requires. "]


def test_splitting_a_paragraph_is_no_change_and_hides_none():
    first, second = LEASE[0][1], LEASE[1][1]

    [change] = compared(f"{first} {second}", f"{first.replace('bindery', 'shop')}\n\n{second}").changes

    assert (words(change, "removed"), words(change, "added")) == (["bindery"], ["shop"])


def test_word_and_a_pdf_with_running_heads_differ_only_in_their_words(tmp_path):
    make_docx(tmp_path / "a.docx", [part for title, text in LEASE for part in (f"# {title}", text)])
    lines = [
        line
        for n, (title, text) in enumerate(LEASE, 1)
        for line in [f"{n}. {title}", *textwrap.wrap(text, 50)]
    ]
    pages = [
        "\n".join(["Mill lease, draft", *lines[at : at + 5], f"Page {at // 5 + 1}"])
        for at in range(0, len(lines), 5)
    ]
    make_pdf(tmp_path / "b.pdf", [page.replace("ninety", "ten") for page in pages])

    [change] = notebound.compare(tmp_path / "a.docx", tmp_path / "b.pdf").changes

    assert (words(change, "added"), change.new.page, change.old.section) == (["ten"], 3, "Ending")


def test_a_figure_that_moves_to_another_column_is_a_change_and_a_new_serial_number_is_not(tmp_path):
    head = ["No", "Item", "Debit", "Credit"]
    make_xlsx(tmp_path / "a.xlsx", {"Book": [head, [1, "Glue", 40, None], [2, "Thread", 7, None]]})
    make_xlsx(
        tmp_path / "b.xlsx",
        {"Book": [head, [1, "Card", 9, None], [2, "Glue", None, 40], [3, "Thread", 7, None]]},
    )

    changes = notebound.compare(tmp_path / "a.xlsx", tmp_path / "b.xlsx").changes

    assert [(change.kind, change.new.place) for change in changes] == [
        ("changed", "sheet Book, row 3"),
        ("added", "sheet Book, row 2"),
    ]


def test_the_command_prints_json_and_names_a_file_that_it_cannot_read(tmp_path, capsys):
    (tmp_path / "a.txt").write_text(numbered(LEASE))
    (tmp_path / "b.txt").write_text(numbered(LEASE[:-1]))

    assert main(["compare", str(tmp_path / "a.txt"), str(tmp_path / "b.txt"), "--json"]) == 0
    assert [change["kind"] for change in json.loads(capsys.readouterr().out)["changes"]] == ["removed"]
    assert main(["compare", str(tmp_path / "a.txt"), str(tmp_path / "c.txt")]) == 2
    assert "c.txt" in capsys.readouterr().err


def test_a_model_has_it_as_a_tool(tmp_path):
    (tmp_path / "a.txt").write_text(numbered(LEASE))
    (tmp_path / "b.txt").write_text(numbered(LEASE).replace("4,500", "4,800"))
    script = [
        notebound.call("compare", old="a.txt", new="b.txt"),
        notebound.call("write_summary", text="-", found=False),
    ]
    agent, records = notebound.Agent(tmp_path, model=notebound.ScriptedModel(script)), []
    agent.subscribe(records.append)

    agent.run("What changed?")

    assert "$[-4,500-]{+4,800+} a month" in next(r.data.text for r in records if r.event == "tool_ok")


def invented_clause(chance):
    """With the stock phrases that make real clauses look alike."""
    own = [
        "".join(chance.choices("bdfgklmprst", k=3)) + chance.choice(["ane", "ole", "ium"]) for _ in range(24)
    ]
    own.insert(
        chance.randrange(24), chance.choice(["under this Agreement", "of the other party", "in writing,"])
    )
    return f"{chance.choice(['The Supplier shall', 'The Buyer may'])} {' '.join(own)}."


def laid_out(clauses, chance):
    label = chance.choice(["{}. ", "1.{} ", "Section {}. ", ""])
    width, gap = chance.randrange(50, 110), chance.choice(["\n", "\n\n"]) if label else "\n\n"
    lines = gap.join(textwrap.fill(label.format(n) + text, width) for n, text in enumerate(clauses, 1)).split(
        "\n"
    )
    size = chance.randrange(14, 25)
    pages = ["\n".join(lines[at : at + size]) for at in range(0, len(lines), size)]
    paged = "\f".join(f"Supply terms\n\n{page}\n\nPage {n}\n" for n, page in enumerate(pages, 1))
    return chance.choice([paged, "\n".join(lines)])


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_are_all_reported_and_nothing_else(seed):
    chance = random.Random(seed)
    old = [invented_clause(chance) for _ in range(40)]
    new, expected = list(old), []
    for clause in chance.sample(old[::2], chance.randrange(8)):
        at, kind = new.index(clause), chance.choice(["added", "removed", "moved", "changed"])
        if kind == "added":
            new.insert(at, clause := invented_clause(chance))
        elif kind == "changed":
            gone, come = (
                chance.choice([w for w in clause.split()[3:-1] if w[-3:] in "ane ole ium"]),
                f"x{'y' * at}z",
            )
            new[at] = clause.replace(gone, come, 1)
            clause = (gone, come)
        else:
            del new[at]
            if kind == "moved":
                new.insert((at + len(new) // 2) % len(new), clause)
        expected.append((kind, clause))

    changes = compared(laid_out(old, chance), laid_out(new, chance)).changes

    reported = [
        (c.kind, (*words(c, "removed"), *words(c, "added")) if c.kind == "changed" else (c.new or c.old).text)
        for c in changes
    ]
    assert sorted(reported) == sorted(expected)


BESIDE_A_CLAUSE = [
    "Each item costs ${}.",
    "This clause takes effect {} days after notice.",
    "Under this clause {} weeks are allowed.",
    "See Section 1 and {} others.",
    "For each item {} are kept spare.",
    "It is item {} in the catalogue.",
    "The prices are in Schedule {}.",
    "It is void under section {} of the Rent Act.",
    "It is lawful under Article {} GDPR.",
    "Sections 1 and {}% of the rent are at stake.",
]
REFERRING = ["See Section {}.", "Clauses {0}(a) and {0} of this lease apply.", "As § {} says, it is so."]
WRITTEN = [
    "$5m",
    "$5k",
    "€5m",
    "5%",
    ".5%",
    "-5%",
    "(1,000)",
    "1,000",
    "1.000",
    "5 GB",
    "5 MB",
    "5",
    "- $5",
    "$5",
]


@pytest.mark.parametrize("seed", range(30))
def test_only_a_number_that_refers_to_a_clause_may_follow_its_renumbering(seed):
    chance = random.Random(seed)
    old = [invented_clause(chance) for _ in range(8)]
    new, edited = list(old), chance.sample(range(8), 4)
    for at, sentence in zip(
        edited[:3], [*chance.sample(BESIDE_A_CLAUSE, 2), chance.choice(REFERRING)], strict=True
    ):
        number = chance.randrange(2, 8)
        old[at], new[at] = (f"{old[at]} {sentence.format(each)}" for each in (number, number + 1))
    at = edited[3]
    old[at], new[at] = (f"{old[at]} The most is {each} in all." for each in chance.sample(WRITTEN, 2))
    new.insert(0, invented_clause(chance))

    def laid(clauses):
        width = chance.randrange(50, 110)
        return "\n\n".join(textwrap.fill(f"{n}. {text}", width) for n, text in enumerate(clauses, 1))

    changes = [change for change in compared(laid(old), laid(new)).changes if change.kind == "changed"]

    assert sorted(c.new.text for c in changes) == sorted(new[at + 1] for at in (*edited[:2], edited[3]))
    assert next(change.flags for change in changes if "The most" in change.new.text) == ["figure"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.5 GB is the limit for each user.", "2.5 GB is the limit for each user."),
        ("30 Day Guarantee\n================\n\nAsk us.", "60 Day Guarantee\n================\n\nAsk us."),
        ("A. Brandt signs for the firm.", "B. Brandt signs for the firm."),
        ("The buyer takes option (a) at once.", "The buyer takes option (b) at once."),
        ("See paragraphs (a) and (b) for that.", "See paragraphs (a) and (c) for that."),
        ("The fee is base + bonus each year.", "The fee is base - bonus each year."),
        ("The director may re-sign at once.", "The director may resign at once."),
        ("The buyer is not able to pay.", "The buyer is notable to pay."),
        ("The buyer pays 2.5 Million at once.", "The buyer pays Million at once."),
        ("All rights given here are kept.", "given here are kept."),
        ("The rights are kept, and end.", "The rights (all) are kept and end soon."),
    ],
)
def test_what_looks_like_layout_but_changes_the_sense_is_listed_with_its_spaces(old, new):
    for one, other in ((old, new), (new, old)):
        [change] = compared(f"{LEASE[0][1]}\n\n{one}", f"{LEASE[0][1]}\n\n{other}").changes

        for side, lacks in ((change.old, "added"), (change.new, "removed")):
            assert "".join(p.text for p in change.pieces if p.kind != lacks).split() == side.text.split()


def test_an_amount_that_changes_in_a_running_head_is_listed_once():
    def paged(fee):
        return "\f".join(
            f"Fee: {fee} a month\n\n{text}\n\nPage {n}\n" for n, (_, text) in enumerate(LEASE, 1)
        )

    [change] = compared(paged("$40"), paged("$45")).changes

    assert (words(change, "added"), change.flags) == (["45"], ["figure"])


@pytest.mark.parametrize("endings", ["pdf pdf", "docx pdf", "md xlsx"])
@pytest.mark.parametrize("seed", range(4))
def test_a_figure_that_changes_column_is_listed_with_both_columns(tmp_path, endings, seed):
    chance, head = random.Random(seed), ["Item", "Debit", "Credit", "Held"]
    old = [[name, "", "", ""] for name in ("Glue", "Thread", "Card", "Cloth")]
    for row in old:
        row[chance.randrange(1, 4)] = str(chance.randrange(10, 99))
    new, at = [list(row) for row in old], chance.randrange(4)
    new[at][1:] = [*new[at][2:], new[at][1]]

    def saved(name, rows):
        path, rows = tmp_path / name, [head, *rows]
        if path.suffix == ".pdf":
            cells = ((50 + 120 * x, 700 - 14 * y, c) for y, row in enumerate(rows) for x, c in enumerate(row))
            return write_pdf(
                path, ["".join("BT /F1 10 Tf {} {} Td ({}) Tj ET ".format(*c) for c in cells).encode()]
            )
        if path.suffix == ".md":
            path.write_text("".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * 4, *rows[1:]]))
            return path
        return make_docx(path, [rows]) if path.suffix == ".docx" else make_xlsx(path, {"Book": rows})

    first, second = endings.split()
    [change] = notebound.compare(saved(f"a.{first}", old), saved(f"b.{second}", new)).changes

    shown = [
        [f"{cell} ({name})" for cell, name in zip(row[at][1:], head[1:], strict=True) if cell]
        for row in (old, new)
    ]
    assert [words(change, "removed"), words(change, "added"), change.flags] == [*shown, ["figure"]]
