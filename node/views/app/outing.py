"""What the app is handed, since a view knows neither session nor network."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from eventstore.logfile import LogError
from eventstore.store import StoreError
from node.errors import Failure
from node.home import Home
from node.plans import LanTable, Settings, Visit
from protocol.invite import BadInvite
from protocol.table import NoTable

LanTables = Callable[[], AsyncIterator[list[LanTable]]]

# The errors whose message is a sentence for the person. Any other is a bug, and ends the app.
SETBACKS = (Failure, LogError, StoreError, BadInvite, NoTable)


@dataclass
class Outing:
    visit: Visit
    lan_tables: LanTables
    settings: Settings

    @property
    def home(self) -> Home:
        return Home(self.settings.home)

    @property
    def name(self) -> str:
        return self.settings.name or self.home.default_name()
