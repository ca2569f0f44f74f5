"""The ids of cases: short enough to say over a radio, and the same in a later report."""

import hashlib
from collections.abc import Sequence

from fac_bert.cases.case import Case
from fac_bert.cases.posts import ReportedPost, by_time

# No vowel, so that an id is no word or month, and nothing that looks like another sign.
LETTERS = "CDFHJKMNPRTVWX"
SIGNS = LETTERS + "23456789"
SHORTEST, LONGEST = 5, 20  # Signs. An id is longer only if another case has its start.


def name_cases(cases: Sequence[Case], *, is_event: bool) -> None:
    """After the post that began each. An event numbers its posts for good, and files don't."""
    if is_event:
        for case in cases:
            case.ids = event_ids(case)
        return
    posts = {post.number: post for case in cases for post in case.posts}
    ids: dict[int, str] = {}
    taken: set[str] = set()
    for number in sorted((n for c in cases for n in c.founders), key=lambda n: by_time(posts[n])):
        code = _code(posts[number])
        ids[number] = next(code[:n] for n in range(SHORTEST, LONGEST) if code[:n] not in taken)
        taken.add(ids[number])
    for case in cases:
        case.ids = [ids[n] for n in sorted(case.founders, key=lambda n: by_time(posts[n]))]


def event_ids(case: Case) -> list[str]:
    return [f"C{number}" for number in case.founders]


def _code(post: ReportedPost) -> str:
    first, *rest = hashlib.blake2b(post.keys[0].encode(), digest_size=LONGEST).digest()
    return LETTERS[first % len(LETTERS)] + "".join(SIGNS[each % len(SIGNS)] for each in rest)
