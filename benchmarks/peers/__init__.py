"""Other tools, trained and timed on the same data. They need packages that Zhupi does not."""
