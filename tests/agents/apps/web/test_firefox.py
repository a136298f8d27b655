"""A whole game of each kind in Firefox, from the lobby to the coach.

Playwright drives only its own build of Firefox, so this speaks Marionette, the protocol that every build has.
"""

import json
import shutil
import socket
import subprocess
import time

import pytest

from browsing import OFFERED, tile_in
from serving import PATIENCE, SHORT_DICE, Chair, cautious

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # with no proxy either, it reaches nothing but the address that it is given
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 1,
}

pytestmark = pytest.mark.skipif(not PROGRAM, reason="Firefox is not installed")


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._receive()  # its greeting
        self.ask("NewSession", timeouts={"implicit": 1000 * PATIENCE})

    def _receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **arguments):
        message = json.dumps([0, 0, f"WebDriver:{command}", arguments])
        self.stream.write(f"{len(message)}:{message}".encode())
        self.stream.flush()
        *_, error, answer = self._receive()
        assert not error
        return answer and answer.get("value")

    def evaluate(self, expression):
        return self.ask("ExecuteScript", script=f"return {expression}", args=[])

    def has(self, selector):
        return self.evaluate(f"Boolean(document.querySelector({json.dumps(selector)}))")

    def wait_for(self, selector):
        (element,) = self.ask("FindElement", using="css selector", value=selector).values()
        return element

    def press(self, selector):
        """A real click, which fails if anything lies over the control."""
        self.ask("ElementClick", id=self.wait_for(f":is({selector}):not([aria-disabled=true])"))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile")
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    port = profile / "MarionetteActivePort"
    with subprocess.Popen([PROGRAM, "--headless", "--marionette", "--no-remote", "--profile", profile]) as process:
        try:
            while not (port.exists() and port.read_text()):
                assert process.poll() is None
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE + 10) as line:
                yield Firefox(line.makefile("rwb"))
        finally:
            process.terminate()


def move(firefox, choices):
    first, *then = cautious(choices)
    verb, _, what = first.partition(" ")
    if verb == "keep":
        for face in what.split() * (len(choices) > 1):
            firefox.press(f".thrown[value='{face}'][aria-pressed=false]")
    elif verb == "play":
        firefox.press(f".in-hand[value='{tile_in(first)}']")
        if sum(tile_in(choice["move"]) == tile_in(first) for choice in choices) == 1:
            return
    firefox.press(f"#dock button[value='{then[0] if then else first}']")


@pytest.mark.parametrize(("game", "rules"), [("dice", SHORT_DICE), ("chickenfoot", {"rounds": 1, "hand_size": 5})])
def test_a_whole_game_in_firefox(server, firefox, game, rules):
    firefox.ask("Navigate", url=f"{server.base_url}/static/lost.html")
    for name, value in {"options": {"pace": "instant"}, "setup": {"game": game, "rules": {game: rules}}}.items():
        firefox.evaluate(f"localStorage.setItem('chicken.{name}', '{json.dumps(value)}')")
    firefox.ask("Navigate", url=str(server.base_url))
    firefox.press("#setup:not([hidden]) #start")
    while firefox.wait_for(OFFERED) and not firefox.has("#notice .card"):
        ann = Chair(server, firefox.evaluate("location.pathname").split("/")[2])
        move(firefox, ann.look()["choices"])

    scores = firefox.evaluate("[...document.querySelectorAll('#players .score')].map((score) => score.textContent)")
    assert ann.look()["over"]
    assert scores == [f"{score:,}" for score in ann.look()["frames"][-1]["view"]["scores"]]
    firefox.press("#notice a[href$=coach]")
    firefox.wait_for("#felt[aria-busy=false]")
    assert firefox.has("#graph .curve")
    assert firefox.has("#trouble:empty")
