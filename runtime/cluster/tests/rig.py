"""One cluster for one test or measurement: a task queue, a model, and the workers and agents that use them."""

import os
import uuid
from contextlib import ExitStack

from model import NAME, Model
from servers import Worker

from snaffle import Agent


class Rig(ExitStack):
    def __init__(self, folder, postgres, temporal):
        super().__init__()
        self.folder, self.postgres, self.temporal, self.workers = folder, postgres, temporal, []
        self.cluster = {"temporal": temporal.address, "postgres": postgres.url, "task_queue": uuid.uuid4().hex}
        self.model = Model()
        self.callback(self.model.shutdown)
        self.cwd = folder / "project"
        self.cwd.mkdir(parents=True)

    def worker(self, *flags, env=None, wait=True, **settings):
        folder = self.folder / f"worker-{len(self.workers)}"
        env = {**self.model.environment(folder), "SNAFFLE_LOG": os.environ.get("SNAFFLE_LOG", "info"), **(env or {})}
        worker = Worker(folder, self.cluster, *flags, env=env, **settings).start()
        self.workers.append(worker)
        self.callback(worker.stop)
        return worker.wait() if wait else worker

    def agent(self, **options):
        return self.enter_context(Agent(**{"cluster": self.cluster, "model": NAME, "cwd": self.cwd, **options}))

    def files(self, agent, session_id):
        """Checks a session out, and gives the folder."""
        folder = self.folder / f"checkout-{uuid.uuid4().hex}"
        agent.client.session_checkout(session_id=session_id, folder=str(folder))
        return folder
