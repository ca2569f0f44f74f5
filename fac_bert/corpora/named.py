"""Corpora that are asked for by name: the bundled sample, and the papers' public ones."""

import hashlib
import http.client
import logging
import os
import urllib.request
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import cached_assets_path, constants

from fac_bert.corpora import idrisi, trecis
from fac_bert.corpora.files import open_file
from fac_bert.errors import FacBertError, cause
from fac_bert.formats.disk.replacing import replacing
from fac_bert.formats.stream import Stream
from fac_bert.platforms.columns import ReadOptions

logger = logging.getLogger(__name__)

SAMPLE = Path(__file__).parent / "sample" / "posts.jsonl"
OTHER_DATA = "other"
TIMEOUT_SECONDS = 30
MAX_DOWNLOAD_BYTES = 10_000_000  # Each file is 2 MB at most.


class Origin(NamedTuple):
    url: str
    folder: str  # Where to look within FAC_BERT_DATA, besides its top.
    terms: str


class Download(NamedTuple):
    origin: Origin
    file_name: str
    sha256: str
    path: str | None = None  # Under the origin's address, if that isn't the file's name.


CRISIS_NLP = Origin(
    "https://raw.githubusercontent.com/HPanTroG/tweet_interpret_sum/"
    "54f746034ee73d178ccb5da72a6fa8e5a7fa0143/datasets/labeled_data",
    "rationales",
    "Its posts come from CrisisNLP (Imran et al. 2016), and its rationales from Nguyen & Rudra. "
    "CrisisNLP's terms allow research on humanitarian computing only, ask that the text stay "
    "confidential (ids may be shared), and ask for a citation.",
)
SST = Origin(
    "https://raw.githubusercontent.com/successar/AttentionExplanation/425a89a/preprocess/SST",
    "sst",
    "It is the Stanford Sentiment Treebank (Socher et al. 2013), as Jain & Wallace prepared it.",
)
HUMAID = Origin(
    "https://raw.githubusercontent.com/anhtranst/humaid/"
    "7333c26f4d3a78a36ebccfabfdeeaff80a2f0823/Dataset/HumAID",
    "humaid",
    "It is from HumAID (Alam, Qazi, Imran and Ofli 2021), whose licence, CC BY-NC-SA 4.0, asks for "
    "credit, allows no commercial use, and applies to what is made from it too.",
)
IDRISI = Origin(
    "https://raw.githubusercontent.com/rsuwaileh/IDRISI/"
    "3dfd62d867b23b7143999ffb29fe137d6ca5989b/LMR/data/EN/gold-random-json",
    "idrisi/EN",
    "It is from IDRISI (Suwaileh, Elsayed and Imran 2023), under CC BY 4.0, and its classes are "
    "HumAID's (Alam et al. 2021).",
)
MEXICO_EVENT = "puebla_mexico_earthquake_2017"
MEXICO = IDRISI._replace(url=f"{IDRISI.url}/{MEXICO_EVENT}", folder="mexico")
MEXICO_FILES = {
    f"mexico-{part}": Download(MEXICO, file_name, sha256)
    for part, file_name, sha256 in zip(
        ("train", "dev", "test"),
        idrisi.FILE_NAMES,
        idrisi.TRAINING_EVENTS[MEXICO_EVENT],
        strict=True,
    )
}
CRISIS_LEX = Origin(
    "https://raw.githubusercontent.com/sajao/CrisisLex/"
    "d67cddd51131dbb28842209014f67cffe359ff42/data/CrisisLexT26",
    "crisislex",
    "It is CrisisLexT26 (Olteanu, Vieweg and Castillo 2015), under the MIT licence.",
)
MESSAGES = Origin(
    "https://raw.githubusercontent.com/rmunro/disaster_response_messages/"
    "1657e1c4e11acbfa56241d2b5cd627adbd989ca2",
    "messages",
    "They are the disaster response messages (Munro 2012), under CC BY 4.0. Nobody in them may be "
    "re-identified.",
)
BROAD_TWITTER = Origin(
    "https://raw.githubusercontent.com/GateNLP/broad_twitter_corpus/"
    "0c45ef7b1924a6b8115bceab388781590b1b553a/train_dev_test_conll",
    "names",
    "It is the Broad Twitter Corpus (Derczynski, Bontcheva and Roberts 2016), under CC BY 4.0.",
)
GENERAL_EVENTS = {
    "california_wildfires_2018": "c57f7ea19c52ec786f427fbbefff8a8e31b4103319612294ecc231ad13f61d80",
    "hurricane_harvey_2017": "86a445af0b5566019cff3b88d982323fbc9de183f02e3e080bb54875b07005f7",
    "kerala_floods_2018": "8fbe6542a6b3f5b9077a1508e1735344c39d48c506bec446f58085b0add17d29",
}
DOWNLOADS = {
    "nequake": Download(
        CRISIS_NLP,
        "2015_Nepal_Earthquake_en_CF_labeled_data_final.csv",
        "df6a956d29278ddd73a399f8f17dd1be98cad8a7c25c0ecf2d8d74919a1cbfb5",
    ),
    "thagupit": Download(
        CRISIS_NLP,
        "2014_Philippines_Typhoon_Hagupit_en_CF_labeled_data_final.csv",
        "cb080aa5df5e63f0c68f8d6a9a82b85a72dadb4dda5e6061c2ac5603f36e3e31",
    ),
    "sst": Download(
        SST, "sst_dataset.csv", "f1cb07e552c8522c7a35895465156dfb3206395fbc64e705808f31d67f86df23"
    ),
    **MEXICO_FILES,
    **{
        name: Download(IDRISI, name, sha256)
        for event, hashes in idrisi.TRAINING_EVENTS.items()
        for name, sha256 in zip(idrisi.files_of(event), hashes, strict=True)
    },
    **{
        event: Download(HUMAID._replace(url=f"{HUMAID.url}/{event}"), f"{event}_train.tsv", sha256)
        for event, sha256 in GENERAL_EVENTS.items()
    },
}
NAMES = ("sample", "nequake", "thagupit", "general", "priority")  # Those that can stand for DATA.


