"""The shell of every report: one HTML file that needs no script and no network.

A template extends "page.html" and fills the block `content`; it is given a `title`, and may be given
a `subtitle`. "macros.html" offers `table`, `figure`, `facts` and `notes`. All text is escaped.
"""

import base64
import io
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from paraph import __version__

TEMPLATES = Path(__file__).parent / "templates"


def render_page(template: str | Path, **values: Any) -> str:
    """Fill a template of this package, given by name, or another package's, given by path."""
    path = TEMPLATES / template
    return _environment(path.parent).get_template(path.name).render(values)


def write_page(path: Path, template: str | Path, **values: Any) -> None:
    page = render_page(template, **values)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8", errors="replace")


def data_uri(image: Image.Image | np.ndarray, *, photo: bool = False) -> str:
    """An image for a `src` attribute: PNG or, for a `photo` whose grain would swell the page, JPEG."""
    picture = image if isinstance(image, Image.Image) else Image.fromarray(image)
    kind, file = "jpeg" if photo else "png", io.BytesIO()
    picture.save(file, kind, quality=90, compress_level=3)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"


@cache
def _environment(folder: Path) -> Environment:
    loader = FileSystemLoader([folder, TEMPLATES])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals["version"] = __version__
    environment.filters["data_uri"] = data_uri
    return environment
