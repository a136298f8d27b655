"""The rules of Chickenfoot in words, for the browser's rules panel and the terminal's help.

A new option needs a label and a sentence here.
"""

from chicken_agents.core.presenter import Rule, counted
from chicken_envs import Spec

LABELS = {
    "max_pip": "Highest double in the set",
    "hand_size": "Tiles in a hand",
    "rounds": "Rounds",
    "opening_arms": "Tiles on the opening double",
    "double_blank": "Points for holding the 0-0",
    "opening_double": "The round's double",
    "hunt": "is played from a hand",
    "set_out": "is set out before the deal",
    "draw": "When you cannot play",
    "one": "draw one tile",
    "until_fit": "draw until a tile fits",
    "toes": "Toes on a later double",
    "preset": "Set",
    "double-nine": "Double-nine, as boxed",
    "double-twelve": "Double-twelve, as boxed",
}
_OPENINGS = {
    "hunt": "If nobody holds it, everyone draws in turn until it comes up.",
    "set_out": "It is set out before the deal, and the players take turns to start a round.",
}
_DRAWS = {"one": "draw one tile, and play it if it fits", "until_fit": "draw until a tile fits, and play it"}


def rules_of(spec: Spec) -> list[Rule]:
    """Every rule in force."""
    rules = spec.rules
    highest = f"{rules['max_pip']}-{rules['max_pip']}"
    order = f"first the {highest}, then the next one down" if rules["rounds"] > 1 else f"the {highest}"
    sentences = [
        f"{spec.players} players are each dealt {counted(rules['hand_size'], 'tile')}, from a set that goes up to the "
        f"{highest}. The rest are the boneyard.",
        f"A round opens with a double: {order}. {_OPENINGS[rules['opening_double']]}",
        "On your turn, match a tile from your hand to an open end. Ends that show the same number are equally good, "
        "so the tile goes to the one with most room.",
        f"The opening double is owed {counted(rules['opening_arms'], 'tile')}. Any later double is owed "
        f"{rules['toes']}, the toes of the chicken's foot. Nothing else may be played until they are down.",
        f"If you can play, you must. Otherwise {_DRAWS[rules['draw']]}. With an empty boneyard, pass.",
        "A round ends when a hand is empty. It also ends, blocked, when the boneyard is empty and nobody can play, "
        "often because a double is owed a tile that nobody has.",
        f"Everyone then adds the pips left in their hand. The 0-0 counts {rules['double_blank']}.",
        f"The lowest total after {counted(rules['rounds'], 'round')} wins. Equal totals share the win.",
    ]
    return [Rule(text) for text in sentences]
