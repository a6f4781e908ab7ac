"""A stand-in for the few routes of the Hugging Face Hub that encdec calls, on loopback."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "a" * 40


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}  # name → path → content
        self.created = []
        self.creation_status = 200
        self.refusal = "Not on this plan"
        self.hardware = {}  # name → what an existing Space runs on
        self.startup_reports = 0  # ZeroGPU's device service hears one from each app that has a GPU function


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, body, status=200, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content_Length": len(body)}).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_GET(self):
        route = re.match(
            r"(?:/api/(?:models|spaces))?/([^/]+/[^/]+)/?(\w*)/?[^/]*/?(.*)", urlsplit(self.path).path
        )
        files = self.server.repositories.get(route and route[1])
        if files is None:
            self.reply({"error": "Repository not found"}, 404, X_Error_Code="RepoNotFound")
        elif route[2] == "resolve":
            content = files[unquote(route[3])]
            self.reply(content, ETag=f'"{hashlib.sha1(content).hexdigest()}"', X_Repo_Commit=COMMIT)
        elif route[2] == "tree":
            self.reply(
                [
                    {"type": "file", "path": p, "size": len(c), "oid": hashlib.sha1(c).hexdigest()}
                    for p, c in files.items()
                ]
            )
        else:
            runtime = {"stage": "RUNNING", "hardware": {"requested": self.server.hardware.get(route[1])}}
            siblings = [{"rfilename": path} for path in files]
            self.reply({"id": route[1], "sha": COMMIT, "siblings": siblings, "runtime": runtime})

    do_HEAD = do_GET

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/repos/create":
            request = json.loads(body)
            name = f"{request['organization']}/{request['name']}"
            hub.created.append(request)
            if hub.creation_status == 200:
                hub.repositories.setdefault(name, {})
                self.reply({"url": f"{hub.url}/spaces/{name}"})
            else:
                self.reply({"error": hub.refusal}, hub.creation_status, Content_Type="application/json")
        elif self.path == "/startup-report":
            hub.startup_reports += 1
            self.reply({})
        elif "/preupload/" in self.path:
            listed = json.loads(body)["files"]
            self.reply(
                {
                    "files": [
                        {"path": f["path"], "uploadMode": "regular", "shouldIgnore": False} for f in listed
                    ]
                }
            )
        elif "/commit/" in self.path:
            name = "/".join(self.path.split("/")[3:5])
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    hub.repositories[name][line["value"]["path"]] = base64.b64decode(line["value"]["content"])
                elif line["key"] == "deletedFile":
                    del hub.repositories[name][line["value"]["path"]]
            self.reply({"commitUrl": f"{hub.url}/spaces/{name}/commit/{COMMIT}", "commitOid": COMMIT})
        else:
            self.reply({})
