"""Other programs' records as people really save them, whole and spoilt."""

import json

import pytest
from playing import bundled

from ruleboard.dsl.files import bundled_path
from ruleboard.interpreter import GameFileError, Record, loads
from ruleboard.interpreter.engine.sequences import play_line

MATE = '[Event "Club"]\n[White "Réti"]\n[Black "B"]\n[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n'
MATED = ["push f2 f3", "push e7 e5", "push g2 g4", "go d8 h4"]
SHUFFLE = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8"


@pytest.fixture
def replay(cli, home):
    def run(name, text, *flags):
        (home / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return cli("replay", name, *flags)

    return run


def lines(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


@pytest.mark.parametrize(
    "data",
    [
        MATE.encode("utf-8-sig"),
        MATE.encode("utf-16"),
        MATE.encode("cp1252"),
        MATE.replace("\n", "\r\n") + "\x1a",
        MATE.replace("\n", "\r"),
        MATE.replace("\n", " "),
        MATE.replace("\n", "\n\n"),
        "Games from the club, 1925\n\n" + MATE + "Annotated by a friend.\n",
        "% made by hand\n" + MATE.replace('"B"', "“B”").replace("0-1\n", "0–1\n"),
        MATE.replace(
            "2. g4", "{a\n\n[%clk 1] (comment} 2.g4?? $4 (2. e4 {)} (2. d4) *) ; oh\n2..."
        ),
    ],
    ids=range(10),
)
def test_a_file_is_read_however_it_was_saved(replay, data):
    (game,) = lines(replay("a.txt", data, "--all", "--json"))
    assert (game["history"], game["players"]) == (MATED, {"white": "Réti", "black": "B"})
    assert (game["outcome"]["rule"], game["warnings"]) == ("checkmate", [])


@pytest.mark.parametrize(
    ("name", "text", "title", "history"),
    [
        ("a.pdn", '[Event "x"]\n1. 11-15 22-18 2. 15x22 *', "English Draughts", "jump 15 22"),
        ("a.pgn", '[GameType "21,B,8,8,N1,0"]\n1.09-14', "English Draughts", "step 9 14"),
        ("a.pdn", '[FEN "B:W6,15,29-31:BK1."]\n1. 1x19', "English Draughts", "jump 10 19"),
        ("a.pgn", '[Result "34-30"]\n1. F5 D6\n3. C3 34-30', "Reversi", "place c3"),
        ("a.pgn", '[Event "x"]\n1. c4 e3', "Reversi", "place e3"),
        ("a.pgn", "1. c4 e5", "Chess", "push e7 e5"),
        ("a.pgn", '[Event "x"]\n1. d1-d7/g7 a7-a8(a9)', "Amazons", "shoot a8 a9"),
        ("a.pgn", '[Variant "Almost Chess"]\n1. Cc3', "Almost Chess", "go d1 c3"),
        ("a.sgf", "(;FF[4];B[pd](;W[dp])(;W[aa]))", "Go", "place d4"),
        ("a.sgf", "(;GM[1]SZ[9];B[ia];W[tt])", "Go", "pass"),
        ("a.sgf", "(;GM[2];B[fe];W[df])", "Reversi", "place d6"),
        ("a.sgf", "(;GM[18];W[djddgd])", "Amazons", "shoot d7 g7"),
        ("a.sgf", "(;GM[11]SZ[5];B[c2];W[swap-pieces];B[c2])", "Hex", "place c2"),
        ("a.sgf", "(;EV[null]SZ[5];W[cb])", "Hex", "place c2"),
        ("a.sgf", "(;EV[null]SZ[5];B[cb])", "Go", "place c4"),
        ("a.sgf", "(;SZ[5]KM[0.5];W[cb])", "Go", "place c4"),
        ("a.sgf", "(;SZ[5]AB[aa];W[cb])", "Go", "place c4"),
        ("a.pdn", "1. 11-15* 23-19!* 2. 8-11 0-0", "English Draughts", "step 8 11"),
        ("a.pgn", "1. e4+- e5+/= 2. d4± *", "Chess", "push d2 d4"),
    ],
)
def test_the_tags_or_else_the_moves_say_which_game_it_is(replay, name, text, title, history):
    ran = replay(name, text, "--json")
    assert (ran.json.get("game"), ran.err) == (title, "")
    assert ran.json["history"][-1] == history


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.pdn", '[GameType "20"]\n1. 32-28'),
        ("a.pdn", '[Event "x"]\n1. 32-28'),
        ("a.pgn", '[Variant "Atomic"]\n1. e4'),
        ("a.sgf", "(;GM[4];B[aa])"),
        ("a.txt", "f5d6c3d3"),
    ],
)
def test_an_unknown_game_asks_for_its_name(replay, name, text):
    ran = replay(name, text)
    assert ran.status == 1
    assert "--game" in ran.err


