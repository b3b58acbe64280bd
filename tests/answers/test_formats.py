"""Word, OpenDocument, RTF and PDF files give the text that a person sees in them."""

import base64
import io
import json
import re
import zipfile
from html import escape

import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.answers import making
from tests.answers.making import LINES, ROWS, SENTENCE, STEPS, STRAY, html_lines, html_table
from tests.conftest import ROOT, write
from tests.views.conftest import program
from vspace.answers.documents import text_of
from vspace.answers.documents.plain import PICTURE
from vspace.errors import InputError

ENDINGS = ["docx", "odt", "rtf", "pdf"]


def photo(form="png"):
    file = io.BytesIO()
    Image.linear_gradient("L").save(file, form)
    return file.getvalue()


IMAGE = f'<img width=90 height=90 src="data:image/png;base64,{base64.b64encode(photo()).decode()}">'
LONG_ROWS = ROWS + ROWS.partition("\n")[2] * 7
# Each is a source, and the text that a person reads in it.
PAGES = {
    "subscripts": (html_lines(), LINES),
    "struck out": (html_lines(f"<s>, {escape(STRAY)}</s>"), LINES),
    "underlined": (html_lines().replace("plain", "<u>plain</u>"), LINES),
    "several pages": (html_lines(repeats=8), LINES * 8),
    "table": (html_table("border=1 cellpadding=4"), ROWS),
    "table without borders": (html_table(""), ROWS),
    "wrapped cells": (html_table("border=1 width=260"), ROWS),
    "wrapped cells at the top": (html_table("width=260 cellpadding=6", "valign=top"), ROWS),
    "wrapped cells without borders": (html_table("width=260"), ROWS),
    "long table": (html_table("border=1 width=260", repeats=8), LONG_ROWS),
    "table among text": (
        f"<h1>Tea</h1>{html_table('border=1')}<p>Done.</p>",
        f"Tea\n{ROWS}Done.",
    ),
    "wrapped sentence": (f"<p>{SENTENCE} G = {{}}</p>", SENTENCE + " G = {}"),
    "numbered list": ("<ol start=3><li>S = {}</li><li>G = {}</li></ol>", "3. S = {}\n4. G = {}"),
    "power": ("<p>Q2: 2<sup>96</sup></p>", "Q2: 2^96"),
    "other scripts": ("<p>Пример größer: S = ⟨∅, ?⟩</p>", "Пример größer: S = ⟨∅, ?⟩"),
    "picture": (f"<p>S = {{}}</p><p>{IMAGE}</p>", f"S = {{}}\n{PICTURE}"),
}
EQUATION = (
    '<draw:frame text:anchor-type="as-char" svg:width="5cm" svg:height="0.5cm"><draw:object>'
    '<math xmlns="http://www.w3.org/1998/Math/MathML"><mrow><msub><mi>G</mi><mn>2</mn></msub>'
    '<mo>=</mo><mfenced open="{" close="}"><mfenced open="⟨" close="⟩"><mrow><mtext>?</mtext>'
    "<mo>,</mo><mi>black</mi></mrow></mfenced></mfenced></mrow></math></draw:object></draw:frame>"
)
CHANGE = "<office:change-info><dc:creator>A</dc:creator><dc:date>2024-01-01T00:00:00</dc:date></office:change-info>"  # noqa: E501
WRITER = {
    "equation": (f"<text:p>{EQUATION}</text:p>", "G2 = {⟨?, black⟩}"),
    "tracked changes": (
        '<text:tracked-changes><text:changed-region text:id="d"><text:deletion>'
        f"{CHANGE}<text:p>green</text:p></text:deletion></text:changed-region>"
        f'<text:changed-region text:id="i"><text:insertion>{CHANGE}</text:insertion>'
        "</text:changed-region></text:tracked-changes>"
        '<text:p>G = (?, <text:change text:change-id="d"/>'
        '<text:change-start text:change-id="i"/>black'
        '<text:change-end text:change-id="i"/>)</text:p>',
        "G = (?, black)",
    ),
    "styles that strike out or hide": (
        '<text:p>G = (a<text:span text:style-name="Old">, b</text:span>'
        '<text:span text:style-name="Twice">, c</text:span>'
        '<text:span text:style-name="Hidden">, d</text:span>)</text:p>'
        '<text:p text:style-name="Draft">G = (e)</text:p>',
        "G = (a)",
    ),
    "comment": (
        "<text:p>G = (a)<office:annotation><text:p>G = (b)</text:p></office:annotation></text:p>",
        "G = (a)",
    ),
    "two columns": (
        '<text:p>Tea</text:p><text:section text:style-name="Two" text:name="s">'
        + "".join(f"<text:p>{escape(line)}</text:p>" for line in LINES.splitlines())
        + "</text:section><text:p>Done.</text:p>",
        f"Tea\n{LINES}Done.",
    ),
}
NAMESPACES = " ".join(
    f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for short, name in [
        *((same, same) for same in ("office", "text", "style", "table")),
        *(("draw", "drawing"), ("svg", "svg-compatible"), ("fo", "xsl-fo-compatible")),
    ]
)
STRIKE = '<style:text-properties style:text-line-through-style="solid" {}/></style:style>'
FLAT = (
    f'<?xml version="1.0" encoding="UTF-8"?><office:document {NAMESPACES} office:version="1.2" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'office:mimetype="application/vnd.oasis.opendocument.text"><office:styles>'
    '<style:style style:name="Old" style:family="text">' + STRIKE.format("")
    + '<style:style style:name="Draft" style:family="paragraph">' + STRIKE.format("")
    + '<style:style style:name="Twice" style:family="text">'
    + STRIKE.format('style:text-line-through-type="double"')
    + '<style:style style:name="Hidden" style:family="text">'
    '<style:text-properties text:display="none"/></style:style></office:styles>'
    '<office:automatic-styles><style:style style:name="Two" style:family="section">'
    '<style:section-properties><style:columns fo:column-count="2" fo:column-gap="1cm"/>'
    "</style:section-properties></style:style></office:automatic-styles>"
    "<office:body><office:text>{}</office:text></office:body></office:document>"
)  # fmt: skip


