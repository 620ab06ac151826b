"""Importing files into a project.

`planning` reads an upload to its end and works out an `ImportPlan`, which is all that a preview
does. `storing` then writes that plan into a changeset. `running` has the jobs that do both.
"""
