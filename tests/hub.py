"""A stand-in for the few routes of the Hugging Face Hub that encdec calls, on loopback.

Its statuses and bodies are those that huggingface_hub's source expects.
"""

import base64
import hashlib
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "a" * 40
LICENCES = ("mit", "apache-2.0", "cc0-1.0", "cc-by-4.0", "cc-by-sa-4.0")


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}  # name → path → content
        self.created = []
        self.private = set()
        self.silent = threading.Event()  # while it is set, nothing is answered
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
        while self.server.silent.is_set():
            time.sleep(0.05)
        route = re.match(
            r"(?:/api/(?:models|spaces))?/([^/]+/[^/]+)/?(\w*)/?[^/]*/?(.*)", urlsplit(self.path).path
        )
        files = self.server.repositories.get(route and route[1])
        if files is None:
            self.reply({"error": "Repository not found"}, 404, X_Error_Code="RepoNotFound")
        elif route[2] == "revision" and self.path.split("?")[0].rpartition("/")[2] not in (
            "main",
            "v1",
            COMMIT,
        ):
            self.reply({"error": "Revision not found"}, 404, X_Error_Code="RevisionNotFound")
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
            self.reply(
                {
                    "id": route[1],
                    "sha": COMMIT,
                    "host": f"https://{route[1].replace('/', '-')}.hf.space",
                    "siblings": siblings,
                    "runtime": runtime,
                    "sdk": next(
                        (r["sdk"] for r in self.server.created if route[1].endswith(r["name"])), None
                    ),
                    "private": route[1] in self.server.private,
                }
            )

    do_HEAD = do_GET

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/repos/create":
            request = json.loads(body)
            name = f"{request['organization']}/{request['name']}"
            hub.created.append(request)
            if name in hub.repositories:
                self.reply(
                    {"error": "You already created this space repo", "url": f"{hub.url}/spaces/{name}"}, 409
                )
            elif hub.creation_status == 200:
                hub.repositories[name] = {}
                hub.private |= (
                    {name} if request.get("visibility") == "private" or request.get("private") else set()
                )
                self.reply({"url": f"{hub.url}/spaces/{name}"})
            else:
                self.reply({"error": hub.refusal}, hub.creation_status, Content_Type="application/json")
        elif self.path == "/api/validate-yaml":
            named = re.findall(r"^license: (.*)", json.loads(body)["content"], re.MULTILINE)
            errors = [{"message": f'"license" must be one of {LICENCES}'} for n in named if n not in LICENCES]
            self.reply({"errors": errors, "warnings": []}, 400 if errors else 200)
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
            self.reply({"error": "No such route"}, 404)