@pytest.mark.parametrize(
    ("game", "text", "lengths"),
    [
        ("reversi", "f5d6c3d3c4\nF5F6E6F4 33-31\nf5d6c3d3: +02", [5, 4, 4]),
        ("reversi", "f5; d6;c3 ; d3 is next\nd3", [4]),
        ("hex", (" ".join(x + y for x in "abcdef" for y in "123456789") + "\n") * 2, [54, 54]),
        ("connect_four", "4453\n445\n", [4, 3]),
        ("chess", "e4\ne5\n\nNf3\n", [3]),
        ("chess", "1. e4 e5\n2. Nf3\n1. d4 1-0\n1. c4", [3, 1, 1]),
        ("english_draughts", "# mine\n11-15, 24-20, 8-11", [3]),
        ("tic_tac_toe", "place a1 place b2", [2]),
    ],
)
def test_a_bare_list(replay, game, text, lengths):
    ran = replay("moves.txt", text, "--game", game, "--all", "--json")
    assert [len(each["history"]) for each in lines(ran)] == lengths


def test_a_variant_reads_its_parents_files(replay, home):
    (home / "mine.game").write_text("game Mine extends chess\ndrop fifty_moves\n")
    text = '[FEN "4k3/8/8/8/8/8/8/4K2R w K - 99 80"]\n80. O-O Ke7'
    assert replay("a.pgn", text, "--game", "mine.game", "--json").json["outcome"] is None


def test_the_two_swaps_and_a_site_that_exchanges_the_colours(replay):
    head = "(;FF[4]PB[Ann]PW[Bo]SZ[5]"
    pieces = replay("a.sgf", head + "GM[11];B[c2];W[swap-pieces];B[a1];W[resign])", "--json").json
    assert pieces["board"] == {"b3": ["white:stone"], "a1": ["black:stone"]}
    assert pieces["outcome"]["winners"] == ["black"]
    golem = replay("a.hsgf", head + "EV[hex.ch.1];W[cb];B[swap];W[aa];B[resign])", "--json").json
    assert golem == pieces
    friendly = head + "EV[null];W[cb];B[swap];W[aa];B[resign])"
    assert replay("a.hsgf", friendly, "--game", "hex", "--json").json == pieces
    for letter in "WB":
        sides = replay("a.sgf", f"{head}GM[11];B[c2];W[swap-sides];{letter}[a1])", "--json").json
        assert sides["board"] == {"c2": ["black:stone"], "a1": ["white:stone"]}
        assert sides["players"] == {"black": "Bo", "white": "Ann"}


def test_stones_are_set_up(replay):
    shown = replay("a.sgf", "(;SZ[5]KM[0.50];AB[aa:bb]AW[ee];AE[bb]PL[W])", "--json").json
    assert (set(shown["board"]), shown["mover"]) == ({"a5", "b5", "a4", "e1"}, "white")
    assert shown["options"] == {"size": 5, "komi": 0, "half_point": "yes"}


@pytest.mark.parametrize(
    ("name", "text", "winners"),
    [
        ("a.pgn", "1. e4 0-1", ["black"]),
        ("a.pgn", "1. e4 e5 1/2-1/2", []),
        ("a.pgn", '[Termination "Time forfeit"]\n1. e4 1-0', None),
        ("a.pdn", "1. 11-15 1-0", ["black"]),
        ("a.sgf", "(;SZ[5]RE[W+Resign];B[aa])", ["white"]),
        ("a.sgf", "(;SZ[5]RE[W+ Resign];B[aa])", ["white"]),
        ("a.sgf", "(;SZ[5]RE[W+3.5];B[aa])", None),
        ("a.pdn", '[FEN "W:W30,K9:B2."]\n0-1', None),
        ("a.pgn", '[Result "0-0"]\n\n0-0', None),
    ],
)
def test_a_result_ends_the_game_only_if_the_players_did(replay, name, text, winners):
    outcome = replay(name, text, "--json").json["outcome"]
    assert (outcome and outcome["winners"]) == winners


