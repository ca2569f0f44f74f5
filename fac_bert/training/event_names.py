"""Other places and hazards in training posts, so that no event's name earns a vote.

In HumAID most posts about Kerala are about donations, and most about California's fires about
the dead. A model that learns this is wrong on every other event.
"""

import random

from fac_bert.model.processing import split_words

NAME_SHARE = 0.8  # Of the posts, which get other names.
HAZARD_SHARE = 0.5
# The frequent names of the events that the general model learns from.
EVENT_NAMES = frozenset(
    """alappuzha aluva amatrice austin baltimore beaumont butte ca california californians
    californias chengannur chennai chico colombo ecuador ecuadors eddison ellicott ernakulam
    galveston harvey harveys hermond houston idukki india iowa italia italian italy kalutara kerala
    keralas keralites kerela kochi kodagu lanka louisiana malibu maryland mexican mexico mexicos
    midwest nebraska omaha paradise pathanamthitta pedernales rockport sierra sri texans texas
    thiruvananthapuram thrissur trivandrum tx wayanad woolsey""".split()  # noqa: SIM905
)
EVENT_HAZARDS = frozenset(
    [
        "earthquake",
        "fire",
        "fires",
        "flood",
        "floods",
        "hurricane",
        "quake",
        "wildfire",
        "wildfires",
    ]
)
# None is from the events that the general model is scored on.
OTHER_NAMES = """Albania Andes Apulia Arizona Assam Bangkok Bavaria Bengal Bihar Bogota Bolivia
    Bosnia Brisbane Burma Cairo Cebu Chile Cornwall Crete Cuba Dhaka Durango Ecuador Ethiopia Fiji
    Florida Gambia Ghana Haiti Hokkaido Honduras Iceland Iowa Izmir Jamaica Java Kenya Kyushu Lagos
    Laos Liberia Lima Lombok Madeira Malta Mali Morocco Nairobi Niger Oaxaca Ohio Okinawa Oregon
    Panama Peru Porto Quito Rwanda Samoa Senegal Serbia Sichuan Sicily Sindh Somalia Sudan Sulawesi
    Sumatra Taiwan Tasmania Tonga Tunisia Uganda Valencia Vanuatu Vermont Wales Yemen Yorkshire
    Agatha Bertha Delphine Esteban Fabian Gustav Ingrid Lorenzo Mangkhut Nargis Ophelia Sidr Teska
    Wilma""".split()  # noqa: SIM905
OTHER_HAZARDS = """earthquake quake cyclone typhoon storm flood floods flooding wildfire fire fires
    landslide tornado hurricane eruption disaster""".split()  # noqa: SIM905


def in_another_event(text: str, generator: random.Random) -> str:
    """The post as if it were about another place and hazard, inside hashtags too."""
    swaps_names, swaps_hazards = (generator.random() < s for s in (NAME_SHARE, HAZARD_SHARE))
    swaps = dict.fromkeys(EVENT_HAZARDS if swaps_hazards else (), generator.choice(OTHER_HAZARDS))
    parts, position = [], 0
    for word in split_words(text, normalize=True):
        if swaps_names and word.reading in EVENT_NAMES:
            swaps.setdefault(word.reading, generator.choice(OTHER_NAMES))
        if word.reading in swaps:
            parts += [text[position : word.start], f" {swaps[word.reading]} "]
            position = word.end
    return "".join([*parts, text[position:]])
