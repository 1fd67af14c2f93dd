"""A drawing as PNG, lettered in the font that we ship."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from houfeng.charts.font import FONT
from houfeng.charts.shapes import TEXT_SIZE, Area, Box, Dot, Drawing, Label, Line

_ZOOM = 3  # 288 dots to the inch, at which print needs no smoothing
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def png(drawing: Drawing) -> bytes:
    image = Image.new("RGB", (drawing.width * _ZOOM, drawing.height * _ZOOM), "white")
    pen = ImageDraw.Draw(image)
    font = ImageFont.truetype(FONT, TEXT_SIZE * _ZOOM)
    for shape in drawing.shapes:
        match shape:
            case Line(points, color, width):
                pen.line([(x * _ZOOM, y * _ZOOM) for x, y in points], color, round(width * _ZOOM), joint="curve")
            case Area(points, color):
                pen.polygon([(x * _ZOOM, y * _ZOOM) for x, y in points], color)
            case Box(x, y, width, height, color):
                pen.rectangle((x * _ZOOM, y * _ZOOM, (x + width) * _ZOOM, (y + height) * _ZOOM), color)
            case Dot(x, y, color, radius):
                pen.circle((x * _ZOOM, y * _ZOOM), radius * _ZOOM, color)
            case Label(x, y, text, anchor, color):
                pen.text((x * _ZOOM, y * _ZOOM), " ".join(text.split()), color, font, _ANCHORS[anchor])
    file = BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()
