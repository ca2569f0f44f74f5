"""The posts that one visitor is going through, and what each of their actions saves."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from fac_bert.app.correcting.editor import editor_html, key_of, spans_of
from fac_bert.app.correcting.sheet import Sheet
from fac_bert.app.reporting.desk import Labelled
from fac_bert.errors import FacBertError
from fac_bert.formats.search import plain_name


@dataclass
class Checking:
    posts: list[Labelled] = field(default_factory=list)
    at: int = 0
    results: frozenset[Hashable] = frozenset()  # Which of the desk's the posts are from.
    shown: dict[str, Labelled] = field(default_factory=dict)  # By key: an answer may come late.

    def start(
        self, guesses: Sequence[Labelled], sheet: Sheet, search: str, *, only_checked: bool
    ) -> None:
        """Unchecked posts come first, a class at a time in turn, so that rare ones are met."""
        checked, turns, taken = sheet.corrections(), {}, Counter[str]()
        posts = checked | {guess.text: guess for guess in guesses}
        for text, post in posts.items():
            turns[text] = text in checked, taken[post.label]
            taken[post.label] += text not in checked
        wanted = search.casefold().split()
        self.posts = [
            posts[text]
            for text in sorted(checked if only_checked else posts, key=turns.__getitem__)
            if all(word in text.casefold() for word in wanted)
        ]
        self.at = 0

    def go_to(self, text: str) -> None:
        words = text.split()
        self.at = next((at for at, p in enumerate(self.posts) if p.text.split() == words), self.at)

    def act(
        self,
        sheet: Sheet,
        labels: Sequence[str],
        action: str,
        key: str,
        label: str,
        words: Sequence[int],
    ) -> None:
        if (post := self.shown.get(key)) is None:
            raise FacBertError("this page has been idle for too long. Reload it.")
        if action in ("save", "confirm") and label.strip():
            known = {plain_name(each): each for each in _classes(labels, sheet)}
            label = known.get(plain_name(label), label.strip())
            sheet.save(Labelled(post.text, label, spans_of(post.text, words)), post.label)
        elif action == "forget":
            sheet.forget(post.text)
        step = {"confirm": 1, "next": 1, "previous": -1}.get(action, 0)
        self.at = (self.at + step) % max(len(self.posts), 1)

    def html(self, sheet: Sheet, labels: Sequence[str]) -> str:
        if not self.posts:
            return "<p>There is no post to show. Make a report first, or change the search.</p>"
        guess = self.posts[self.at]
        self.shown[key_of(guess.text)] = guess
        saved, place = sheet.corrections().get(guess.text), (self.at + 1, len(self.posts))
        return editor_html(saved or guess, _classes(labels, sheet), *place, is_checked=bool(saved))


def _classes(labels: Sequence[str], sheet: Sheet) -> list[str]:
    return list(dict.fromkeys([*labels, *(post.label for post in sheet.corrections().values())]))
