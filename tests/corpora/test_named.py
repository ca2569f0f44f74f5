import hashlib
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from fac_bert import FacBertError
from fac_bert.corpora import named
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.examples import INVENTED_POSTS

CONTENT = b"tweet_text,corrected_label\nroad gone,roads\n"


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The file behind a stand-in for nequake's source, on loopback."""
    path = tmp_path / "site" / "rationales" / "corpus.csv"
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=path.parent))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    origin = named.CRISIS_NLP._replace(url=f"http://127.0.0.1:{server.server_port}")
    download = named.Download(origin, path.name, hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setitem(named.DOWNLOADS, "nequake", download)
    monkeypatch.setattr(named, "cached_assets_path", lambda *_: tmp_path)
    monkeypatch.setattr(named.constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield path
    server.shutdown()
    server.server_close()


def test_a_corpus_is_downloaded_once(published):
    assert load_corpus("nequake")["text"][:] == ["road gone"]
    published.unlink()
    assert load_corpus("NEQUAKE")["text"][:] == ["road gone"]


def test_files_of_one_name_in_two_events_are_kept_apart(published, monkeypatch):
    origin, contents = named.DOWNLOADS["nequake"].origin, {"a/x.csv": b"one", "b/x.csv": b"two"}
    for name, content in contents.items():
        (published.parent / name).parent.mkdir()
        (published.parent / name).write_bytes(content)
        download = named.Download(origin, name, hashlib.sha256(content).hexdigest())
        monkeypatch.setitem(named.DOWNLOADS, name, download)
    paths = list(map(named.corpus_path, contents))
    assert [path.read_bytes() for path in paths] == [b"one", b"two"]


def test_a_file_can_be_kept_under_another_name_than_its_sources(published):
    download = named.DOWNLOADS["nequake"]._replace(file_name="ours.csv", path=published.name)
    path = named.checked_path("nequake", download)
    assert (path.name, path.read_bytes()) == ("ours.csv", CONTENT)


def test_the_terms_come_before_the_download(published, caplog):
    published.unlink()
    with pytest.raises(FacBertError, match=r"can't be downloaded.*FAC_BERT_DATA"):
        load_corpus("nequake")
    assert "research on humanitarian computing only" in caplog.text


def test_a_changed_download_is_not_kept(published, tmp_path):
    published.write_bytes(CONTENT + b"more,roads\n")
    with pytest.raises(FacBertError, match="checksum"):
        load_corpus("nequake")
    assert not (tmp_path / published.name).exists()


def test_a_data_folder_takes_the_place_of_the_download(published, monkeypatch):
    monkeypatch.setenv("FAC_BERT_DATA", str(published.parents[1]))
    assert named.corpus_path("nequake") == published
    published.write_bytes(b"changed")
    with pytest.raises(FacBertError, match="checksum"):
        named.corpus_path("nequake")
    with pytest.raises(FacBertError, match=r"FAC_BERT_DATA .* has no 2014_"):
        named.corpus_path("thagupit")


def test_the_sample_has_seven_classes_of_distinct_posts_with_rationales(caplog):
    sample = load_corpus("sample")
    assert list(Counter(sample["label"][:]).values()) == [100] * 7
    assert len(set(sample["text"][:]) - set(INVENTED_POSTS)) == 700
    assert all(sample["rationale"][:])
    assert "don't match" not in caplog.text
