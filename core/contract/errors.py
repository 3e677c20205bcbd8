"""The errors that Hopscope raises on purpose. Each message is one line that names the cause."""


class HopscopeError(Exception):
    """Something that the user can put right.

    The message suits any reader. Flags and commands go in `advice`, which only the command line prints.
    """

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(cause)
        self.advice = advice


class InputError(HopscopeError):
    """A question, id, edit, option or file is missing or malformed."""


class DownloadError(HopscopeError):
    """Data or a model could not be fetched."""
