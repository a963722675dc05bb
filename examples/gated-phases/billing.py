"""Invoice arithmetic, in cents."""


def total(prices: list[int]) -> int:
    return sum(prices)
