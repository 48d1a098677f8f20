"""Files to batches of rows. They wait with the workers until the end of a file settles its `Fields`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from lexibuild.corpus.fields import Fields, find_fields
from lexibuild.corpus.formats import Part, read_shard
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.shards import Shard, find_shards
from lexibuild.corpus.survey import Survey
from lexibuild.progress import track
from lexibuild.workers import Held, Workers

BATCH_BYTES = 32_000_000


@dataclass(frozen=True)
class Batches:
    """What came of one shard."""

    parts: list[Held[list[Part]]]  # [batch]
    fields: Held[dict[str, Fields]]  # by the name of a part


def read_batches(
    paths: Sequence[Path], lang: str, options: CorpusOptions, workers: Workers, most_bytes: int
) -> list[Batches]:
    """Files that the workers can see are read there. The rest are read here, and sent."""
    shards = [shard for path in paths for shard in find_shards(path, most_bytes // 4)]
    total = sum(shard.size for shard in shards)
    workers.expect(total)
    size = max(min(most_bytes, total // (2 * workers.jobs)), most_bytes // 16)
    streams = []
    for shard in shards:
        names = list(shard.files)
        # Standard input and pipes are read here, where Ctrl-C can end the wait.
        if places := all(str(name) != "-" and name.is_file() for name in names) and workers.locate(names):
            located = replace(shard, files=dict(zip(names, places, strict=True)))
            streams.append(workers.submit_stream(_read, located, lang, options, size))
        else:
            streams.append(_send(_read(shard, lang, options, size), workers, size))
    return [Batches(parts, fields) for *parts, fields in track(streams, len(streams), "Reading")]


def batch_parts(parts: Iterable[Part], options: CorpusOptions, workers: Workers, size: int) -> Batches:
    """The same for parts that are in memory."""
    *batches, fields = _send(_batched(parts, options, size), workers, size)
    return Batches(batches, fields)


def _read(shard: Shard, lang: str, options: CorpusOptions, size: int) -> Iterator[object]:
    return _batched(read_shard(shard, lang, options), options, size)


def _batched(parts: Iterable[Part], options: CorpusOptions, size: int) -> Iterator[object]:
    """Lists of parts that have `size` bytes or more, and then the fields."""
    batch, held, fields = [], 0.0, {}
    for name, own in groupby(parts, attrgetter("name")):
        survey = Survey(name, options)
        for part in own:
            survey.add(part.table)
            batch.append(part)
            if (held := held + part.table.estimated_size()) >= size:
                yield batch
                batch, held = [], 0
        fields[name] = find_fields(survey, part.labels is not None)
    if batch:
        yield batch
    yield fields


def _send(items: Iterable[object], workers: Workers, size: int) -> Iterable[Held]:
    sent = []
    for item in items:
        sent.append(workers.keep(item))
        workers.expect(len(sent) * size)
    return sent