def as_seen(text):
    """The lines, without what differs from program to program: blanks, and kinds of bracket."""
    text = text.translate(str.maketrans("⟨⟩∅", "<>Ø", " \t\xa0")).replace("<br>", "")
    return [line for line in text.splitlines() if line]


@pytest.fixture(scope="module")
def libreoffice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libreoffice")
    for name, (body, _) in PAGES.items():
        (folder / f"{name}.html").write_text(making.html_page(body), "utf-8")
    for name, (body, _) in WRITER.items():
        (folder / f"{name}.fodt").write_text(FLAT.format(body), "utf-8")
    sources = sorted(folder.iterdir())

    def converted(name, ending):
        if not (folder / f"{name}.{ending}").exists():
            # Straight from HTML, LibreOffice's PDF loses the first paragraph.
            files = (
                folder.glob("*.docx") if ending == "pdf" and converted(name, "docx") else sources
            )
            making.by_libreoffice(folder, files, ending)
        return (folder / f"{name}.{ending}").read_bytes()

    return converted


@pytest.mark.parametrize("name", PAGES | WRITER)
@pytest.mark.parametrize("ending", ENDINGS)
def test_what_libreoffice_saves(libreoffice, name, ending):
    text = text_of("answer", libreoffice(name, ending))
    assert as_seen(text) == as_seen((PAGES | WRITER)[name][1])


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        path = program("chromium")
        page = playwright.chromium.launch(executable_path=path).new_page()

        def printed(body, **options):
            page.set_content(making.html_page(body))
            return page.pdf(print_background=True, **options)

        yield printed


