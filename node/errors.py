"""Why a command stops. Each message is one sentence that says what to do next."""


class Failure(Exception):
    exit_code = 2


class FaultyInput(Failure):
    """The input was read, and has faults."""

    exit_code = 1


class WrongCall(Failure):
    """A wrong call, or a file that cannot be read."""

    exit_code = 2


class Unreached(Failure):
    """A broker or a table was not reached."""

    exit_code = 3
