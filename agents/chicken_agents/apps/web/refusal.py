"""The error that becomes an HTTP answer."""


class Refusal(Exception):
    """A request that is not carried out. The message is for the person at the browser."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def no_such_link() -> Refusal:
    return Refusal(404, "This link leads nowhere. Check that it was copied whole.")
