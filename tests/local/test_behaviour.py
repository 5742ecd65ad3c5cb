from tests.support.behaviour import Files, SingleJobs
from tests.support.commands import Commands
from tests.support.groups import Groups
from tests.support.interruptions import Interruptions


class TestSingleJobs(SingleJobs):
    pass


class TestGroups(Groups):
    pass


class TestCommands(Commands):
    pass


class TestFiles(Files):
    pass


class TestInterruptions(Interruptions):
    pass
