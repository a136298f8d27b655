"""The rules of Chicken Dice in words, for the browser's rules panel and the terminal's help.

A new option needs a label and a sentence here. A new scoring combination needs neither.
"""

from chicken_agents.core.presenter import Rule, counted
from chicken_envs.games.dice.scoring import COMBINATIONS
from chicken_envs.games.dice.spec import Dice

LABELS = {
    "target": "Points to win",
    "opening": "Least first bank",
    "bonus": "Bonus for using all the dice",
    "steal": "Turns can be stolen",
    "exact": "Hit the target exactly",
    "final_round": "The others get a last turn",
    "dice": "Regular dice",
    "chicken_faces": "Chickens on the chicken die",
    "sets": "Four or more alike",
    "double": "each die doubles",
    "triples": "only full threes",
    "add": "each die adds the three's score",
    "fixed": "1,000, 2,000, 3,000",
    "three_ones": "Three 1s",
    **{option: combination.name.capitalize() for option, combination in COMBINATIONS.items()},
    "least_bank": "Least bank",
    "preset": "Game",
    "farkle": "Farkle, as boxed",
    "simple-farkle": "Simple Farkle",
}
_SETS = {
    "double": "Each die past three alike doubles their score.",
    "triples": "Only full threes make a set. A spare 1 or 5 scores as a single, and other spares cannot be kept.",
    "add": "Each die past three alike adds the score of the three once more.",
    "fixed": "Four alike score 1,000, whatever their face, and each further die adds 1,000.",
}
_SHOTS = "Shots: if a thief banks, the robbed player takes one. If a thief busts, the thief does. They change no score."


def rules_of(spec: Dice) -> list[Rule]:
    """Every rule in force."""
    rules = spec.rules
    sentences = [*_turn(spec), *_ending(spec)]
    shots = _SHOTS if rules["steal"] else "Shots come only from steals, so nobody takes one in this game."
    return [*(Rule(text) for text in sentences if text), *_scoring(spec), Rule(shots, extra="shots")]


def _turn(spec: Dice) -> list[str]:
    rules, chickens = spec.rules, spec.rules["chicken_faces"]
    dice = counted(rules["dice"], "regular die", "regular dice")
    chicken_die = f"a chicken die, which has a chicken on {chickens} of its 6 faces" if chickens else "no chicken die"
    bonus = f"a bonus of {rules['bonus']:,}" if rules["bonus"] else "no bonus"
    return [
        f"{spec.players} players take turns, with {dice} and {chicken_die}.",
        "Roll, keep at least one die that scores, then roll the rest or bank the turn's points. "
        "If nothing in a throw scores, you bust and lose them.",
        f"Every die that you keep must score, and sets count within one throw only. {_SETS[rules['sets']]}",
        "A keep scores the best way to split its dice." + " The chicken joins only dice of one face." * bool(chickens)
        if any(rules[option] for option in COMBINATIONS)
        else "",
        "A kept chicken stays aside. If you leave it, or it is blank, it is thrown again." if chickens else "",
        f"Keeping the last regular die brings all the dice back, with {bonus}.",
        f"Your first bank must be {rules['opening']:,} or more. That puts you on the board."
        if rules["opening"]
        else "Your first bank can be of any size.",
        f"No bank may be under {rules['least_bank']:,}{', unless it lands on the target' * rules['exact']}."
        if rules["least_bank"]
        else "",
        f"{'Once on the board, you' if rules['opening'] else 'You'} may steal the turn just banked: you start from its "
        "points, and throw only the dice that it left. The banker keeps the points too."
        if rules["steal"]
        else "Turns cannot be stolen.",
    ]


def _ending(spec: Dice) -> list[str]:
    target = f"{spec.rules['target']:,}"
    if spec.rules["exact"]:
        return [
            f"Bank exactly {target} to win at once. A keep that takes you past it, with any bonus, is a bust.",
        ]
    if spec.rules["final_round"]:
        return [
            f"Once somebody banks {target} or more, everyone else has one last turn. Then the highest score wins.",
            "Of equal scores, the one that was reached first wins.",
        ]
    return [f"The first bank to reach {target} wins at once."]


def _scoring(spec: Dice) -> list[Rule]:
    """Examples, with the points that the engine gives them. One that cannot be kept under these rules is left out."""
    examples = [
        ("1", "A single 1"),
        ("5", "A single 5"),
        ("4 4 4", "Three alike, 100 times their face"),
        ("4 4 4 4", "Four alike"),
        ("4 4 4 4 4", "Five alike"),
        ("4 4 4 4 4 4", "Six alike"),
        ("C", "The chicken alone"),
        ("4 4 C", "The chicken joins two or more alike"),
    ]
    points = {keep.name.removeprefix("keep "): keep.points for keep in spec.keeps}
    rows = [Rule(f"{what}: {points[dice]:,}", dice) for dice, what in examples if dice in points]
    if "1 1 1" in points:
        as_singles = ", but they count 300 as single 1s" * (spec.rules["three_ones"] < points["1 1 1"])
        rows.insert(3, Rule(f"Three 1s: {spec.rules['three_ones']:,}{as_singles}", "1 1 1"))
    for option, (name, ways) in COMBINATIONS.items():
        if spec.rules[option]:
            rows.append(Rule(f"{name.capitalize()}: {spec.rules[option]:,}", " ".join(map(str, ways[-1]))))
    return rows
