"""What a job shares with the other jobs of a daemon."""


class Neighbours:
    """A job that runs alone shares nothing, which is what this base class says. Methods run on the main thread."""

    def claim(self, host: str) -> float:
        """Ask for the right to fetch from `host`. 0 grants it; else the seconds after which to ask again."""
        return 0.0

    def release(self, host: str, delay: float) -> None:
        """Give the right back. No job may have it for `delay` seconds."""

    def blocks(self, url: str) -> bool:
        """Whether the operator has forbidden this URL to all jobs."""
        return False

    def allows_private(self, address: str) -> bool:
        """Whether an order may reach this non-public address by naming its host."""
        return True
