"""A drawing as SVG."""

from html import escape

from houfeng.charts.font import FAMILY
from houfeng.charts.shapes import TEXT_SIZE, Area, Box, Dot, Drawing, Label, Line, Point, Shape


def svg(drawing: Drawing, title: str = "") -> str:
    """Markup that serves as a file of its own or inside a page. `title` is for screen readers."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {drawing.width} {drawing.height}" '
        f'width="{drawing.width}" height="{drawing.height}" role="img" aria-label="{escape(title)}" '
        f'font-family="\'{FAMILY}\', sans-serif" font-size="{TEXT_SIZE}">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(map(_element, drawing.shapes))}</svg>'
    )


def _element(shape: Shape) -> str:
    match shape:
        case Line(points, color, width):
            return f'<polyline points="{_path(points)}" fill="none" stroke="{color}" stroke-width="{width}"/>'
        case Area(points, color):
            return f'<polygon points="{_path(points)}" fill="{color}"/>'
        case Box(x, y, width, height, color, tip):
            size = f'width="{width:.1f}" height="{height:.1f}" shape-rendering="crispEdges"'
            return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{color}">{_tip(tip)}</rect>'
        case Dot(x, y, color, radius, tip):
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{color}">{_tip(tip)}</circle>'
        case Label(x, y, text, anchor, color):
            return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{color}">{escape(text)}</text>'


def _path(points: list[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _tip(text: str) -> str:
    return f"<title>{escape(text)}</title>" if text else ""
