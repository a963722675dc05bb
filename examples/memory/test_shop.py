import unittest

from shop import total


class TotalTest(unittest.TestCase):
    def test_prices_add_up(self) -> None:
        self.assertEqual(total([150, 250]), 400)
