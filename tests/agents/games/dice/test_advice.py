import pytest

from judged import SMALL_RULES, as_json, evaluate, refusal


def advice(*words):
    return as_json("advise", "dice", *SMALL_RULES, *words)


def chances(*words):
    return {move["move"]: move["win_chance"] for move in advice(*words)["moves"]}


def test_every_keep_is_listed_best_first_with_what_follows():
    moves = advice("--scores", "500,900", "--throw", "1 1 4 4 6 C")["moves"]
    keeps = ("C", "1", "1 C", "1 1", "1 1 C", "4 4 C", "1 4 4 C", "1 1 4 4 C")
    assert sorted(move["move"] for move in moves) == sorted(f"keep {keep}" for keep in keeps)
    assert [move["win_chance"] for move in moves] == sorted((move["win_chance"] for move in moves), reverse=True)
    (keep,) = (move for move in moves if move["move"] == "keep 1 1 C")
    following = advice("--scores", "500,900", "--turn", "1000", "--dice-left", "3")["moves"][0]
    assert (keep["then"], keep["win_chance"]) == (following["move"], following["win_chance"])


@pytest.mark.parametrize(
    "throw", [["11446c"], ["1,1,4,4,6,C"], ["c 6, 4 4 1 1 "], [*"11446C"], ["11446 chicken"], ["1-1-4-4-6-C"]]
)
def test_dice_are_read_as_people_type_them(throw):
    assert advice("--scores", "0, 0", "--throw", *throw) == advice("--scores", "0,0", "--throw", "1 1 4 4 6 C")


def test_a_blank_chicken_die_is_thrown_again_and_one_aside_is_not():
    blank, aside = (chances("--scores", "0,0", "--turn", "100", "--throw", throw) for throw in ("1 2 3 -", "1 2 3"))
    assert blank["keep 1"] > aside["keep 1"]
    for throw in ("1 2 3 blank", "1-2-3-blank", "1-23"):
        assert chances("--scores", "0-0", "--turn", "100", "--throw", throw) == blank


def test_the_last_turn_follows_from_the_scores_and_a_tie_loses():
    assert chances("--scores", "1500,2000", "--turn", "500", "--dice-left", "1") == pytest.approx(
        {"roll": 1 / 3, "bank": 0}
    )
    assert chances("--scores", "1500,2000", "--turn", "550", "--dice-left", "1") == pytest.approx(
        {"bank": 1, "roll": 1 / 3}
    )
    assert chances("--scores", "1500,2000", "--offer", "500,2,C")["steal"] == pytest.approx(1 - 16 / 36 * 2 / 3)


def test_a_seat_that_is_not_on_the_board_can_only_roll():
    assert list(chances("--scores", "0,900", "--offer", "900,5,c")) == ["roll"]
    assert list(chances("--scores", "0,900", "--turn", "450", "--dice-left", "1")) == ["roll"]
    assert "not on the board" in evaluate("advise", "dice", *SMALL_RULES, "--scores", "0,900", "--offer", "900,5").out


def test_a_keep_past_an_exact_target_is_shown_as_a_bust():
    moves = advice("--rule", "exact=true", "--scores", "1900,500", "--throw", "1 1 2 3 4 -")["moves"]
    assert [(move["move"], move["then"]) for move in moves] == [("keep 1", "bank"), ("keep 1 1", "bust")]
    assert moves[0]["win_chance"] == 1


def test_a_bust_is_said_so():
    assert advice("--scores", "0,0", "--throw", "23466-")["moves"] == []
    assert "It is a bust" in evaluate("advise", "dice", *SMALL_RULES, "--scores", "0,0", "--throw", "23466-").out


def test_the_table_says_whether_it_is_exact():
    two, three = (
        evaluate("advise", "dice", *SMALL_RULES, "--scores", scores, "--throw", "11146-", "--effort", 400).out
        for scores in ("0,0", "0,0,0")
    )
    assert "Values are exact" in two
    assert "±" not in two
    assert "Values are estimates" in three
    assert "% ± " in three


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Give the scores"),
        ("--scores 500", "2 to 8 scores"),
        ("--scores 510,0", "multiple of 50"),
        ("--scores 300,0", "first bank must be 500"),
        ("--scores 2000,0", "game is over"),
        ("--scores 0,0 --rule players=3", "needs 3 scores"),
        ("--scores 0,0 --throw 11447", "'7'"),
        ("--scores 0,0 --throw 114466", "6 regular dice"),
        ("--scores 0,0 --throw 11cc", "more than once"),
        ("--scores 0,0 --throw c", "they all come back"),
        ("--scores 0,0 --turn 300", "give the --throw"),
        ("--scores 0,0 --dice-left 3", "--turn"),
        ("--scores 500,900 --offer 650", "POINTS,DICE"),
        ("--scores 500,900 --offer 650,2 --throw 15", "only one of"),
        ("--scores 500,900 --offer 650,2 --rule steal=false", "steal=false"),
        ("--scores 0,0 --hand 6-6", "is for chickenfoot"),
    ],
)
def test_a_position_that_cannot_be_is_refused_by_its_cause(words, cause):
    assert cause in refusal("advise", "dice", *SMALL_RULES, *words.split())
