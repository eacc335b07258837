"""Alembic's entry point. The caller supplies the connection and owns its transaction."""

from alembic import context

from paraph.registry.schema import FORMAT_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=FORMAT_TABLE)
context.run_migrations()
