"""The boards to choose from: those that ship, and any in the data folder's `boards`."""

from itertools import count
from pathlib import Path

from companion.engine.errors import Refusal
from companion.engine.values import numbered_lines, plain, read_choice
from companion.games.rumble.rules.board import BOARD_FORMAT, Board, parse_board
from companion.store.home import read_text_file, write_whole

SHIPPED = Path(__file__).with_name("board_files")


class Boards:
    """A board file with a mistake is left out, and `problems` says why."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self.all: list[Board] = []
        self.problems: list[str] = []
        for path in (*sorted(SHIPPED.glob("*.txt")), *sorted(home.glob("boards/[!.]*"))):
            try:
                self._add(parse_board(read_text_file(path)))
            except Refusal as refusal:
                self.problems.append(f"{path.name}: {refusal}")

    def _add(self, board: Board) -> None:
        if any(plain(board.name) == plain(other.name) for other in self.all):
            raise Refusal(f"Another board is already called {board.name}: change its name line.")
        self.all.append(board)

    def save(self, board: Board) -> None:
        """Keep a new board as a file of the user's own."""
        if any(plain(board.name) == plain(other.name) for other in self.all):
            raise Refusal(f"Another board is already called {board.name}: choose another name.")
        lines = [
            f"Railbird board {BOARD_FORMAT}",
            f"name: {board.name}",
            "",
            *map(" ".join, board.picture),
        ]
        paths = (self._home / "boards" / f"board-{number}.txt" for number in count(1))
        write_whole(next(path for path in paths if not path.exists()), "\n".join(lines) + "\n")

    def named(self, name: str | None) -> Board:
        """With no name, the default board."""
        names = [board.name for board in self.all]
        return self.all[0 if name is None else names.index(read_choice(name, "The board", names))]


def check_board_file(text: str) -> tuple[dict[str, object], str] | None:
    """A board's shape, as JSON and as a sentence. None if the text is not headed as a board."""
    _, heading = next(numbered_lines(text), (1, ""))
    if not plain(heading).startswith("railbird-board"):
        return None
    board = parse_board(text)
    shape: dict[str, object] = {"board": board.name, "rows": board.rows, "columns": board.columns}
    sentence = f"{board.name} is a good board: {board.rows} rows by {board.columns} columns."
    return shape | {"picture": board.picture}, sentence
