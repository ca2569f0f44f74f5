"""Who may come in."""

import logging
import re
import ssl
import stat

import httpx
import pytest

from fac_bert import FacBertError
from fac_bert.app.access import guessing
from fac_bert.app.routes.application import ROUTERS
from fac_bert.app.routes.owner import router as owners
from fac_bert.app.server import running
from tests.app.desks import ELM, MODEL


def requests_to(*routers):
    routes = (route for router in routers for route in router.routes)
    return [(verb, re.sub(r"\{.*?\}", "C1", each.path)) for each in routes for verb in each.methods]


def test_no_route_opens_without_a_token_with_a_withdrawn_one_or_with_the_gateways_secret(desks):
    desk = desks.start(ELM)
    withdrawn = desk.invite("Ana")["token"]
    assert desk.ask("GET", "/api/cases", withdrawn).status_code == 200
    desk.ask("DELETE", "/api/team", params={"name": "Ana"})
    requests = requests_to(*ROUTERS)
    assert len(requests) > 15
    for method, path in [*requests, ("GET", "/docs")]:
        assert desk.stranger.request(method, path, json={}).status_code == 401, path
        for token in (withdrawn, desk.keys.hook_secret):
            is_allowed = token != withdrawn and path == "/api/posts"
            answer = desk.ask(method, path, token, json={"text": "help", "status": "done"})
            assert answer.status_code == (200 if is_allowed else 401), path
    for token in (withdrawn, desk.keys.hook_secret):
        assert desk.stranger.get("/", params={"token": token}).status_code == 401
    for token in (withdrawn, desk.keys.token):
        assert desk.stranger.post(f"/hooks/telegram/{token}", json={}).status_code == 401
    assert desk.cases()["C1"]["history"] == []


def test_a_colleague_can_do_nothing_of_the_owners(desks):
    token = desks.start().invite("Ana")["token"]
    answers = {desks.ask(*each, token, json={}).status_code for each in requests_to(owners)}
    assert answers == {403}
    assert "that name already" in desks.invite("ana")["detail"]


def test_another_site_can_use_neither_the_desks_name_nor_a_browser_that_is_signed_in(desks):
    desk = desks.start(ELM)
    signed = desk.stranger.get(desk.link)
    assert (signed.status_code, signed.headers["location"]) == (303, "/")
    assert "HttpOnly" in signed.headers["set-cookie"]
    assert desk.keys.token not in signed.headers["set-cookie"]

    def take(**headers):
        path = "/api/cases/C1/decisions"
        return desk.stranger.post(path, json={"status": "taken"}, headers=headers).status_code

    others = ["https://other.example", "null", f"http://127.0.0.1:{desk.port + 1}"]
    assert [take(), *(take(Origin=origin) for origin in others)] == [403] * 4
    assert take(Host="other.example", Origin="http://other.example") == 400
    assert take(Origin=desk.url) == 200


def test_a_restart_changes_the_owners_token_but_shuts_out_no_browser_colleague_or_gateway(desks):
    desk = desks.start()
    cookies, token = desk.stranger.get(desk.link).cookies, desk.invite("Ana")["token"]
    old, secret = desk.keys.token, desk.keys.hook_secret
    desk.stop()
    desk.start().stranger.cookies = cookies
    assert desk.stranger.get("/api/me").json()["role"] == "owner"
    assert desk.ask("GET", "/api/me", token).json()["name"] == "Ana"
    assert desk.ask("GET", "/api/me", old).status_code == 401
    assert desk.keys.hook_secret == secret


