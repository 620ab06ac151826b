"""Measurements behind the figures in docs/benchmarks. Run as `python -m benchmarks.<name>`."""
