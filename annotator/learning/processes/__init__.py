"""The child processes that train and run models. They know nothing of Django.

Their memory is returned when they exit, and a crash in one spares the worker.
"""
