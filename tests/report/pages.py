"""Reading a report's file without a browser."""

import json
import re
from html import unescape

from fac_bert.report.page.cards import Card, Copy, Holders, Wording
from fac_bert.report.page.case_cards import CaseCard


def embedded(html):
    """The data of a report's page."""
    return json.loads(re.search(r'id="data">(.*?)</script>', html, re.DOTALL)[1])


def cards(html):
    def wording(fields):
        return Wording(*fields[:-1], [Copy(*copy) for copy in fields[-1]])

    return [
        Card(*rest, Holders(*holders), history, case and CaseCard(*case), list(map(wording, own)))
        for *rest, holders, history, case, own in embedded(html)["cards"]
    ]


def wordings(html):
    return [wording for card in cards(html) for wording in card.wordings]


def copies(html):
    return [copy for wording in wordings(html) for copy in wording.posts]


def queue(html, name):
    lines = cards(html)
    return [lines[index].wordings[0].text for index in embedded(html)["queues"][name]]


def words(markup):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def section(html, name):
    return re.search(rf'<section id="{name}".*?</section>', html, re.DOTALL)[0]


def table(html):
    """For each place, its cases that need rescue, medical, water, food and shelter, and all."""
    rows = re.findall(r'<th scope="row">(.*?)</th>(.*?)</tr>', section(html, "places"), re.DOTALL)
    return {
        words(re.sub("<small.*", "", name)): [
            int((words(cell) or "0").split()[0].replace(",", ""))
            for cell in re.findall(r"<td.*?</td>", cells)
        ]
        for name, cells in rows
    }
