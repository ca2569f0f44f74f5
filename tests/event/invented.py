"""The posts and the model that the tests of an event share."""

import datetime

from tests import toy

FINDERS = toy.FIXTURES / "format_4" / "finders"
START = datetime.datetime(2031, 3, 14, 8, tzinfo=datetime.UTC)
POSTS = [
    {
        "id": str(1900000000000000000 + n),
        "created_at": (START + datetime.timedelta(seconds=40 * n)).isoformat(),
        "text": f"{row['text']} {n % 50}",
    }
    for n, row in enumerate(toy.posts(60))
]
