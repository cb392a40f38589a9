"""The score taker: hears a game line by line, and keeps its score."""

import re
from typing import Literal

from node.games.common.likeness import is_like, resembles_any
from node.games.common.typed import folded
from node.games.kit import AnyKit
from node.text import listed, quoted
from node.transcripts.lines import (
    LONGEST_LINE,
    Saying,
    reason_for_leaving,
    sayings,
    seat_named,
    without_comment,
)
from node.transcripts.read_outs import ReadOuts
from node.transcripts.score import Act, Score
from node.transcripts.setup import Setup, checked_draw, checked_options
from protocol.games.contract import IllegalMove, MalformedMove, MoveError

Heard = Literal["nothing", "talk", "read-out", "act", "undo"]

_NO_PART_OF_A_NAME = re.compile(
    r"is|was|are|say|says|said|to|you|this|that|example|moves?|with|by|like|follows|then|were"
    r"|have|could|should|would"
)


class Scorer:
    def __init__(self, kit: AnyKit, setup: Setup) -> None:
        """Raises WrongCall."""
        self.kit = kit
        self.options = checked_options(setup.options, kit)
        self.draw = checked_draw(setup.draw, kit, self.options)
        self.figures_checked = 0
        self._seated = bool(setup.players)  # else seats go by first moves
        self.restart((*setup.players, *[None] * (kit.game.seats[0] - len(setup.players))))

    def restart(self, seats: tuple[str | None, ...]) -> None:
        self.score = self._start(seats)
        self._earlier: list[Score] = []
        self._read_outs = ReadOuts(self.kit)

    def hear(self, line: str, *, read_outs: bool = True) -> Heard:
        """Raises a MoveError for a line that is refused, and the score stays as it was."""
        line = without_comment(line)
        if not line:
            return "nothing"
        if folded(line) == "/undo":
            if not self._earlier:
                raise IllegalMove("there is no move to take back")
            self.score = self._earlier.pop()
            return "undo"
        if saying := self.saying_in(line):
            score = self._after(saying)
            self._earlier.append(self.score)
            self.score = score
            if score.act:
                self._read_outs.named(score.act.seat)
            return "act"
        figures = self._read_outs.check(line, self.score) if read_outs else 0
        self.figures_checked += figures
        return "read-out" if figures else "talk"

    def saying_in(self, line: str) -> Saying | None:
        """The reading of a line that is a move, or else one that was meant as a move."""
        score = self.score
        position, names = score.position, score.names
        readings = sayings(line, score.seats) if len(line) <= LONGEST_LINE else ()
        malformed = []
        for saying in readings:
            if not saying.words or self._is_narration(saying):
                continue
            if reason_for_leaving(saying.words):
                return saying
            try:
                self.kit.parse(saying.words, position, names)
            except MalformedMove:
                malformed.append(saying)
                continue
            except MoveError:
                # Once it is over, a game may refuse any text at all as illegal.
                if position.turn is None and self._is_talk_after_the_end(saying.words):
                    continue
            return saying
        for saying in malformed:
            if self.kit.resembles_move(saying.words, position, names) and not self._is_title(
                saying
            ):
                return saying
        return None

    def _is_title(self, saying: Saying) -> bool:
        """Before the first move, "Snizzle and Whip night" is a title, and "stak" is a slip."""
        score = self.score
        if (
            saying.speaker
            or score.step
            or re.search(r"(?<![0-9])[0-9]{1,2}(?![0-9])", saying.words)
        ):
            return False
        legal = score.position.legal()
        phrases = [self.kit.phrase(move, score.position, score.names) for move in legal]
        return not resembles_any(saying.words, [*legal, *phrases])

    def _is_talk_after_the_end(self, words: str) -> bool:
        last = self.score.before or self.score
        try:
            self.kit.parse(words, last.position, last.names)
        except MalformedMove:
            return not self.kit.resembles_move(words, last.position, last.names)
        except MoveError:
            pass
        return False

    def _is_narration(self, saying: Saying) -> bool:
        """As in "What she should have said: ...", where the label is nobody's name."""
        words = folded(saying.speaker or "").split()
        if len(words) < 3 or not any(map(_NO_PART_OF_A_NAME.fullmatch, words)):
            return False
        if ":" in str(saying.speaker):  # one player reports another's move
            return False
        return not is_like(" ".join(words), tuple(map(folded, self.score.names)))

    def _after(self, saying: Saying) -> Score:
        newcomer = saying.speaker is None or not self._seat_of(saying.speaker, self.score)
        try:
            return self._applied(saying, self.score)
        except MoveError as refusal:
            if not (newcomer and self._may_grow()):
                raise
            try:
                return self._applied(saying, self._grown())
            except IllegalMove:  # no first move, so more likely a slip than a new player
                raise refusal from None

    def _applied(self, saying: Saying, score: Score) -> Score:
        if score.turn is None:
            raise IllegalMove("the game is over, so no move can follow")
        seat, reason = score.turn, reason_for_leaving(saying.words)
        if saying.speaker and (known := self._seat_of(saying.speaker, score)):
            seat = known
        elif saying.speaker and score.seats[seat - 1] is None:
            score = score.seating(seat, saying.speaker)
        elif saying.speaker:
            players = listed([f"seat {other}" for other in range(1, len(score.seats) + 1)])
            raise IllegalMove(f"{quoted(saying.speaker)} has no seat: the players are {players}")
        if seat not in score.position.seats_in or any(act.seat == seat for act in score.leaving):
            raise IllegalMove(f"seat {seat} is out, and it is seat {score.turn}'s turn")
        if reason in ("resigned", "fork") or (reason and seat == score.turn):
            return score.after(Act(seat, out=reason))
        if seat != score.turn:
            raise IllegalMove(f"seat {seat} moved out of turn: it is seat {score.turn}'s turn")
        return score.after(Act(seat, self.kit.parse(saying.words, score.position, score.names)))

    def _seat_of(self, speaker: str, score: Score) -> int | None:
        by_number = self._seated and None not in score.seats
        return seat_named(speaker, score.seats, by_number=by_number)

    def _may_grow(self) -> bool:
        """Seats go by first moves, so one more may sit down until someone moves again."""
        seats = len(self.score.seats)
        return not self._seated and len(self._earlier) == seats < self.kit.game.seats[1]

    def _grown(self) -> Score:
        score = self._start((*self.score.seats, None))
        for _, act in self.score.history():
            score = score.after(act)
        return score

    def _start(self, seats: tuple[str | None, ...]) -> Score:
        return Score(self.kit.game.start(self.options, len(seats), self.draw), seats)
