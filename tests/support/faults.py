"""Chooses the calls that tests/faults/shim.c fails, and gives the environment for each."""

import os
import random
from collections import defaultdict

from support.program import LONG


class Faults:
    def __init__(self, shim, name, census):
        self.census = census
        self.lasting = name.startswith("lasting")
        self.env = {**os.environ, "LD_PRELOAD": str(shim), "FAULT_KIND": name.split()[-1]}

    def counting(self):
        """The environment of the run that comes first, in which nothing fails."""
        return {**self.env, "FAULT_CENSUS": str(self.census)}

    def numbers(self, most):
        """Every call in a long test. Otherwise a sample with at most one from each place, since
        nearly all allocations come from a few places in libyaml."""
        by_place = defaultdict(list)
        for line in self.census.read_text().splitlines():
            number, place = line.split()
            by_place[place].append(int(number))
        assert by_place, "the shim saw no call"
        if LONG:
            return sorted(number for numbers in by_place.values() for number in numbers)
        dice = random.Random(1)
        picks = [dice.choice(numbers) for numbers in by_place.values()]
        return sorted(dice.sample(picks, min(most, len(picks))))

    def failing(self, number):
        return {
            **self.env,
            "FAULT_AT": str(number),
            **({"FAULT_LASTS": "1"} if self.lasting else {}),
        }
