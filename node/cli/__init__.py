"""The `scoretaker` command."""
