"""Stand-ins for engines that Debian lacks. Each has the habits that its model's source or protocol shows.

Usage: stand_ins.py lc0|yaneuraou|xboard LOG [HABIT...]. The log gets the process id, then every command received.
With the habit `waits`, loading goes on until a file exists that is named as the log with ".loaded" added.
"""

import os
import sys
import time
from pathlib import Path

import chess

KIND, LOG, *HABITS = sys.argv[1:]


def send(*lines):
    print(*lines, sep="\n", flush=True)


def commands():
    with Path(LOG).open("a", encoding="utf-8", buffering=1) as log:
        print("pid", os.getpid(), Path.cwd(), file=log)
        for line in sys.stdin:
            print(line.strip(), file=log)
            if line.strip() == "quit":
                return
            if line.split():
                yield line.split()


def load(sign_of_life=lambda: None):
    while "waits" in HABITS and not Path(f"{LOG}.loaded").exists():
        sign_of_life()
        time.sleep(0.05)


def first_move(board):
    return min((move.uci() for move in board.legal_moves), default="(none)")


def lc0():
    board, may_ponder, answer = chess.Board(), False, None
    for words in commands():
        if words[0] == "uci":
            send("id name Lc0 v0.32.1", "option name Ponder type check default false")
            send("option name WeightsFile type string default <autodiscover>", "uciok")
        elif words[:3] == ["setoption", "name", "Ponder"]:
            may_ponder = words[-1] == "true"
        elif words[0] == "setoption":
            send(f"error Invalid value: {words[-1]}")
        elif words[0] == "ucinewgame" and "no-network" in HABITS:
            send("error Network weights file not found.")
            time.sleep(600)
        elif words[0] == "ucinewgame":
            load()
        elif words[0] == "isready":
            send("readyok")
        elif words[0] == "position":
            split = words.index("moves") if "moves" in words else len(words)
            board = chess.Board(" ".join(words[2:split]) or chess.STARTING_FEN)
            for move in words[split + 1 :]:
                board.push_uci(move)
        elif words[0] == "go" and "no-memory" in HABITS:
            send("error CUDA error: out of memory")
        elif words[:2] == ["go", "ponder"] and not (may_ponder and board.move_stack):
            send("error Ponder is not enabled but the ponder search is requested.")
        elif words[0] == "go":
            after = board.copy()
            after.push_uci(move := first_move(board))
            send(f"info depth 1 nodes 2 score cp 10 pv {move}")  # It counts the root among its nodes.
            answer = f"bestmove {move} ponder {first_move(after)}"
        if answer and words[0] in ("go", "stop", "ponderhit") and not {"ponder", "infinite"} & set(words):
            send(answer)
            answer = None


def yaneuraou():
    """It plays its rook to and fro, and reports as its time all that it may spend on the move."""
    plies = 0
    for words in commands():
        if words[0] == "usi":
            send("id name YaneuraOu NNUE", "usiok")
        elif words[0] == "isready":
            load(lambda: send(""))
            send("readyok")
        elif words[0] == "position":
            plies = len(words[3:])
        elif words[0] == "go":
            given, side = dict(zip(words[1::2], words[2::2], strict=False)), "bw"[plies % 2]
            budget = sum(int(given.get(name, 0)) for name in (f"{side}time", f"{side}inc", "byoyomi"))
            move = ("2h3h", "8b7b", "3h2h", "7b8b")[plies % 4]
            send(f"info depth 1 time {budget} score cp 0 pv {move}", f"bestmove {move}")


def xboard():
    board, has_played = chess.Board(), False
    for words in commands():
        if words[0] == "protover":
            send("feature done=0")
            load()
            send(f"feature ping=1 setboard=1 usermove=1 reuse={int('single-use' not in HABITS)} done=1")
        elif words[0] == "ping":
            send(f"pong {words[1]}")
        elif words[0] == "new":
            if has_played and "single-use" in HABITS:
                sys.exit("this process cannot play a second game")
            board = chess.Board()
        elif words[0] == "setboard":
            board = chess.Board(" ".join(words[1:]))
        elif words[0] == "usermove":
            board.push_uci(words[1])
        elif words[0] == "go":
            board.push_uci(move := first_move(board))
            has_played = True
            send(f"move {move}")


if __name__ == "__main__":
    {"lc0": lc0, "yaneuraou": yaneuraou, "xboard": xboard}[KIND]()
