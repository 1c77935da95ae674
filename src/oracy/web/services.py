"""The parts of a running server, which every route is given."""

import logging
from contextlib import ExitStack
from typing import Annotated

from fastapi import Depends, Request
from filelock import FileLock, Timeout

from oracy.core.errors import UsageError
from oracy.core.files import make_folder
from oracy.engine import Engine
from oracy.scoring.choice import models_for
from oracy.scoring.forms import Form, shipped_forms
from oracy.web.access import Access
from oracy.web.classroom import form_files
from oracy.web.jobs import Jobs
from oracy.web.refusals import Code, Refusal
from oracy.web.scoring_worker import ScoringWorker
from oracy.web.settings import Settings
from oracy.web.storage.database import FILE_NAME
from oracy.web.storage.store import Store

log = logging.getLogger(__name__)


class Services:
    def __init__(self, settings: Settings, engine: Engine) -> None:
        self.settings = settings
        self.engine = engine
        self.forms = _load_forms(settings, engine)
        with ExitStack() as stack:
            _claim_folder(settings, stack)
            self.store = Store(settings.data)
            stack.callback(self.store.close)
            self.store.recordings.clear_incoming()
            self.access = Access(settings.data, self.store.sign_ins)
            self.jobs = Jobs(settings.workers, settings.limits.queue)
            stack.callback(self.jobs.stop)
            self.scoring_worker = ScoringWorker(self.store, engine, self.jobs, settings.sample)
            self.close = stack.pop_all().close

    def form(self, name: str) -> Form:
        """Only a form that the server offers: a request never names a file."""
        if name not in self.forms:
            raise Refusal(
                Code.INVALID, f'There is no form "{name}". Choose from {", ".join(self.forms)}.'
            )
        return self.forms[name]

    def pinned(self, form: Form) -> Form:
        """The form as a test keeps it. One whose scale its models do not suit is refused."""
        return self.store.model_versions.pinned(form, self.engine.model)

    def assigned(self, form: Form) -> Form:
        """As `pinned`, for an assignment's form, whose files are in the data folder."""
        return self.pinned(form_files.located(self.store.assignments, form))


def _load_forms(settings: Settings, engine: Engine) -> dict[str, Form]:
    forms: dict[str, Form] = {}
    for source in settings.forms or shipped_forms():
        form = Form.load(source)
        if form.name in forms:
            raise UsageError(f"Two forms are called {form.name}. Give each its own name.")
        try:
            models_for(form, engine.model)
        except UsageError as error:
            if settings.forms:
                raise
            log.warning("Not offered to learners: %s", error)
        else:
            forms[form.name] = form
    return forms


def _claim_folder(settings: Settings, stack: ExitStack) -> None:
    folder = settings.data
    make_folder(folder)
    if not (folder / FILE_NAME).exists():
        # The server deletes in these folders, so they must never be someone else's.
        if taken := [name for name in ("recordings", "incoming") if (folder / name).exists()]:
            raise UsageError(
                f"{folder} holds {taken[0]}, but no {FILE_NAME}. Give --data a new folder."
            )
        (folder / FILE_NAME).touch(0o600)
    try:
        stack.enter_context(FileLock(folder / "lock", timeout=0, thread_local=False))
    except Timeout:
        raise UsageError(f"{folder} is in use by another oracy serve.") from None


async def _of_request(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Served = Annotated[Services, Depends(_of_request)]
