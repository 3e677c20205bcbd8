"""The errors that Hopscope raises on purpose. Each message is one line that names the cause."""


class HopscopeError(Exception):
    """Something that the user can put right."""


class InputError(HopscopeError):
    """A question, id, edit, option or file is missing or malformed."""


class DownloadError(HopscopeError):
    """Data or a model could not be fetched."""
