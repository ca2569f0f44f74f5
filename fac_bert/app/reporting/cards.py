"""Each dropped file with its lists."""

from collections.abc import Iterator, Sequence
from html import escape

from fac_bert.app.forms import form_html, select_html
from fac_bert.app.reporting.uploads import Upload
from fac_bert.app.wording import counted, without_flags

ENCODINGS = {
    "": "Unicode (UTF-8)",
    "cp1252": "Western European (Excel)",
    "utf-16": "Unicode (UTF-16)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
DATE_ORDERS = {"": "Choose…", "day-first": "Day first", "month-first": "Month first"}
WITHOUT_ENCODING = (".xlsx", ".parquet")
SCRIPT = """
const send = (control, name, value) => {
  trigger("input", { key: control.closest("fieldset").dataset.key, name, value });
};
element.addEventListener("change", ({ target }) => send(target, target.name, target.value));
element.addEventListener("click", ({ target }) => {
  if (target.matches("button")) send(target, "remove", "");
});
"""


def cards_html(uploads: Sequence[Upload]) -> str:
    return form_html("".join(map(_card, uploads))) if uploads else ""


def _card(upload: Upload) -> str:
    name = escape(upload.path.name)
    count = f" · {counted(upload.posts, 'post')}" if upload.posts else ""
    problem = escape(without_flags(upload.problem, [upload.path]))
    fault = f'<p class="fault" role="alert">{problem}</p>' if upload.problem else ""
    return f"""<fieldset data-key="{upload.key}" aria-label="{name}">
        <div class="top"><span><b><bdi>{name}</bdi></b>{count}</span>
        <button type="button" aria-label="Remove {name}">Remove</button></div>
        <div>{fault}</div><div class="line">{"".join(_lists(upload))}</div></fieldset>"""


def _lists(upload: Upload) -> Iterator[str]:
    choice, columns = upload.choice, {name: name for name in upload.columns}
    if len(upload.sheets) > 1:
        sheets = {"": "Automatic" if upload.posts else "Choose…"} | {s: s for s in upload.sheets}
        yield select_html("Sheet", "sheet", sheets, choice.sheet)
    if upload.path.suffix.lower() not in WITHOUT_ENCODING:
        yield select_html("Encoding", "encoding", ENCODINGS, choice.encoding)
    if columns:
        first = {} if choice.text_column or upload.text_column else {"": "Choose…"}
        text = choice.text_column or upload.text_column
        yield select_html("Text column", "text_column", first | columns, text)
    if upload.posts:
        more = {"": "None"} | columns
        yield select_html("More text from", "second_column", more, choice.second_column)
        found = "Automatic" if upload.has_times else "None found"
        yield select_html("Time column", "time_column", {"": found} | columns, choice.time_column)
    if upload.has_unclear_dates:
        yield select_html("Dates", "date_order", DATE_ORDERS, choice.date_order)