def test_a_result_that_the_rules_deny_is_a_warning(replay):
    ran = replay("a.pgn", MATE.replace("0-1", "1-0"))
    assert ran.status == 0
    assert "the file gives the result 1-0, but by these rules black wins" in ran.err


@pytest.mark.parametrize("komi", ["375", "2.75", "-4"])
def test_a_score_that_the_game_cannot_take_is_a_warning(replay, komi):
    ran = replay("a.sgf", f"(;SZ[5]KM[{komi}];B[aa])", "--json")
    assert ran.json["options"] == {"size": 5, "komi": 7, "half_point": "yes"}
    assert f"the option 'komi' cannot be '{komi}'" in ran.err


@pytest.mark.parametrize(
    ("more", "history"),
    [("W[bb]", ["place a5", "place b4"]), ("W[];B[bb]", ["place a5", "pass", "place b4"])],
)
def test_play_may_go_on_after_the_last_passes(replay, more, history):
    ran = replay("a.sgf", f"(;SZ[5];B[aa];W[];B[tt];{more})", "--json")
    assert (ran.json["history"], ran.json["outcome"]) == (history, None)
    assert "play went on after the passes" in ran.err


def test_a_slip_in_the_last_move_is_not_taken_for_a_score(replay):
    assert "there is no point '40'" in replay("a.pdn", "1. 11-15 24-40").err


def test_play_may_go_on_past_a_draw_that_nobody_claimed(replay, home):
    assert replay("a.pgn", SHUFFLE, "--json").json["outcome"]["rule"] == "repetition"
    ran = replay("a.pgn", SHUFFLE + " 5. e4 1-0", "--export", "a.record")
    assert "went on past a draw by the rule 'repetition'" in ran.err
    assert Record.load(home / "a.record").state.outcome.winners == ("white",)
    assert "'Qh4' is illegal" in replay("a.pgn", SHUFFLE + " 5. Qh4").err


@pytest.mark.parametrize(
    ("bad", "says"),
    [
        (
            "1. e4 f5\n2. Qh5 a6 *",
            ["game 2: at move 2 for black, 'a6' is illegal", "check", ":11:8", "11 | 2. Qh5"],
        ),
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 *", ["'Nd2' is ambiguous", "go b1 d2", "go f3 d2"]),
        ("1. f3 e5 2. g4 Qh4 3. a3", ["the game is over"]),
        ("1. e4 -- 2. d4 *", ["at move 1 for black, '--' is a null move"]),
        ("1. e4 {oh", ["this comment is never closed", ":10:7"]),
        ("1. e4 (1. d4", ["this variation is never closed"]),
        ("[Site nowhere\n1. e4 *", ['a tag is written [Name "value"]']),
        ('[FEN "8/8 w"]\n1. e4 *', ["it has 2 rows, and the board has 8"]),
        ("1. e4 \x1b[2J *", ["cannot read"]),
        ("{" + "long\n" * 220_000 + "} *", ["limit of 1 MB a game"]),
    ],
    ids=range(10),
)
def test_one_bad_game_does_not_stop_the_rest(replay, bad, says):
    ran = replay("a.pgn", f'{MATE}\n[Event "Bad"]\n{bad}\n\n{MATE}', "--all", "--json")
    games = lines(ran)
    assert [(game["number"], "error" in game) for game in games] == [(1, 0), (2, 1), (3, 0)]
    assert ran.status == 1
    assert not [words for words in says if words not in ran.err]
    assert "\x1b" not in ran.err


