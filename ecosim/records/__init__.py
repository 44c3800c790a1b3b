"""Tables: where they go during a run, and how they are read afterwards."""

from .batch import Batch, Sink
from .folder import RunFolder
from .memory import MemorySink
from .reading import read
from .results import Results
from .streaming import FolderSink

__all__ = ["Batch", "FolderSink", "MemorySink", "Results", "RunFolder", "Sink", "read"]
