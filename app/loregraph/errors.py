"""Errors that a user can act on. Each message names the cause."""


class LoregraphError(Exception):
    """Base of every expected failure."""


class UsageError(LoregraphError):
    """The request itself is wrong: an unknown name, format or setting, or a malformed query."""


class NotFoundError(UsageError):
    """The library has no such source, item, label or query."""


class NotAcceptableError(UsageError):
    """A query's answer cannot be given in any of the formats asked for."""


class UnreadableError(LoregraphError):
    """A file cannot be loaded."""


class StorageError(LoregraphError):
    """The library's folder cannot be read or written."""


class QueryLimitError(LoregraphError):
    """A query was stopped for its time or memory."""


class ModelError(LoregraphError):
    """A pretrained model cannot be downloaded or loaded."""
