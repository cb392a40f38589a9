"""From what a person calls a log (a file, a folder or a stored table) to audits and standings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from eventstore.audit import Audit, Copy, merge, verify, verify_file
from eventstore.logfile import LogError, read_log
from eventstore.store import StoreError
from node.errors import WrongCall
from node.games.registry import GAMES
from node.home import Home, find_table
from node.spread import spread
from protocol.invite import Code
from protocol.table import NoTable, State

if TYPE_CHECKING:
    from eventstore.standings import Standing

T = TypeVar("T")


class Stored(NamedTuple):
    home: Home
    table: bytes


Source = Path | Stored | Copy


Progress = Callable[[float], None]  # is told the share of the work that is done

_BYTES_A_REPORT = 64 * 1024


class Unreadable(NamedTuple):
    why: str  # a sentence for the user


def audit_one(log: str, home: Home) -> Audit:
    """Verify and replay one log. Raises LogError, StoreError or WrongCall."""
    return merge([copy_of(source_of(log, home))], GAMES)[0]


def audit_many(
    sources: Sequence[Source],
    summarise: Callable[[Audit], T],
    progress: Progress = lambda share: None,
) -> Iterator[T | Unreadable]:
    """Audit each table once, with its copies merged, on every core.

    Only summaries are handed back, so that memory holds one table a core. `summarise` and what
    it returns cross between processes, and must pickle.
    """
    if len(sources) == 1:
        yield _audit_copies(summarise, sources, progress)
        return
    # A pipe can be read only once, and only by this process.
    ready = [_read_now(s) if isinstance(s, Path) and _is(Path.is_fifo, s) else s for s in sources]
    by_table: dict[bytes, list[Source]] = {}
    for source, table in zip(ready, spread(_table_in, ready), strict=True):
        if isinstance(table, Unreadable):
            yield table
        else:
            by_table.setdefault(table, []).append(source)
    summaries = spread(partial(_audit_copies, summarise), list(by_table.values()))
    for done, summary in enumerate(summaries, 1):
        yield summary
        progress(done / len(by_table))


def source_of(log: str, home: Home) -> Source:
    path = Path(log)
    if (log and _is(Path.exists, path)) or set(log.partition("@")[0]) & set("./\\"):
        return path
    with home.store() as store:
        try:
            return Stored(home, find_table(store, log))
        except WrongCall as error:
            raise WrongCall(f"There is no such file, and {_uncapitalised(str(error))}") from None


def sources_of(logs: Iterable[str], home: Home | None) -> tuple[list[Source], list[Unreadable]]:
    """Every log that is named or in a named folder. Without a home, each name is a path."""
    sources: list[Source] = []
    unreadable = []
    for log in logs:
        try:
            source = source_of(log, home) if home else Path(log)
        except (WrongCall, StoreError) as error:
            unreadable.append(Unreadable(str(error)))
            continue
        if not (log and isinstance(source, Path) and _is(Path.is_dir, source)):
            sources.append(source)
        elif inside := sorted(filter(_is_log, source.rglob("*"))):
            sources += inside
        else:
            unreadable.append(Unreadable(f"{source} holds no .stlog file; check the path."))
    return list(dict.fromkeys(sources)), unreadable


def copy_of(source: Source, progress: Progress | None = None) -> Copy:
    if isinstance(source, Copy):
        return source
    if isinstance(source, Path):
        values = read_log(source)
        return verify(str(source), _tracked(values, source, progress) if progress else values)
    with source.home.store() as store:
        events = store.events(source.table)
    return verify(f"stored table {Code.of(source.table)}", (event.pair for event in events))


def stored_states(home: Home, skipped: Callable[[str], None] | None = None) -> list[State]:
    """The stored tables, latest first. `skipped` is told of each whose game is not installed."""
    return list(each_stored_state(home, skipped))


def each_stored_state(home: Home, skipped: Callable[[str], None] | None = None) -> Iterator[State]:
    with home.store() as store:
        for table in store.tables():
            try:
                yield store.load(table, GAMES).state
            except NoTable as error:
                if skipped:
                    skipped(f"Left out {Code.of(table)}: {error}")


def standings_of(home: Home) -> "list[Standing]":
    from eventstore.standings import played, standings

    return standings(filter(None, map(played, each_stored_state(home))))


def _is(test: Callable[[Path], bool], path: Path) -> bool:
    """pathlib's tests raise for a name that is too long or a folder that is closed to us."""
    with suppress(OSError):
        return test(path)
    return False


def _is_log(path: Path) -> bool:
    # macOS leaves a "._" file beside each one that it copies to a stick or into a zip.
    named = path.suffix.lower() == ".stlog" and not path.name.startswith("._")
    return named and not _is(Path.is_dir, path)


def _read_now(pipe: Path) -> Source:
    with suppress(LogError):
        return verify_file(pipe)
    raise WrongCall(f"{pipe} gave no Scoretaker log; save it as a file, and audit that.")


def _uncapitalised(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def _tracked(values: Iterable[T], path: Path, progress: Progress) -> Iterator[T]:
    size, read, reported = path.stat().st_size, 0, 0
    for value in values:
        read += sum(map(len, value)) if isinstance(value, tuple) else 0
        if size > read > reported + _BYTES_A_REPORT:
            reported = read
            progress(read / size)
        yield value


def _table_in(source: Source) -> bytes | Unreadable:
    if isinstance(source, Stored):
        return source.table
    if isinstance(source, Path):
        with suppress(LogError):  # nearly always, the `open` comes first
            return verify("", islice(read_log(source), 1)).events[0].id
    try:
        return copy_of(source).events[0].id
    except LogError as error:
        return Unreadable(str(error))


def _audit_copies(
    summarise: Callable[[Audit], T], sources: Sequence[Source], progress: Progress | None = None
) -> T | Unreadable:
    try:
        [audit] = merge((copy_of(source, progress) for source in sources), GAMES)
    except (LogError, StoreError) as error:
        return Unreadable(str(error))
    return summarise(audit)