MERGED = "<table border=1><tr><td>Step<td>S<td>G<tr><td>1<td>(a)<td rowspan={}>(g)" + "".join(
    f"<tr><td>{n}<td>(b)" for n in (2, 3, 4)
)
IN_A_BROWSER = {
    "two columns": (f"<h1>Tea</h1><div style='columns:2'>{html_lines()}</div>", "Tea\n" + LINES),
    "two columns on several pages": (
        f"<div style='columns:2'>{html_lines(repeats=13)}</div>",
        LINES * 13,
    ),
    "subscripts drawn last": (
        "<style>sub{position:relative;vertical-align:baseline;bottom:-.25em}</style>"
        + html_lines(),
        LINES,
    ),
    "striped table": (
        "<style>tr:nth-child(odd){background:#eee}td{padding:6px;border-bottom:1px solid}</style>"
        + html_table("width=300 style='border-collapse:collapse'"),
        ROWS,
    ),
    "code in a frame": (
        f"<pre style='background:#eee;border-radius:8px;padding:1em'>{escape(LINES)}</pre>",
        LINES,
    ),
    "tight table": (html_table("width=260 style='border-collapse:collapse'"), ROWS),
    "bullets": ("<ul><li>S = {}<li>G = {}</ul>", "S = {}\nG = {}"),
    "equation": (
        "<math><msub><mi>G</mi><mn>2</mn></msub><mo>=</mo><mo>⟨</mo><mi>black</mi><mo>⟩</mo></math>",
        "G2 = ⟨black⟩",
    ),
}


@pytest.mark.parametrize("name", PAGES | IN_A_BROWSER)
def test_what_chromium_prints(chromium, name):
    body, seen = (PAGES | IN_A_BROWSER)[name]
    assert as_seen(text_of("answer.pdf", chromium(body))) == as_seen(seen)


def test_a_browsers_heading_does_not_cut_a_table_in_two(chromium):
    margin = dict.fromkeys(["top", "bottom", "left", "right"], "1cm")
    data = chromium(PAGES["long table"][0], display_header_footer=True, margin=margin)
    assert as_seen(text_of("answer.pdf", data))[1:] == as_seen(LONG_ROWS)


AT = "<div style='position:absolute;left:{}px;top:{}px;{}'>{}</div>"
IN_DOUBT = {
    "a cell merged over two rows": MERGED.format(2) + "</table>",
    "a cell merged over three rows": MERGED.format(3) + "</table>",
    "text over text": AT.format(9, 9, "", "G = (a, b)") + AT.format(9, 11, "", "G = (c, d)"),
    "boxes in no order": "".join(
        AT.format(x, y, "", "G = (a, b)") for x, y in [(200, 0), (0, 40), (0, 0), (200, 40)]
    ),
    "painted over": "G = (a, b)" + AT.format(0, 0, "width:99px;height:40px;background:#fff", ""),
    "crossed out by hand": "G = (a, b)"
    + AT.format(0, 0, "", "<svg><path d='M0 5L99 30' stroke='red'/></svg>"),
    "only a picture": f"<p>My answer:</p>{IMAGE}",
}


@pytest.mark.parametrize("name", IN_DOUBT)
def test_a_page_in_doubt_needs_a_person(chromium, name):
    with pytest.raises(InputError, match="needs a person"):
        text_of("answer.pdf", chromium(IN_DOUBT[name]))


STRIKE_IN_TEX = r"\newcommand\out[1]{\sbox0{$#1$}\rlap{\rule[.5ex]{\wd0}{.4pt}}\usebox0}"
NO_UNICODE = r"\pdfgentounicode=0"
LATEX = {
    "equations": (making.tex_lines(), "", LINES),
    "tall brackets": (making.tex_lines(r"\big"), "", LINES),
    "signs without Unicode": (making.tex_lines(), NO_UNICODE, LINES),
    "tall brackets without Unicode": (making.tex_lines(r"\big"), NO_UNICODE, LINES),
    "Latin Modern": (making.tex_lines("left"), r"\usepackage{lmodern}", LINES),
    "bitmap fonts": (r"first: G = \{<a, b>\}", r"\usepackage[T1]{fontenc}", "first: G = {<a, b>}"),
    "struck out": (
        making.tex_lines(struck=rf"\out{{, {making.tex(STRAY)}}}"),
        STRIKE_IN_TEX,
        LINES,
    ),
    "aligned": (
        r"\begin{align*}"
        + r"\\".join(
            rf"{b}_{n} &= \{{{making.tex(h)}\}}"
            for n, pair in STEPS
            for b, h in zip("SG", pair, strict=True)
        )
        + r"\end{align*}",
        r"\usepackage{amsmath}",
        LINES,
    ),
    "verbatim": (
        rf"\begin{{verbatim}}{LINES.replace('Ø', '0')}\end{{verbatim}}",
        "",
        LINES.replace("Ø", "0"),
    ),
    "table": (making.tex_table("|c|c|c|", r"\hline"), "", ROWS),
    "table without rules": (making.tex_table("lll"), "", ROWS),
    "wrapped cells": (making.tex_table("|l|p{2.4cm}|p{2cm}|", r"\hline"), "", ROWS),
    "wrapped cells without rules": (making.tex_table("lp{2.4cm}p{2cm}"), "", ROWS),
    "double lines": (making.tex_table("||c||c||c||", r"\hline"), "", ROWS),
    "tall brace": (
        r"$G = \left\{\begin{array}{l}(a, b)\\(c, d)\\(e, f)\end{array}\right\}$",
        "",
        "G = {\n(a, b)\n(c, d)\n(e, f)\n}",
    ),
    "two columns": (r"\twocolumn\parindent=0pt\small " + making.tex_lines() * 10, "", LINES * 10),
    "landscape": (
        rf"\begin{{landscape}}{making.tex_table('lll')}\end{{landscape}}",
        r"\usepackage{pdflscape}",
        ROWS,
    ),
    "wrapped sentence": (rf"{SENTENCE} $G = \{{\}}$", "", SENTENCE + " G = {}"),
    "brackets typed as text": (r"G = <high\_risk, ?>", "", "G = <high_risk, ?>"),
}


