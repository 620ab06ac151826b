"""The Zhupi site: one app for each concept, lower ones unaware of higher ones."""
