"""A daemon's HTTP interface, as an application would call it."""

import http.client
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from harness.daemon import Daemon
from harness.waiting import PATIENCE


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


class Api:
    """A path without a leading slash is one of the dictionary's. Redirects are not followed."""

    def __init__(self, daemon: Daemon, dictionary: str = "addresses") -> None:
        self.daemon = daemon
        self.dictionary = dictionary
        self.port = int(daemon.config["http"]["listen"].rpartition(":")[2])
        self.url = f"http://127.0.0.1:{self.port}"

    @property
    def token(self) -> str:
        source = self.daemon.config["http"].get("token", {"file": self.daemon.state / "token"})
        return Path(source["file"]).read_text().strip()

    def send(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None, **query: object
    ) -> Reply:
        """With no token unless `headers` has it. A dict is sent as JSON."""
        target = path if path.startswith("/") else f"/v1/dictionaries/{self.dictionary}/{path}"
        payload: Any = json.dumps(body).encode() if isinstance(body, dict) else body
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, f"{target}?{urlencode(query)}" if query else target, payload, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def call(self, method: str, path: str, body: object = None, **query: object) -> Reply:
        return self.send(method, path, body, {"Authorization": f"Bearer {self.token}"}, **query)

    def get(self, path: str, **query: object) -> Any:
        return self._json_of(self.call("GET", path, None, **query))

    def post(self, path: str, **members: object) -> Any:
        return self._json_of(self.call("POST", path, members))

    def lookup(self, string: str, **query: object) -> Any:
        return self.get("lookup", q=string, **query)

    def probe(self, path: str) -> int | None:
        """The status, or None while nothing listens."""
        try:
            return self.send("GET", path).status
        except ConnectionError:
            return None

    def roles(self) -> list[str]:
        return [shard["role"] for shard in self.get("/v1/status")["shards"]]

    def wait_ready(self, *roles: str) -> "Api":
        """With `roles`, also until the shards have those."""
        self.daemon.wait_until(
            lambda: self.probe("/readyz") == 200 and (not roles or self.roles() == list(roles)), f"being ready {roles}"
        )
        return self

    @staticmethod
    def _json_of(reply: Reply) -> Any:
        assert reply.status == 200, (reply.status, reply.body)
        return reply.json
