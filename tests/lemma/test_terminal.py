"""A whole game between three people, on a real pseudo-terminal."""

from terminal import Terminal


def say(terminal, prompt, line, *expected):
    terminal.answer(prompt, f"{line}\r")
    for text in expected:
        terminal.wait(text)


def test_three_people_play_resume_adjourn_and_play_their_game():
    table = Terminal("lemma", "--players", "Ann,Bob,Cy", "--save", "friday.lemma")
    table.answer("Ann>", "may place when piece is red and to in corn\t")
    say(table, "in corners", "", "Reads as: You may place a red disk on a corner")
    say(table, "example>", "place red a5", "Rule 1 is accepted.")
    say(table, "Bob>", "may place when piece is green => place green e5", "Rule 2 is accepted.")

    clash = "never place when to in corners"
    quoted = "Rule 1, by Ann: You may place a red disk on a corner"
    say(table, "Cy>", f"{clash} => place green d5", "Refused: a contradiction.", quoted)
    table.answer("Cy>", "\x1b[A")
    table.answer(f"Cy> {clash} => place green d5", "\x7f" * 25)
    say(table, "Cy> never place when to in", "{a5, i5} => place green d5", "Rule 3 is accepted.")
    say(table, "Ann>", "never place when to in {e1, e9} => green f5", "leaves rule 1 dormant")
    assert table.coloured
    say(table, "Bob>", "give up", "Out of the game: Bob.")
    table.wait("Cy>", last=True)
    table.child.close(force=True)

    table = Terminal("lemma", "friday.lemma")
    table.wait("(Ann; dormant)")
    say(table, "Cy>", "may step => step f5 f6", "Rule 5 is accepted.")
    say(table, "Ann>", "adjourn")
    say(table, "(yes/no)", "yes", "Winners: Ann and Cy.")
    say(table, "table>", "export ours", "ruleboard play ours.game")
    say(table, "table>", "quit")
    assert table.finish() == 0

    game = Terminal("play", "ours.game", "--seats", "person")
    say(game, "first>", "place red e9", "is illegal")
    say(game, "first>", "step f6 g6")
    say(game, "third>", "place green c5")
    say(game, "first>", "quit")
    assert game.finish() == 0