def open_corpus(name: str, options: ReadOptions) -> list[Stream]:
    if name == "priority":
        return trecis.priority_corpus()
    parts = GENERAL_EVENTS if name == "general" else [name]
    return [open_file(corpus_path(part), options) for part in parts]


def corpus_name(source: object) -> str:
    """The named corpus that a source is, or is a file of. A model inherits that corpus's terms."""
    if not isinstance(source, str | os.PathLike):
        return OTHER_DATA
    if str(source).lower() in NAMES:
        return str(source).lower()
    files = {download.file_name.lower(): key for key, download in DOWNLOADS.items()}
    name = (files | {trecis.FILE_NAME: "priority"}).get(os.path.basename(source).lower(), "")
    if name in GENERAL_EVENTS:
        return "general"
    return name if name in NAMES else OTHER_DATA


def corpus_path(name: str) -> Path:
    """The checked file of a named corpus, downloaded if need be."""
    if name == "sample":
        return SAMPLE
    return checked_path(name, DOWNLOADS[name])


def checked_path(name: str, download: Download) -> Path:
    if folder := os.environ.get("FAC_BERT_DATA"):
        return _find_in(Path(folder).expanduser(), name, download)
    path = cached_assets_path("fac-bert", "corpora") / download.file_name
    if not (path.is_file() and _is_intact(path.read_bytes(), download)):
        logger.warning("Downloading %s. %s", name, download.origin.terms)
        content = _fetch(name, download)
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_bytes(content)
    return path


def _is_intact(content: bytes, download: Download) -> bool:
    return hashlib.sha256(content).hexdigest() == download.sha256


def _find_in(folder: Path, name: str, download: Download) -> Path:
    for path in (folder / download.origin.folder / download.file_name, folder / download.file_name):
        if not path.is_file():
            continue
        if not _is_intact(path.read_bytes(), download):
            raise FacBertError(
                f"{path} fails the checksum of {name}. Restore it, or give its path as the data."
            )
        return path
    raise FacBertError(
        f"FAC_BERT_DATA ({folder}) has no {download.file_name}. "
        f"Put the file there, or unset the variable to download {name}."
    )


def _fetch(name: str, download: Download) -> bytes:
    url = f"{download.origin.url}/{download.path or download.file_name}"
    named = f" as {download.file_name}" if download.path else ""
    remedy = f"Save {url}{named} in a folder, and set FAC_BERT_DATA to that folder."
    if constants.HF_HUB_OFFLINE:
        raise FacBertError(f"{name} can't be downloaded while HF_HUB_OFFLINE is set. {remedy}")
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content: bytes = response.read(MAX_DOWNLOAD_BYTES)
    except (OSError, http.client.HTTPException) as error:
        raise FacBertError(f"{name} can't be downloaded ({cause(error)}). {remedy}") from error
    if not _is_intact(content, download):
        raise FacBertError(f"the download of {name} fails its checksum, and was not kept. {remedy}")
    return content