@pytest.mark.parametrize("name", LATEX)
def test_what_pdflatex_makes(tmp_path, name):
    body, preamble, seen = LATEX[name]
    text = text_of("answer.pdf", making.by_pdflatex(tmp_path, body, preamble))
    assert as_seen(text) == as_seen(seen)


def annotated(tmp_path, note):
    body = rf"G = (a)\par\leavevmode\pdfannot width 5cm height 8pt depth 3pt {{{note}}}G = (b)"
    return making.by_pdflatex(tmp_path, body)


def test_text_struck_out_in_a_pdf_viewer_does_not_count(tmp_path):
    note = "/Subtype /StrikeOut /QuadPoints [100 703 300 703 100 693 300 693]"
    assert as_seen(text_of("a.pdf", annotated(tmp_path, note))) == ["G=(a)"]


def test_text_typed_in_a_pdf_viewer_needs_a_person(tmp_path):
    with pytest.raises(InputError, match=r"page 1 has notes.*needs a person"):
        text_of("a.pdf", annotated(tmp_path, "/Subtype /FreeText /Contents (c)"))


def test_a_scan_needs_a_person_even_with_a_scanners_text(tmp_path):
    for data in (photo("pdf"), making.by_pdflatex(tmp_path, r"\pdfliteral{3 Tr}G = (a)")):
        with pytest.raises(InputError, match=r"scan.*needs a person"):
            text_of("a.pdf", data)


def test_a_pdf_past_the_limit_is_refused():
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(201):
        document.new_page(99, 99)
    document.save(file)
    with pytest.raises(InputError, match="limit of 200 pages"):
        text_of("a.pdf", file.getvalue())


def word(body):
    file, prefix = io.BytesIO(), "http://schemas.openxmlformats.org/"
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{prefix}wordprocessingml/2006/main" '
            f'xmlns:m="{prefix}officeDocument/2006/math" '
            f'xmlns:mc="{prefix}markup-compatibility/2006">'
            f"<w:body>{body}</w:body></w:document>",
        )
    return file.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def row(*cells, properties=""):
    merged = "<w:tc><w:tcPr><w:vMerge/></w:tcPr><w:p/></w:tc>"
    parts = (f"<w:tc><w:p>{run(cell)}</w:p></w:tc>" if cell else merged for cell in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(parts)}</w:tr>"


