"""Posts that say the same thing, folded into the lines of a report.

Showing a copy twice costs a second, and hiding a post can cost a life, so any doubt keeps a post
apart. Splits need the opposite caution, which is why `copy_groups` isn't used here.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

from fac_bert.cases.wording import Wording, is_retweet, wording_of


def fold_copies(
    texts: Sequence[str],
    labels: Sequence[Hashable] | None = None,
    wordings: Sequence[Wording] | None = None,
) -> list[list[int]]:
    """The posts' indices in lines, ordered by their earliest post.

    Posts with different `labels` never fold. A line starts with the post that stands for it: the
    earliest that is whole and no retweet.
    """
    copies: defaultdict[Hashable, defaultdict[Wording, list[int]]]
    copies = defaultdict(lambda: defaultdict(list))
    is_cut_off = []
    for index, wording in enumerate(wordings or map(wording_of, texts)):
        copies[labels[index] if labels else None][wording].append(index)
        is_cut_off.append(wording.is_cut_off)

    def standing(index: int) -> tuple[int, ...]:
        text, is_cut = texts[index], is_cut_off[index]
        return is_cut, -len(text) * is_cut, is_retweet(text), index

    lines: list[list[int]] = []
    for own in copies.values():
        members: defaultdict[Wording, list[int]] = defaultdict(list)
        for wording, home in _homes(list(own)).items():
            members[home] += own[wording]
        lines += (sorted(line, key=standing) for line in members.values())
    return sorted(lines, key=min)


def _homes(wordings: Sequence[Wording]) -> dict[Wording, Wording]:
    """For each wording, the one that says all that it does, and has the most tags."""
    alike = defaultdict(list)
    for wording in wordings:
        alike[wording.words, wording.pins, wording.is_cut_off].append(wording)
    homes: dict[Wording, Wording] = {}
    for group in alike.values():
        group.sort(key=lambda wording: len(wording.tags))
        # Tags that only pile up are decoration. One in place of another may be another town.
        pile_up = all(fewer.tags <= more.tags for fewer, more in pairwise(group))
        homes |= {wording: group[-1] if pile_up else wording for wording in group}
    _complete_cuts(homes)
    return homes


def _complete_cuts(homes: dict[Wording, Wording]) -> None:
    """A post that was cut off joins the line that it starts, unless it starts several."""
    spelled = {wording: " ".join(wording.words) for wording in set(homes.values())}
    # So whatever a cut post starts comes straight after it.
    ordered = sorted(spelled, key=lambda w: (spelled[w], not w.is_cut_off, sorted(w.tags), w.pins))
    for at in reversed(range(len(ordered))):
        cut = ordered[at]
        if not cut.is_cut_off:
            continue
        found: set[Wording] = set()
        for later in range(at + 1, len(ordered)):
            if len(found) > 1 or not spelled[ordered[later]].startswith(spelled[cut]):
                break
            found.add(homes[ordered[later]])
        if len(found) == 1 and _has_all_of(whole := found.pop(), cut):
            homes[cut] = whole
    for wording, home in homes.items():
        homes[wording] = homes[home]


def _has_all_of(whole: Wording, cut: Wording) -> bool:
    """A cut may fall inside a tag or a link, or after a tag that the whole post has as a word."""
    said = [*whole.words, *whole.tags, *whole.pins]
    parts = [*cut.tags, *(pin.rstrip(".…") for pin in cut.pins)]
    return all(any(each.startswith(part) for each in said) for part in parts)
