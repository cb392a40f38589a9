"""The append-only log: the SQLite store, log files, audits and standings."""
