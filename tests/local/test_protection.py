import os

from tests.support.pins import Pins


class TestPins(Pins):
    def make_big(self, folder):
        (folder / "weights.bin").touch()
        os.truncate(folder / "weights.bin", 65 * 2**20)

    def evict(self, stack):
        (launcher,) = stack.processes_with("launcher")
        launcher.terminate()
