"""Finding, reading and auditing logs and stored tables. Only `commands` prints anything."""
