"""The installation as a whole: starting it, its health, upgrades and backups."""
