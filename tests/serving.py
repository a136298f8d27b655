"""A real server on a free loopback port, and scripts that sit at it."""

import threading
from contextlib import contextmanager

import httpx

from chicken_agents.apps.study.study_file import read_study
from chicken_agents.apps.web.server import Server, listen, open_site
from chicken_agents.apps.web.site import Settings
from chicken_agents.evaluation.grading.judges import LEAST_EFFORT

SHORT_DICE = {"target": 1000, "opening": 300}
STUDY = """
name = "Trial"
game = "dice"
opponents = ["novice", "heuristic"]
games = 2
[rules]
target = 1000
opening = 300
"""
PATIENCE = 300  # seconds; a first run compiles the agents


def client_for(address):
    return httpx.Client(base_url=address, timeout=PATIENCE, trust_env=False)


@contextmanager
def serving(data, **settings):
    """Yields a client whose `site` is the server's own."""
    with listen("127.0.0.1", 0) as listener, open_site(Settings(data, **{"effort": LEAST_EFFORT} | settings)) as site:
        server = Server(site)
        thread = threading.Thread(target=server.run, args=([listener],))
        with client_for(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
            client.site = site
            thread.start()
            try:
                yield client
            finally:
                server.should_exit = True
                thread.join()


def ask_for_game(client, game="dice", seats=("Ann", "@novice"), rules=None, **more):
    """A seat is a person's name, or an agent's after an @."""
    wanted = [{"agent": seat[1:]} if seat.startswith("@") else {"name": seat} for seat in seats]
    rules = {"dice": SHORT_DICE, "chickenfoot": {"rounds": 2}}.get(game, {}) if rules is None else rules
    return client.post("/api/games", json={"game": game, "rules": rules, "seats": wanted, **more})


def new_game(client, *arguments, **keywords):
    """The people's seats."""
    seats = ask_for_game(client, *arguments, **keywords).raise_for_status().json()["seats"]
    return [Chair(client, seat["token"]) for seat in seats if seat["token"]]


def plan_in(folder, text=STUDY):
    (path := folder / "study.toml").write_text(text)
    return read_study(path)


def join(client, name):
    return client.post(f"/api/studies/{client.site.study.token}/people", json={"name": name}).json()["token"]


def next_game(client, person):
    return Chair(client, client.post(f"/api/people/{person}/next", json={}).json()["token"])


def cautious(choices):
    """Keeps the most, and banks when it may."""
    best = max(choices, key=lambda choice: (choice.get("points", 0), choice["move"] == "bank"))
    return [best["move"], *best.get("then", [])[-1:]]


class Chair:
    def __init__(self, client, token):
        self.client, self.token, self.received = client, token, []

    def get(self, path="", **query):
        return self._note(self.client.get(f"/api/seats/{self.token}{path}", params=query))

    def post(self, path, **body):
        return self._note(self.client.post(f"/api/seats/{self.token}{path}", json=body))

    def _note(self, response):
        self.received.append(response.text)
        return response

    def look(self):
        return self.get().raise_for_status().json()

    def wait_for_turn(self, news=None):
        news = news or self.look()
        while not news["choices"] and not news["over"]:
            news = self.get("/news", after=news["made"], wait=20).raise_for_status().json()
            assert not news["trouble"]
        return news

    def move(self, news):
        return self.post("/moves", after=news["made"], moves=cautious(news["choices"])).raise_for_status().json()

    def play(self, most=10_000):
        """Plays to the end, or for `most` requests."""
        news = self.wait_for_turn()
        for _ in range(most):
            if news["over"]:
                break
            news = self.wait_for_turn(self.move(news))
        return news