def test_no_secret_reaches_a_log_the_page_or_a_download(desks, caplog, capfd, monkeypatch):
    monkeypatch.setenv("FAC_BERT_TOKEN", "the-owners-own-token")
    monkeypatch.setenv("FAC_BERT_HOOK_SECRET", "the/gateways-own-secret")
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.ERROR, "httpx")
    caplog.set_level(logging.ERROR, "httpcore")
    desk = desks.start(ELM)
    token = desk.invite("Ana")["token"]
    desk.stranger.get(desk.link)
    sms = {"secret": desk.keys.hook_secret, "from": "+447700900321", "message": "help"}
    for body, status in ((sms | {"message_id": "m1"}, 200), ({}, 422)):
        answer = desk.stranger.post(f"/hooks/smssync/{desk.keys.hook_secret}", data=body)
        assert answer.status_code == status
    paths = ["/", "/api/cases", "/api/changes", "/api/downloads/event.sqlite"]
    seen = b"".join(desk.ask("GET", path).content for path in paths).decode(errors="replace")
    folder = desk.path.with_name("flood.sqlite.desk")
    seen += caplog.text + "".join(capfd.readouterr()) + (folder / "keys.json").read_text()
    assert "+447700900321" in seen
    assert not [each for each in ("owners-own", "gateways-own", token) if each in seen]
    modes = [stat.S_IMODE(each.stat().st_mode) for each in (folder, folder / "keys.json")]
    assert modes == [0o700, 0o600]


def test_guesses_are_slowed_and_those_who_are_in_go_on(desks, monkeypatch):
    monkeypatch.setattr(guessing, "PAUSE_SECONDS", 0.01)
    desk = desks.start()
    token = desk.invite("Ana")["token"]
    tries = range(guessing.MAX_FAILURES + 2)
    answers = [desk.ask("GET", "/api/me", f"guess-{n}").status_code for n in tries]
    assert answers == [401] * guessing.MAX_FAILURES + [429] * 2
    assert [desk.ask("GET", "/api/me", each).status_code for each in (None, token)] == [200, 200]


def test_a_body_past_its_limit_is_refused(desks):
    desk, text = desks.start(ELM), "a" * 1_100_000
    assert desk.ask("POST", "/api/cases/C1/decisions", json={"note": text}).status_code == 413
    assert desk.ask("POST", "/api/posts", content=b" " * 10_000_001).status_code == 413


def test_with_a_host_it_speaks_only_https_by_a_certificate_that_it_keeps(desks):
    trusting = ssl.create_default_context()
    desk = desks.start(host="127.0.0.1", verify=trusting)
    certificate = desk.path.with_name("flood.sqlite.desk") / "certificate.pem"
    trusting.load_verify_locations(certificate)
    assert "Secure" in desk.stranger.get(desk.link).headers["set-cookie"]
    with pytest.raises(httpx.TransportError):
        desk.stranger.get(desk.url.replace("https", "http"))
    for given in ({}, {"certificate": certificate, "key": certificate.with_name("key.pem")}):
        desk.stop()
        desk.start(host="127.0.0.1", verify=trusting, **given)
        assert desk.invite(f"Ana {len(given)}")["link"].startswith(f"{desk.url}/?token=")


def test_behind_a_proxy_it_goes_by_the_proxys_address(desks):
    desk = desks.start(host="127.0.0.1", proxy="https://Desk.example/")
    headers = {"Host": "desk.example", "Origin": "https://desk.example"}
    invited = desk.ask("POST", "/api/team", json={"name": "Ana"}, headers=headers).json()
    assert invited["link"].startswith("https://desk.example/?token=")
    assert invited["code"].startswith("data:image/png")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"event": "posts.csv"}, "is no event"),
        ({"port": 70000}, "from 1 to 65535"),
        ({"proxy": "http://desk.example"}, "HTTPS address"),
        ({"certificate": "c.pem"}, "needs --host"),
        ({"event": "flood.sqlite"}, "has a desk already"),
        ({"port": None}, "port is in use"),
    ],
)
def test_a_desk_that_cannot_start_says_why(desks, options, words):
    desks.start()
    taken = {"port": desks.port} if options == {"port": None} else {}
    with pytest.raises(FacBertError, match=words), running(model=MODEL, **options | taken):
        pass
