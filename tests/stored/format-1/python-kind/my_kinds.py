from pathlib import Path

from stepkey.problem.blocks import Text
from stepkey.problem.givens import Count, Givens
from stepkey.problem.kind import Form, Kind
from stepkey.wording import from_folder


class Season(Givens):
    wins: Count
    games: Count


def pose(g):
    yield Text("pose", wins=g.wins, games=g.games)


def solve(w, g):
    wins, games = w.given("W", g.wins), w.given("N", g.games)
    w.step("odds", wins / (games - wins), gave_probability=wins / games)


def draw(dice, setting):
    return Season(wins=dice.between(3, 18), games=dice.between(20, 40))


KIND = Kind(
    "odds",
    Season,
    pose,
    solve,
    parts="odds",
    forms=[Form("plain", "easy", draw, "odds")],
    example={"wins": 3, "games": 5},
    words=from_folder(Path(__file__).parent),
)
