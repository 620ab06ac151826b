"""Errors that callers of `nermodels.train` tell apart."""

from nermodels.messages import UserError


class EncoderError(UserError):
    """A pretrained encoder is unusable. The site and the commands add where to choose another."""
