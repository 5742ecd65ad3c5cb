import os

from tests.support.pins import Pins
from tests.support.protection import Protection


class TestProtection(Protection):
    pass


class TestPins(Pins):
    def make_big(self, folder):
        (folder / "weights.bin").touch()
        os.truncate(folder / "weights.bin", 65 * 2**20)

    def evict(self, stack):
        (launcher,) = stack.processes_with("launcher")
        launcher.terminate()
