from django.db.migrations.loader import MigrationLoader


def test_every_migration_can_be_unapplied():
    """A restore unapplies them all, on empty tables, to build its backup's schema."""
    migrations = MigrationLoader(None).disk_migrations
    assert ("corpus", "0001_initial") in migrations
    stuck = [key for key, m in migrations.items() if not all(o.reversible for o in m.operations)]
    assert stuck == []
