"""Headless Firefox by WebDriver BiDi. Playwright drives only its own build of it."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count

from conftest import require
from websockets.sync.client import connect

ESCAPE, CONTROL = "\ue00c", "\ue009"
PATIENCE = 120  # seconds
OFFLINE = {
    "network.dns.disabled": True,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.shield.optoutstudies.enabled": False,
    "nimbus.rollouts.enabled": False,
}


def waited(get):
    """The first true value that `get` gives."""
    for _ in range(20 * PATIENCE):
        with suppress(OSError, ValueError):
            if value := get():
                return value
        time.sleep(0.05)
    raise TimeoutError


class Tab:
    """Clicks and keys arrive as a user's do. `problems` holds all that the pages have logged."""

    def __init__(self, socket):
        self.socket, self.numbers, self.problems = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.numbers), "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(PATIENCE)))["type"] == "event":
            self.problems.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, path):
        self.send(
            "browsingContext.navigate", context=self.context, url=path.as_uri(), wait="complete"
        )
        self.until("!document.getElementById('inert')")

    def value(self, code):
        expression = f"(async () => JSON.stringify(await ({code}) ?? null))()"
        target = {"context": self.context}
        answer = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def until(self, code):
        return waited(lambda: self.value(code))

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({selector!r})].map(x => x.textContent)")

    def click(self, selector, times=1):
        element = f"document.querySelector({selector!r})"
        self.value(f"{element}.scrollIntoView({{block: 'center'}})")
        box = self.value(f"{element}.getBoundingClientRect()")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")] * times
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def press(self, *keys):
        moves = [("keyDown", key) for key in keys] + [("keyUp", key) for key in keys[::-1]]
        self._act("key", [{"type": kind, "value": key} for kind, key in moves])

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])


@contextmanager
def firefox(folder):
    """A tab that must log nothing. The profile and the downloads go to `folder`."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "Firefox")
    profile = folder / "profile"
    profile.mkdir()
    settings = {**OFFLINE, "browser.download.folderList": 2, "browser.download.dir": str(folder)}
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(x)});" for key, x in settings.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    environment = {**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # or it ignores that server
    with subprocess.Popen([*command, "--no-remote", "about:blank"], env=environment) as process:
        try:
            server = waited(lambda: json.loads((profile / "WebDriverBiDiServer.json").read_text()))
            with connect("ws://{ws_host}:{ws_port}/session".format(**server), proxy=None) as socket:
                yield (tab := Tab(socket))
                assert tab.problems == []
        finally:
            process.terminate()
