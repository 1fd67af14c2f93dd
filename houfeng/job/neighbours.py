"""What a job shares with the other jobs of a daemon."""


class Neighbours:
    """A job that runs alone shares nothing, which is what this base class says. Methods run on the main thread."""

    def claim(self, host: str, own_delay: float) -> float:
        """Ask for the right to fetch from `host`. 0 grants it; else the seconds after which to ask again.

        A delay that has been withdrawn, or whose job has ended, holds for no longer than `own_delay`.
        """
        return 0.0

    def release(self, host: str, delay: float) -> None:
        """Give the right back. No job may have it for `delay` seconds."""

    def holder(self, host: str) -> str:
        """The name of the other job that a refused claim waits for, if there is one."""
        return ""

    def withdraw_delays(self) -> None:
        """The delays that this job has left so far no longer hold."""

    def block_list(self) -> object:
        """Another object whenever the list has changed."""
        return None

    def blocks(self, url: str) -> bool:
        """Whether the operator has forbidden this URL to all jobs."""
        return False

    def allows_private(self, address: str) -> bool:
        """Whether an order may reach this non-public address by naming its host."""
        return True
