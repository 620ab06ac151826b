"""Imports, exports, releases and project archives."""
