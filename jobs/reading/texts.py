"""Read text and Markdown files as the rows of a documents table."""

from collections.abc import Iterator

import pyarrow as pa

from qfsum.jobs.reading.batches import Batch, Selection
from qfsum.jobs.reading.files import File, collection_folder
from qfsum.jobs.reading.streams import MAX_ROW_BYTES
from qfsum.jobs.text_files import read_text
from qfsum.schemas.errors import InputError


class TextTable:
    def __init__(self, file: File) -> None:
        self._file = file
        self.names = ["doc_id", "text"] + ["collection_id"] * file.has_folders

    def batches(self, selection: Selection) -> Iterator[Batch]:
        folder, paths = self._file.location, self._file.texts
        if self._file.size > MAX_ROW_BYTES:  # a large file is alone in its bundle
            raise InputError(f"{folder / paths[0]} is larger than the limit of {MAX_ROW_BYTES >> 20} MB")
        shown = [path.encode(errors="replace").decode() for path in paths]
        files = (folder / path for path in paths)
        values = {
            "doc_id": shown,
            "collection_id": map(collection_folder, shown),
            "text": (read_text(file.read(), file) for file in files),
        }
        wanted = [name for name in self.names if name in selection.columns]
        yield range(1, len(paths) + 1), pa.table({name: pa.array(list(values[name]), pa.string()) for name in wanted})
