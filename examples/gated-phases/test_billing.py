"""Run with `python3 -m unittest`."""

import unittest

from billing import total


class Total(unittest.TestCase):
    def test_prices_add_up(self) -> None:
        self.assertEqual(total([150, 250]), 400)
