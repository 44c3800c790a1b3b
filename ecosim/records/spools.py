"""Table files that grow at their end only, so that cutting one back to a mark undoes all that came after."""

import os
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv as csv
import pyarrow.parquet as pq
from pydantic import NonNegativeInt

from ecosim.errors import UserError

from .info import TableInfo


class Mark(TableInfo):
    """How far a table has been written."""

    ends: list[NonNegativeInt]
    """The file's size after each stretch: what was written between two marks."""


class Spool(ABC):
    def __init__(self, path: Path, mark: Mark | None = None) -> None:
        self.path = path
        self.mark = mark or Mark(rows=0, columns={}, ends=[])
        self.file: pa.OSFile | None = None
        self.writer: Any = None
        if not self.mark.ends:
            path.unlink(missing_ok=True)
        elif path.is_file() and path.stat().st_size >= self.mark.ends[-1]:
            os.truncate(path, self.mark.ends[-1])
        else:
            raise UserError(f"{path} has lost rows since the checkpoint, so the run cannot go on from it.")

    @abstractmethod
    def _writer(self, file: pa.OSFile, schema: pa.Schema) -> Any: ...

    def write(self, table: pa.Table) -> None:
        # A file that an earlier release began keeps its columns.
        table = table.select(list(self.mark.columns) or table.column_names).unify_dictionaries()
        self._note(table)
        if self.file is None:
            self.file = pa.OSFile(str(self.path), "ab")
            self.writer = self._writer(self.file, table.schema)
        self.writer.write_table(table)

    def _note(self, table: pa.Table) -> None:
        self.mark.rows += len(table)
        for name, column in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_dictionary(column.type):
                words = column.chunk(0).dictionary.to_pylist() if column.num_chunks else []
                self.mark.columns[name] = list(dict.fromkeys([*self.mark.columns.get(name, []), *words]))
            else:
                self.mark.columns[name] = str(column.type)

    def pause(self) -> Mark:
        """Ends a stretch."""
        if self.file is not None:
            self.writer.close()
            self.mark.ends.append(self.file.tell())
            self.file.close()
            self.file = None
        return self.mark

    def finish(self) -> Mark:
        return self.pause()

    def abandon(self) -> None:
        """Closes the file now: a writer left to the garbage collector would add to it later."""
        for stream in (self.writer, self.file):
            with suppress(OSError, pa.ArrowException):
                if stream is not None:
                    stream.close()


class CsvSpool(Spool):
    def _writer(self, file: pa.OSFile, schema: pa.Schema) -> csv.CSVWriter:
        return csv.CSVWriter(file, schema, write_options=csv.WriteOptions(include_header=not self.mark.ends))


class ParquetSpool(Spool):
    """Each stretch is written as a Parquet file of its own, but with offsets that count from the start of
    the first. One more footer that lists all their row groups then makes them one file, with nothing copied.
    """

    def _writer(self, file: pa.OSFile, schema: pa.Schema) -> pq.ParquetWriter:
        # Looking for repeats among numbers, or for the range of a column of names, would double the time.
        names = [field.name for field in schema if pa.types.is_dictionary(field.type)]
        # pyarrow insists on starting at position 0. It writes only "PAR1" there, as any file has.
        os.lseek(file.fileno(), 0, os.SEEK_SET)
        writer = pq.ParquetWriter(
            file,
            schema,
            use_dictionary=names,
            write_statistics=[name for name in schema.names if name not in names],
            column_encoding={
                field.name: "DELTA_BINARY_PACKED" for field in schema if field.type == pa.int64()
            },
        )
        os.lseek(file.fileno(), 0, os.SEEK_END)  # Windows would not append by itself
        return writer

    def finish(self) -> Mark:
        ends = self.pause().ends
        if len(ends) > 1:
            footer = self._footer(ends[0])
            for end in ends[1:]:
                footer.append_row_groups(self._footer(end))
            with pa.OSFile(str(self.path), "ab") as file:
                footer.write_metadata_file(file)
        return self.mark

    def _footer(self, end: int) -> pq.FileMetaData:
        with pa.memory_map(str(self.path)) as file:
            return pq.read_metadata(pa.BufferReader(file.read_buffer(end)))


SPOOLS: dict[str, type[Spool]] = {"parquet": ParquetSpool, "csv": CsvSpool}
