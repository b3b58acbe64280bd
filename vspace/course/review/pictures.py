"""Photos, PDF pages and the pictures in a document, drawn anew as JPEG.

Only their pixels reach the review page, so nothing in them can run there.
"""

import base64
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import Any

from vspace.answers.documents import MAX_DOCUMENT

MAX_PICTURES = 8
"""Of one file."""
_LONGEST_SIDE = 1400
"""In pixels. Handwriting is still clear, and a photo takes about 200 kB."""
_MOST_PIXELS = 60_000_000
_PHOTO_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP")
_BROWSERS_SHOW = {
    "jpeg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG",
    "gif": b"GIF8",
    "webp": b"RIFF....WEBP",
}
_OPEN_IT = "Open the file in the download."


def pictures_in(data: bytes) -> tuple[list[str], str]:
    """As data: URLs, with a note if something is not shown."""
    pictures: list[str] = []
    # A damaged file can make a library raise anything. The page shows what came before.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        for picture in islice(_pictures(data), MAX_PICTURES + 1):
            pictures.append(_url("jpeg", _as_jpeg(picture)))
    if len(pictures) > MAX_PICTURES:
        return pictures[
            :-1
        ], f"Only the first {MAX_PICTURES} pages or pictures are shown. {_OPEN_IT}"
    kind = next(
        (kind for kind, start in _BROWSERS_SHOW.items() if re.match(start, data, re.S)), None
    )
    # Without the extra `documents`, a photo goes in as it is.
    return [_url(kind, data)] if kind and not pictures else pictures, ""


def _url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _pictures(data: bytes) -> Iterator[Any]:
    if data.lstrip().startswith(b"%PDF"):
        yield from _pages(data)
    elif data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as document:
            for member in document.infolist():
                is_picture = member.filename.startswith(("word/media/", "Pictures/"))
                if is_picture and member.file_size <= MAX_DOCUMENT:
                    yield from _photo(document.read(member))
    elif b"\0" in data[:4096]:
        yield from _photo(data)


def _pages(data: bytes) -> Iterator[Any]:
    import pypdfium2

    with closing(pypdfium2.PdfDocument(data)) as document:
        for page in document:
            yield page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil()


def _photo(data: bytes) -> Iterator[Any]:
    from PIL import Image, ImageOps

    with suppress(OSError):  # Not a picture that Pillow knows.
        photo = Image.open(io.BytesIO(data), formats=_PHOTO_FORMATS)
        scale = min(1, _LONGEST_SIDE / max(photo.size))
        photo.draft("RGB", (int(photo.width * scale) or 1, int(photo.height * scale) or 1))
        if photo.width * photo.height <= _MOST_PIXELS:
            photo.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            yield ImageOps.exif_transpose(photo)


def _as_jpeg(picture: Any) -> bytes:
    from PIL import Image

    paper, packed = Image.new("RGB", picture.size, "white"), io.BytesIO()
    picture = picture.convert("RGBA")
    paper.paste(picture, mask=picture)
    paper.save(packed, "JPEG", quality=45, optimize=True)
    return packed.getvalue()
