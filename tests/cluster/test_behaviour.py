from tests.support.behaviour import SingleJobs
from tests.support.commands import Commands
from tests.support.groups import Groups


class TestSingleJobs(SingleJobs):
    pass


class TestGroups(Groups):
    pass


class TestCommands(Commands):
    pass
