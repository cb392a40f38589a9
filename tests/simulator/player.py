"""A person who plays unprompted: moves, talks, claims, resigns, and may come only by post."""

from node.messages import Show, Typed
from tests.simulator.excuses import haves_heard_by
from tests.simulator.person import Person

_LONGEST_VISIT = 15.0  # as for `scoretaker move`


class Player(Person):
    def __init__(self, story, name, part="player", *, bot=False):
        super().__init__(story.world, name, part, bot=bot)
        self.story = story
        self.thinks_for = self.world.chance.choice([0.05, 0.3, 1.0])
        self.first_backup = None
        self._pondering = set()  # processes

    def come(self, store=None, **how):
        store = store or self.disk.open()
        if not self.first_backup and self.story.keeps_backups:
            self.first_backup = self.disk.back_up()
        return super().come(store, **how)

    def visit(self):
        """Come, do what there is to do, and go."""
        self.come(passing=self.world.chance.random() < 0.5)
        time = self.world.time
        time.run(0.3)
        time.run_until(self._is_done, _LONGEST_VISIT)
        self.quit()

    def notice(self, process, effect):
        super().notice(process, effect)
        if type(effect) is Show:
            self.ponder(process)

    def ponder(self, process):
        if process not in self._pondering and self._line(process):
            self._pondering.add(process)
            self.world.time.after(self.thinks_for, self._act, process)

    def _act(self, process):
        self._pondering.remove(process)
        if line := self._line(process):
            is_move = line == "a move"
            process.handle(
                Typed(self.choose(process.snapshot.to_play.position) if is_move else line)
            )
            self.ponder(process)

    def _line(self, process):
        snapshot, story = process.snapshot, self.story
        if not (process.is_running and snapshot) or process.session.has_lines_on_hold:
            return None
        state = snapshot.state
        if snapshot.can_start and story.is_time_to_start(state):
            return "/start"
        if snapshot.to_play and state.step >= story.last_step:
            return "/resign"
        if self.role.bot:
            return "/claim" if self._bot_needs_its_owner(process) else None
        if snapshot.to_play:
            return "a move"
        if snapshot.can_claim and story.would_claim(state.seating.seats[state.turn - 1]):
            return "/claim"
        return None

    def _bot_needs_its_owner(self, process):
        """Without a clock, a bot starts no claim on someone who may be playing by post."""
        state = process.snapshot.state
        if not process.snapshot.can_claim or state.terms.clock or state.claimants:
            return False
        absent = state.seating.seats[state.turn - 1]
        return all(have.author != absent for have in haves_heard_by(process))

    def _is_done(self):
        if not self.processes:
            return True
        snapshot = self.snapshot
        if self.node.session.is_listening:
            return False
        return not snapshot.to_play and snapshot.delivery != "sent"
