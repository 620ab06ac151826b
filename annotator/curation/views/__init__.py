"""Every view needs a reviewer at least: each shows accepted spans or other people's answers.

What needs numpy or msgspec is imported on first use, which keeps an idle site small.
"""
