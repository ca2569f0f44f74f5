import zipfile

import pytest

from fac_bert import FacBertError
from fac_bert.places import world
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.placer import Mention, Survey
from fac_bert.places.towns import Packer, Town
from fac_bert.platforms.positions import Position


def geonames_line(number, name, others, latitude, kind="P", code="PPL"):
    fields = [number, name, name, others, latitude, -72.4, kind, code, "HT", "", "11"]
    return "\t".join(
        map(str, [*fields, "", "", "", 0, "", 300, "America/Port-au-Prince", "2031-01-01"])
    )


@pytest.mark.parametrize("ending", ["txt", "zip"])
def test_a_countrys_own_file_adds_its_villages(tmp_path, ending):
    lines = [
        geonames_line(1, "Ti Corven", "Petit Corven", 18.3),
        geonames_line(2, "Morne Teska", "", 18.4, "T", "MT"),
    ]
    path = tmp_path / f"HT.{ending}"
    path.write_text("\n".join(lines), encoding="utf-8")
    if ending == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("readme.txt", "Invented.")
            archive.writestr("HT.txt", "\n".join(lines))
    names = ["petit corven", "Morne Teska", "Jacmel"]
    mentions = [Mention(name, [name], [], None, is_call=True) for name in names]
    towns = [place.town for (place,) in Survey(mentions, Gazetteer(path)).places]
    assert [town and town.name for town in towns] == ["Ti Corven", None, "Jacmel"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("name,lat\nCorven,18", "line 1 has 1 of 19"),
        ("", "no towns"),
        (geonames_line(1, "A", "", "x"), "'x'"),
    ],
)
def test_a_file_that_is_no_gazetteer_is_named(tmp_path, text, named):
    (tmp_path / "HT.txt").write_text(text)
    with pytest.raises(FacBertError, match=f"HT.txt.*{named}"):
        Gazetteer(tmp_path / "HT.txt")


def test_the_worlds_towns_are_packed_once_and_again_if_the_cache_is_damaged(tmp_path, monkeypatch):
    corven, packings = Town(1, "Corven", Position(1.5, 2.5), "HT", "11", 900, "Kòven\nKoven"), []

    def packed():
        packings.append(packer := Packer())
        packer.add(corven)
        return packer.arrays()

    monkeypatch.setattr(world, "_packed", packed)
    monkeypatch.setattr(world, "_cache_file", lambda: tmp_path / "world.npz")
    load = world.world.__wrapped__
    assert [load().maybe_named("koven") for _ in range(2)] == [[corven]] * 2
    assert len(packings) == 1
    saved = (tmp_path / "world.npz").read_bytes()
    for damaged in (saved.replace(b"Corven", b"Garrow"), saved[:100], b""):
        (tmp_path / "world.npz").write_bytes(damaged)
        assert load().maybe_named("corven") == [corven]
    monkeypatch.setattr(world, "_cache_file", lambda: tmp_path / "world.npz" / "unwritable")
    assert load().maybe_named("corven") == [corven]
