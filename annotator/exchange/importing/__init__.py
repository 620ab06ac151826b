"""An import is surveyed whole before any of it is stored. A preview is the survey alone."""
