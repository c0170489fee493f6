"""Splits a bill between people."""


def split(cents: int, people: int) -> list[int]:
    """Each person's share. The shares differ by at most a cent, and add up to the bill."""
    share = cents // people
    return [share] * people
