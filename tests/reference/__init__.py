"""Both games written plainly from their rules, sharing no code with the package.

They make no luck of their own: each move is handed its throw or deal, as a record writes it.
"""

from reference.chickenfoot import Chickenfoot
from reference.dice import Dice


def reference_game(record):
    if record.spec.game == "dice":
        return Dice(**record.spec.options)
    return Chickenfoot(record.start, **record.spec.rules)
