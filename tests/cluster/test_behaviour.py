from tests.support.behaviour import SingleJobs


class TestSingleJobs(SingleJobs):
    pass
