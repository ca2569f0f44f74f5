"""What the corpora that a model learned from mean for its card."""

from collections.abc import Sequence
from typing import NamedTuple

from fac_bert.corpora import named, trecis


class Credit(NamedTuple):
    title: str
    terms: str
    citations: tuple[str, ...] = ()


CRISIS_NLP = (
    "Imran, Mitra and Castillo. Twitter as a Lifeline: Human-annotated Twitter Corpora for NLP of "
    "Crisis-related Messages. LREC 2016.",
    "Nguyen and Rudra. Towards an Interpretable Approach to Classify and Summarize Crisis Events "
    "from Microblogs. WWW 2022.",
)
OPEN_CORPORA = ("idrisi", "crisislex", "messages", "broad_twitter", "geonames", "model-labelled")
CREDITS = {
    "sample": Credit(
        "fac-bert's sample",
        "Its posts are invented, model-written and model-labelled, so the model is for trying the "
        "tool only.",
    ),
    "nequake": Credit("NEQUAKE (Nepal earthquake, 2015)", named.CRISIS_NLP.terms, CRISIS_NLP),
    "thagupit": Credit("THAGUPIT (Typhoon Hagupit, 2014)", named.CRISIS_NLP.terms, CRISIS_NLP),
    "general": Credit(
        "HumAID (California wildfires, Kerala floods, Hurricane Harvey)",
        named.HUMAID.terms,
        (
            "Alam, Qazi, Imran and Ofli. HumAID: Human-Annotated Disaster Incidents Data from "
            "Twitter with Deep Learning Benchmarks. ICWSM 2021.",
        ),
    ),
    "idrisi": Credit(
        "IDRISI",
        named.IDRISI.terms,
        (
            "Suwaileh, Elsayed and Imran. IDRISI-RE: A Generalizable Dataset with Benchmarks for "
            "Location Mention Recognition on Disaster Tweets. Information Processing & Management "
            "2023.",
        ),
    ),
    "crisislex": Credit(
        "CrisisLexT26",
        named.CRISIS_LEX.terms,
        (
            "Olteanu, Vieweg and Castillo. What to Expect When the Unexpected Happens: Social "
            "Media Communications Across Crises. CSCW 2015.",
        ),
    ),
    "messages": Credit(
        "Disaster response messages",
        named.MESSAGES.terms,
        (
            "Munro. Processing Short Message Communications in Low-Resource Languages. "
            "Stanford 2012.",
        ),
    ),
    "broad_twitter": Credit(
        "Broad Twitter Corpus",
        named.BROAD_TWITTER.terms,
        (
            "Derczynski, Bontcheva and Roberts. Broad Twitter Corpus: A Diverse Named Entity "
            "Recognition Resource. COLING 2016.",
        ),
    ),
    "geonames": Credit(
        "GeoNames", "Its names of places, under CC BY 4.0, were swapped into training posts."
    ),
    "model-labelled": Credit(
        "fac-bert's own posts and labels",
        "A language model wrote the invented posts, and labelled the rationales, urgency, the "
        "words of needs and details, and the classes, places, addresses and names that the sources "
        "lack. No person checked them. They are under Apache-2.0.",
    ),
    "priority": Credit(
        "TREC-IS",
        trecis.TERMS,
        (
            "McCreadie, Buntain and Soboroff. TREC Incident Streams: Finding Actionable "
            "Information on Social Media. ISCRAM 2019.",
        ),
    ),
    named.OTHER_DATA: Credit(
        "Other data", "Whoever trained the model chose it, and its terms are not recorded here."
    ),
}


def credits_of(corpora: Sequence[str]) -> list[Credit]:
    return list(dict.fromkeys(CREDITS.get(name, CREDITS[named.OTHER_DATA]) for name in corpora))


def licence_of(corpora: Sequence[str]) -> dict[str, str]:
    """A model is no freer than the strictest of its data."""
    names = set(corpora) - {"sample"}
    if names & {"nequake", "thagupit", "priority"}:
        return {"license": "other", "license_name": "research-only"}
    if "general" in names:
        return {"license": "cc-by-nc-sa-4.0"}
    if names and names <= set(OPEN_CORPORA):
        return {"license": "cc-by-4.0"}
    return {"license": "unknown" if names else "apache-2.0"}
