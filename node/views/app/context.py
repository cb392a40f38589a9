"""What the app is handed, since a view knows neither session nor network."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from node.home import Home
from node.plans import LanTable, Settings, Visit

LanTables = Callable[[], AsyncIterator[list[LanTable]]]


@dataclass
class AppContext:
    visit: Visit
    lan_tables: LanTables
    settings: Settings

    @property
    def home(self) -> Home:
        return Home(self.settings.home)

    @property
    def name(self) -> str:
        return self.settings.name or self.home.default_name()
