"""A bar chart of frame rates, as SVG."""

from html import escape

WIDTH, LABELS, ROW, BAR = 760, 290, 26, 18


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + BAR - 4:.0f}" {attributes}>{escape(words)}</text>'


def bar_chart(title: str, groups: dict[str, dict[str, float]], ours: str) -> str:
    """Bars whose name starts with `ours` stand out."""
    longest = max(rate for group in groups.values() for rate in group.values())
    shapes = [text(12, 10, title, 'font-weight="bold" font-size="15"')]
    y = 16
    for heading, group in groups.items():
        y += ROW
        shapes.append(text(12, y, heading, 'font-weight="bold"'))
        for name, rate in sorted(group.items(), key=lambda bar: -bar[1]):
            y += ROW
            length = rate / longest * (WIDTH - LABELS - 70)
            color = "#1c71d8" if name.startswith(ours) else "#9a9996"
            shapes += [text(LABELS - 8, y, name, 'text-anchor="end"'),
                       f'<rect x="{LABELS}" y="{y}" width="{length:.1f}" height="{BAR}" fill="{color}"/>',
                       text(LABELS + length + 6, y, f"{rate:.0f} fps")]
        y += ROW // 3
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + ROW}" '
                      'font-family="sans-serif" font-size="13">', '<rect width="100%" height="100%" fill="white"/>',
                      *shapes, "</svg>\n"])
