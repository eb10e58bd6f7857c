"""Charts, diagrams and embedded files, which Word and PowerPoint keep in parts of their own."""

from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from notebound.documents.readers.archive import Archive
from notebound.documents.readers.builder import Builder
from notebound.documents.readers.containers.members import Member
from notebound.documents.readers.office import drawing
from notebound.documents.readers.office.number_formats import formatter

TAGS = ("chart", "relIds", "oleObj", "OLEObject")


def add_graphic(builder: Builder, archive: Archive, owner: str, link: Element, place: str) -> None:
    """`link` has one of `TAGS`, and lies in the part `owner`. `place` is its name in a warning."""
    key = link.get("r:dm") or link.get("r:id", "")
    if name := archive.related(owner, "chart").get(key):
        _add_chart(builder, archive.xml(name))
    elif name := archive.related(owner, "diagramData").get(key):
        builder.paragraph(drawing.text(archive.xml(name)))
    elif key not in archive.related(owner, "package"):
        program = link.get("progId") or link.get("ProgID")
        what = (
            "a chart of a kind that is not known"
            if link.tag == "chart"
            else f"an embedded object ({program})"
        )
        builder.warn(f"{place}{what} is not read")


def embedded_files(archive: Archive, owner: str, place: str) -> Iterator[Member]:
    """Such as a workbook that was pasted in as a table."""
    for name in archive.related(owner, "package").values():
        file = name.rpartition("/")[2]
        yield Member(f"{place}embedded {file}", file, archive.read(name))


def _add_chart(builder: Builder, chart: Element) -> None:
    """A chart holds a copy of its figures. Series that share their labels become columns of one table."""
    title = " ".join(map(_title, chart.iterfind("chart/title")))
    builder.paragraph("\n".join([title, *map(_title, chart.iterfind("chart/plotArea/*/title"))]))
    from_1904 = chart.find("date1904[@val='1']") is not None
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in chart.iter("ser"):
        labels = _labels(series, from_1904)
        name = " ".join(value.text or "" for value in series.iterfind("tx//v"))
        for axis, column in (("val", name), ("yVal", name), ("bubbleSize", f"{name} size")):
            if values := dict(_points(series.find(axis), from_1904)):
                # A later series may leave out labels that it shares with the first.
                shared = next(iter(tables), ()) if not labels and axis == "val" else tuple(labels.items())
                tables.setdefault(shared, []).append((column, values))
    for shared, columns in tables.items():
        labels = dict(shared)
        indexes = sorted({index for _, values in columns for index in values})
        rows = [
            [
                labels.get(index, "" if labels else str(index + 1)),
                *(values.get(index, "") for _, values in columns),
            ]
            for index in indexes
        ]
        names = ["", *(name for name, _ in columns)]
        builder.headed_table([names], rows, names if any(names) else [], title)


def _title(title: Element) -> str:
    return drawing.text(title) or title.findtext(".//v", "")


def _labels(series: Element, from_1904: bool) -> dict[int, str]:
    """A label of an outer level, such as a year above its quarters, holds until the next."""
    axis = next((one for one in series if one.tag in ("cat", "xVal")), None)
    if axis is None or axis.find(".//lvl") is None:
        return dict(_points(axis, from_1904))
    levels = [dict(_points(level, from_1904)) for level in axis.iter("lvl")][::-1]
    labels, current = {}, [""] * len(levels)
    for index in sorted({index for level in levels for index in level}):
        for depth, level in enumerate(levels):
            if index in level:
                current[depth:] = [level[index], *[""] * (len(levels) - depth - 1)]
        labels[index] = " ".join(filter(None, current))
    return labels


def _points(axis: Element | None, from_1904: bool) -> Iterator[tuple[int, str]]:
    if axis is None:
        return
    code = axis.findtext(".//formatCode")
    for point in axis.iter("pt"):
        value = point.findtext("v", "")
        if code is not None:
            with suppress(ValueError, OverflowError):
                value = formatter(point.get("formatCode", code), from_1904=from_1904)(float(value))
        yield int(point.get("idx", 0)), value