@pytest.mark.parametrize(
    ("bad", "says"),
    [
        ("(;SZ[5];B[aa]\n;W[aa])", ["game 2: at move 2 for white", ":3:3"]),
        ("(;SZ[5];B[zz])", ["'zz' is not on the board"]),
        ("(;SZ[5];B[aa];W[b", ["cut short"]),
        ("(;SZ[25])", ["size", "19"]),
        ("(;SZ[5];B[aa];AW[bb])", ["changes the board by hand"]),
    ],
)
def test_nor_does_one_in_a_collection(replay, bad, says):
    good = "(;GM[1]SZ[5]C[a (smile \\] ];B[aa])\n"
    ran = replay("a.sgf", f"{good}{bad}\n{good}", "--all")
    assert (ran.status, ran.out.splitlines()[-1]) == (1, "3 games, 1 could not be replayed")
    assert not [words for words in says if words not in ran.err]


def test_an_entry_that_has_only_tags_is_a_game_of_its_own(replay):
    games = lines(replay("a.pgn", f'[White "Ann"]\n[Black "Bob"]\n\n{MATE}', "--all", "--json"))
    assert [(game["players"]["white"], game["history"]) for game in games] == [
        ("Ann", []),
        ("Réti", MATED),
    ]
    assert len(lines(replay("a.pgn", MATE.replace("\n", "\n\n"), "--all", "--json"))) == 1


def test_one_game_of_a_file_past_the_limit_for_one(replay, cli):
    padded = MATE.replace("1. f3", "{" + "x" * 300_000 + "} 1. f3")
    ran = replay("a.pgn", padded * 4 + "1. d4 *", "--number", 5, "--json")
    assert ran.json["history"] == ["push d2 d4"]
    assert "holds 5 games" in cli("show", "a.pgn", "--number", 6).err
    assert "--number" in cli("show", "a.pgn").err


def test_playing_on_never_writes_over_the_file(cli, home):
    text = '[Event "x"]\n{a note\nmoves:\n}\n1. e4 e5 *\n'
    (home / "a.pgn").write_text(text)
    assert cli("play", "a.pgn", "--seats", "person", typed="Nf3\n").status == 0
    (saved,) = (home / "state").rglob("*.record")
    assert len(Record.load(saved).state.history) == 3
    for flags in (("play", "--save"), ("show", "--svg"), ("replay", "--export")):
        assert "holds games in PGN" in cli(flags[0], "a.pgn", flags[1], "a.pgn").err
    assert (home / "a.pgn").read_text() == text


@pytest.mark.parametrize(
    ("game", "line", "says"),
    [
        ("reversi", "d3c3b3b2f5a3a1c1e3", "4. a1 c1 5. e3 *"),
        ("amazons", "d1-d7/g7", "1. d1-d7/g7 *"),
        ("hex", "c2 d4", "GM[11]"),
        ("nightrider_chess", "Nxe7", '[Variant "Nightrider Chess"]'),
        ("cul_de_sac", "d4-d6 e5 horizontal", "1. walk d4 d6 wall e5 horizontal *"),
    ],
)
def test_a_game_is_written_in_its_usual_format(cli, home, game, line, says):
    Record(play_line(bundled(game).start(), line)).save(home / "a.record")
    assert cli("replay", "a.record", "--export", "out").status == 0
    assert says in (home / "out").read_text()
    ours, theirs = (cli("replay", name, "--json").json for name in ("a.record", "out"))
    assert (theirs["game"], theirs["history"]) == (ours["game"], ours["history"])


def test_a_game_keeps_its_occasion_when_it_is_written_again(replay):
    assert '[Event "Club"]' in replay("a.pgn", MATE, "--export", "-").out


def test_a_notation_line_has_no_bearing_on_play():
    head, _, rest = bundled_path("go").read_text().partition("\nnotation ")
    assert loads(head + rest[rest.index("\n") :])._fingerprint == bundled("go")._fingerprint
    assert loads("game V extends go\nvar notation: 0..3\nafter place: notation = 1")


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("notation ggf: GM = 1", "choose from pgn, pdn, sgf"),
        ("notation sgf: SZ = siez", "did you mean 'size'"),
        ("notation pgn: FEN = {turns since place}", "there is no variable"),
        ("notation sgf: points = 3", "points = named"),
    ],
)
def test_a_faulty_notation_line(line, says):
    with pytest.raises(GameFileError, match=says):
        loads(f"game V extends go\n{line}")
