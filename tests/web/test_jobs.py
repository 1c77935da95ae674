import threading

import pytest

from oracy.web.jobs import Jobs, Lane
from oracy.web.refusals import Refusal


def test_learners_go_ahead_of_the_api_and_of_uploads():
    jobs, gate, done = Jobs(workers=1, limit=2), threading.Event(), []
    jobs.submit(Lane.LEARNER, gate.wait)
    lanes = [Lane.UPLOAD, Lane.API, Lane.API, Lane.LEARNER]
    futures = [jobs.submit(lane, lambda at=at: done.append(at)) for at, lane in enumerate(lanes)]
    with pytest.raises(Refusal, match="429"), jobs.room(Lane.API):
        pass
    gate.set()
    futures[0].result(60)
    jobs.stop()
    assert done == [3, 1, 2, 0]
    assert jobs.waiting == 0
