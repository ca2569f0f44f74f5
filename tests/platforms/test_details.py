import pytest

from fac_bert.errors import FacBertError
from fac_bert.platforms.columns import table_from_rows
from tests.platforms.exports import details, parsed

FROM_A_PLATFORM = {"post_id": "7", "post_time": "2031", "post_author": "ann", "post_link": None}


def found(role, *rows):
    return details(table_from_rows("posts.csv", list(rows)), role)


@pytest.mark.parametrize(
    "name", ["createdAt", "Post Created", "Post Date (UTC)", "_submission_time", "DateSent"]
)
def test_a_time_is_found_under_its_usual_names(name):
    assert found("time", {"Page Created": "2012", name: "2031"}) == ["2031"]


def test_reddits_true_time_comes_before_its_shifted_one():
    assert found("time", {"created": 1928828800.0, "created_utc": 1928800000.0}) == [1928800000.0]


def test_the_post_that_a_comment_is_under_is_not_its_id():
    assert found("id", {"post_id": "1", "id": "2"}, {"post_id": "1", "id": "3"}) == ["2", "3"]


def test_each_row_of_joined_files_has_its_own_columns():
    rows = [FROM_A_PLATFORM | {"url": "https://example.org/shared"}, {"id": 0, "url": "b"}, {}]
    assert found("id", *rows) == ["7", 0, None]
    assert found("link", *rows) == [None, "b", None]


@pytest.mark.parametrize("user", [{"screen_name": "ann"}, '{"screen_name": "ann"}', "ann"])
def test_an_author_is_a_name_and_never_the_object_around_it(user):
    assert found("author", {"user": user}) == ["ann"]


def test_a_chosen_column_may_be_a_path():
    row = {"text": "help", "a.b": {"edits": [{"at": "2031"}]}, "Sent At": "2030"}

    def written(name):
        table = table_from_rows("posts.csv", [row, {"text": "water"}])
        return [post.written_time for post in parsed(table, time_column=name)]

    assert written("a.b.edits.0.at") == ["2031", None]
    assert written("sent_at") == ["2030", None]
    with pytest.raises(FacBertError, match=r"no column 'a\.b\.at'.*--time-column"):
        written("a.b.at")
