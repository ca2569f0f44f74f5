"""As much of the Hub as `huggingface_hub` needs to upload and download, on loopback."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_invented"
NAME = r"(?P<name>[\w.-]+/[\w.-]+)"
API = rf"/api/(?P<kind>model|space)s/{NAME}"


@dataclass
class Repo:
    private: bool
    commits: list = field(default_factory=lambda: [{}])  # Each is all the files.

    @property
    def files(self):
        return self.commits[-1]

    def sha(self, number=-1):
        content = json.dumps({k: oid(v) for k, v in self.commits[number].items()}, sort_keys=True)
        return hashlib.sha1(content.encode()).hexdigest()

    def number(self, revision):
        shas = {self.sha(number): number for number in range(len(self.commits))}
        return -1 if revision in (None, "main") else shas.get(revision)


def oid(content):
    return hashlib.sha256(content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, value, status=200, **headers):
        body = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        for name, text in (headers | {"Content_Length": len(body)}).items():
            self.send_header(name.replace("_", "-"), str(text))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def route(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hub.requests.append(path)
        for pattern, (status, message) in hub.faults.items():
            if re.search(pattern, f"{path} {self.body[:200]}"):
                return self.answer({"error": message}, status) if status else None
        if path.startswith("/lfs/"):
            hub.blobs[path.removeprefix("/lfs/")] = self.body
            return self.answer({})
        is_known = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if path == "/api/validate-yaml":
            return self.answer({"errors": [], "warnings": []})
        if self.command in ("POST", "PUT") and not is_known:
            return self.answer({"error": "Invalid credentials"}, 401)
        if path == "/api/repos/create":
            return self.create(json.loads(self.body))
        for pattern, action in ROUTES.items():
            if match := re.fullmatch(pattern, path):
                parts = match.groupdict()
                repo = hub.repos.get((parts.pop("kind", None) or "model", parts["name"]))
                if repo is None or (repo.private and not is_known):
                    return self.answer({}, 404, X_Error_Code="RepoNotFound")
                if (number := repo.number(parts.pop("revision", None))) is None:
                    return self.answer({}, 404, X_Error_Code="RevisionNotFound")
                return action(self, repo, number, **parts)
        return self.answer({}, 404)

    do_GET = do_HEAD = do_POST = do_PUT = route  # noqa: N815

    def create(self, asked):
        kind, name = asked.get("type") or "model", f"{asked['organization']}/{asked['name']}"
        status = 409 if (kind, name) in self.server.repos else 200
        is_private = bool(asked.get("private")) or asked.get("visibility") == "private"
        self.server.repos.setdefault((kind, name), Repo(is_private))
        self.answer({"url": f"{self.server.url}/{'spaces/' * (kind == 'space')}{name}"}, status)

    def info(self, repo, number, name):
        siblings = [{"rfilename": path} for path in repo.commits[number]]
        self.answer(
            {"id": name, "sha": repo.sha(number), "private": repo.private, "siblings": siblings}
        )

    def tree(self, repo, number, name, folder):
        files = {} if folder else repo.commits[number]
        self.answer(
            [{"type": "file", "path": k, "size": len(v), "oid": oid(v)} for k, v in files.items()]
        )

    def settings(self, repo, number, name):
        asked = json.loads(self.body)
        repo.private = bool(asked.get("private")) or asked.get("visibility") == "private"
        self.answer({})

    def preupload(self, repo, number, name):
        def entry(path):
            mode = "lfs" if path.endswith((".safetensors", ".onnx")) else "regular"
            return {"path": path, "uploadMode": mode, "shouldIgnore": False}

        self.answer({"files": [entry(file["path"]) for file in json.loads(self.body)["files"]]})

    def batch(self, repo, number, name):
        objects = json.loads(self.body)["objects"]
        for each in objects:
            each["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{each['oid']}"}}
        self.answer({"objects": objects})

    def commit(self, repo, number, name):
        files = dict(repo.files)
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                files[value["path"]] = self.server.blobs[value["oid"]]
            elif line["key"] == "deletedFile":
                del files[value["path"]]
        repo.commits.append(files)
        url = f"{self.server.url}/{name}/commit/{repo.sha()}"
        self.answer({"commitUrl": url, "commitOid": repo.sha()})

    def resolve(self, repo, number, name, path):
        content, sha = repo.commits[number].get(path), repo.sha(number)
        if content is None:
            return self.answer({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=sha)
        return self.answer(content, ETag=f'"{oid(content)}"', X_Repo_Commit=sha)


REVISION = r"(?P<revision>[^/]+)"
ROUTES = {
    rf"{API}(?:/revision/{REVISION})?": Handler.info,
    rf"{API}/tree/{REVISION}(?P<folder>.*)": Handler.tree,
    rf"{API}/settings": Handler.settings,
    rf"{API}/preupload/main": Handler.preupload,
    rf"{API}/commit/main": Handler.commit,
    rf"/{NAME}\.git/info/lfs/objects/batch": Handler.batch,
    rf"/{NAME}/resolve/{REVISION}/(?P<path>.+)": Handler.resolve,
}


@contextmanager
def running_hub():
    """`faults` maps a pattern of requests to a status and a message. Status 0 drops the line."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        hub.url = f"http://127.0.0.1:{hub.server_port}"
        hub.repos, hub.blobs, hub.faults, hub.requests = {}, {}, {}, []
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.shutdown()
