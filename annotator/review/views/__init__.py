"""Modules that need numpy are imported where they are used, to keep an idle site small."""
