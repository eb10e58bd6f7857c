"""Pictures of pages and tables."""

import io

from PIL import Image, ImageDraw, ImageFont

FONT = ImageFont.load_default(38)
ROWS = [["Ferry", "Crew", "Trips", "On time"], ["Heron", "4", "", "91.3%"], ["Grebe", "7", "5", "86.7%"]]
ROWS += [["Old Tern", "2", "1", "79.8%"]]
TABLE = (
    "Ferry | Crew | Trips | On time\nHeron | 4 |  | 91.3%\nGrebe | 7 | 5 | 86.7%\nOld Tern | 2 | 1 | 79.8%"
)


def table_picture(rules="both", header="white", lean=0):
    """A table between two sentences."""
    image = Image.new("L", (1400, 680), "white")
    draw = ImageDraw.Draw(image)
    draw.text((100, 50), "These ferries sailed in the spring.", "black", FONT)
    draw.text((100, 570), "The rest stayed in the harbour.", "black", FONT)
    draw.rectangle((100, 160, 1300, 240), header)
    for y, row in enumerate(ROWS):
        for x, cell in enumerate(row):
            colour = "white" if header == "black" and not y else "black"
            draw.text((120 + 300 * x, 178 + 80 * y), cell, colour, FONT)
    for at in range(5):
        if rules in ("both", "across") or (rules == "down" and at in (0, 1, 4)):
            draw.line((100, 160 + 80 * at, 1300, 160 + 80 * at), "black", 2)
        if rules in ("both", "down"):
            draw.line((100 + 300 * at, 160, 100 + 300 * at, 480), "black", 2)
    return image.rotate(lean, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def as_png(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
