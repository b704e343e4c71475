"""Score on a Dask cluster. The model, images and templates all travel with the work."""

import asyncio
import logging
import tempfile
import threading
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from distributed import Client, Future, KilledWorker

from paraph.batch.scorers import Pending, answer_all
from paraph.decision.policy import Policy
from paraph.errors import ParaphError
from paraph.registry import Crashed, Material, Profiles, Question, Registry, Verdict
from paraph.verifier import Verifier

PATIENCE = 60  # seconds to wait for a worker
_CLIENT_LOG = logging.getLogger("distributed.client")


@dataclass(repr=False)
class Kit:
    """The model's files. Dask copies them to each worker, and drops them there when the client goes."""

    files: dict[str, bytes]
    policy: Policy
    template_key: str
    _profiles: Profiles | None = None
    _loading: threading.Lock = field(default_factory=threading.Lock)  # a worker's threads share the kit

    @property
    def profiles(self) -> Profiles:
        with self._loading:
            if self._profiles is None:
                self._profiles = self._load()
            return self._profiles

    def _load(self) -> Profiles:
        self._folder = tempfile.TemporaryDirectory(prefix="paraph-")
        for name, data in self.files.items():
            path = Path(self._folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        verifier = Verifier(model=self._folder.name, policy=self.policy)
        if verifier.model.template_key != self.template_key:
            raise ParaphError("A worker runs another version of Paraph. Install the same one everywhere.")
        return Profiles(verifier)

    def __reduce__(self) -> tuple:
        return Kit, (self.files, self.policy, self.template_key)


@dataclass(repr=False)
class Parcel:
    """Questions with their references. It stands in for the registry, which a worker cannot reach."""

    questions: list[Question]
    materials: dict[int, Material]
    made: dict[int, bytes] = field(default_factory=dict)

    def fetch(self, ids: Collection[int]) -> dict[int, Material]:
        return {each: self.materials[each] for each in ids if each in self.materials}

    def keep(self, made: Mapping[int, bytes]) -> None:
        self.made.update(made)


class Cluster:
    largest_chunk = 8  # each question may bring a megabyte of templates

    def __init__(self, registry: Registry, address: str) -> None:
        self._registry, self._address = registry, address
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ParaphError(f"No Dask scheduler answers at {address}. Check the address that it printed.") from error
        _CLIENT_LOG.addFilter(_is_news)
        model, policy = registry.verifier.model, registry.verifier.policy
        self._kit = self._submit(Kit, files_in(model.folder), policy, model.template_key)

    def count(self) -> int:
        return max(self._threads(), 1)

    def submit(self, questions: list[Question]) -> Pending:
        ids = {number for question in questions for numbers in question.references.values() for number in numbers}
        future = self._submit(_answer, self._kit, Parcel(questions, self._registry.templates.fetch(ids)))
        return lambda: self._wait(future)

    def close(self) -> None:
        try:
            self._client.close()
        finally:
            _CLIENT_LOG.removeFilter(_is_news)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Dask tells of a lost scheduler by many kinds of error, some of them plain `Exception`."""
        if self._client.status != "running":
            raise self._lost("was lost")
        try:
            yield
        except (OSError, CancelledError) as error:
            raise self._lost("was lost") from error
        except Exception as error:
            if self._client.status == "running":
                raise
            raise self._lost("was lost") from error

    def _submit(self, function: Callable, *arguments: object) -> Future:
        with self._connected(), warnings.catch_warnings():
            # Dask would rather have large data scattered, but then a dead worker would take it along.
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)

    def _wait(self, future: Future) -> list[Verdict]:
        verdicts, made = self._result(future)
        if made:
            self._registry.templates.keep(made)
        return verdicts

    def _result(self, future: Future) -> tuple[list[Verdict], dict[int, bytes]]:
        while True:
            with self._connected():
                try:
                    return future.result(PATIENCE)
                except TimeoutError:
                    if not self._threads():
                        raise self._lost("has no workers") from None
                except KilledWorker as error:
                    raise Crashed("Several workers died on this chunk.") from error

    def _threads(self) -> int:
        with self._connected():
            return sum(self._client.nthreads().values())

    def _lost(self, how: str) -> ParaphError:
        return ParaphError(f"The cluster at {self._address} {how}. Start it, and the same command resumes.")


def files_in(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _is_news(record: logging.LogRecord) -> bool:
    """Not the tracebacks of a lost connection, of which `Cluster` tells in one line."""
    return not (record.exc_info and isinstance(record.exc_info[1], OSError | asyncio.CancelledError))


def _answer(kit: Kit, parcel: Parcel) -> tuple[list[Verdict], dict[int, bytes]]:
    return answer_all(parcel.questions, kit.profiles, parcel), parcel.made