BOX = f"<w:txbxContent><w:p>{run('G = (a)')}</w:p></w:txbxContent>"
# Word writes these, and LibreOffice does not.
ONLY_IN_WORD = {
    "moved text": (
        f"<w:p><w:moveFrom>{run('a')}</w:moveFrom>{run('b')}<w:moveTo>{run('a')}</w:moveTo></w:p>",
        "ba",
    ),
    "deleted end of paragraph": (
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('a')}</w:p><w:p>{run('b')}</w:p>",
        "ab",
    ),
    "strike switched off": ("<w:p>" + run("a", '<w:strike w:val="0"/>') + "</w:p>", "a"),
    "strike undone as a tracked change": (
        f"<w:p>{run('a', '<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>')}</w:p>",
        "a",
    ),
    "symbol": ('<w:p><w:r><w:sym w:font="Symbol" w:char="F0C6"/></w:r></w:p>', "∅"),
    "deleted row and merged cell": (
        f"<w:tbl>{row('1', 'a')}{row('2', 'b', properties='<w:del/>')}{row('2', None)}</w:tbl>",
        "| 1 | a |\n| 2 | a |",
    ),
    "changes in an equation": (
        "<w:p><m:oMath><m:d><m:e><m:r><m:t>a</m:t></m:r><w:del><m:r><m:t>b</m:t></m:r></w:del>"
        "<m:r><w:rPr><w:strike/></w:rPr><m:t>c</m:t></m:r><m:borderBox><m:borderBoxPr><m:strikeH/>"
        "</m:borderBoxPr><m:e><m:r><m:t>d</m:t></m:r></m:e></m:borderBox></m:e></m:d></m:oMath></w:p>",
        "(a)",
    ),
    "text box": (
        f"<w:p><w:r><mc:AlternateContent><mc:Choice><w:drawing>{BOX}</w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict>{BOX}</w:pict></mc:Fallback></mc:AlternateContent></w:r></w:p>",
        f"{PICTURE}\nG = (a)",
    ),
}


@pytest.mark.parametrize("name", ONLY_IN_WORD)
def test_what_word_saves(name):
    body, seen = ONLY_IN_WORD[name]
    assert as_seen(text_of("answer.docx", word(body))) == as_seen(seen)


RTF = {
    "code page": (rb"\ansicpg1251 \'e4\'e0", "да"),
    "two bytes for a letter": (rb"{\fonttbl{\f1\fcharset134 SimSun;}}\f1\'ba\'da", "黑"),
    "Unicode with a stand-in": (rb"\u8709?,\uc2\u10216\'3f\'3fa", "∅,⟨a"),
    "Symbol font": (rb"{\fonttbl{\f1\fcharset2 Symbol;}}{\f1\'c6}", "∅"),
    "strike switched off": (rb"a\strike b\strike0 c\strike d\plain e", "ace"),
    "link": (rb'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt a}}', "a"),
    "bytes of a picture": (rb"a={\pict\bin2 }}}b", f"a={PICTURE}b"),
}


@pytest.mark.parametrize("name", RTF)
def test_rtf_from_other_programs(name):
    body, seen = RTF[name]
    assert as_seen(text_of("answer.rtf", rb"{\rtf1 " + body + b"}")) == as_seen(seen)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_file_that_is_cut_short_gives_no_text(libreoffice, ending):
    data = libreoffice("table", ending)
    with pytest.raises(InputError, match=rf"^a\.{ending}: .*damaged"):
        text_of(f"a.{ending}", data[: len(data) * 2 // 3])


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("name", ["subscripts", "struck out", "wrapped cells"])
def test_a_right_document_earns_full_marks(vspace, libreoffice, name, ending):
    answer = write(f"a.{ending}", libreoffice(name, ending))
    done = vspace("check --marks 10 --format json -t", ROOT / "tests/answers/tea.arff", answer)
    assert done.json[0]["mark"] == 10


@pytest.mark.parametrize("options", ["", "--marks 10", "--require steps"])
def test_an_answer_that_goes_on_in_a_picture_needs_a_person(vspace, options):
    start = "".join(f"<w:p>{run(escape(line))}</w:p>" for line in LINES.splitlines()[:7])
    answer = write("a.docx", word(start + "<w:p><w:r><w:drawing/></w:r></w:p>"))
    done = vspace("check --format json -t", ROOT / "tests/answers/tea.arff", answer, options)
    assert done.refused("picture", "needs a person")
    assert json.loads(done.out)[0].get("mark") is None


def test_a_document_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(InputError, match=re.escape("limit of 20,000,000 bytes")):
        text_of("a.docx", word(" " * 20_000_000))
