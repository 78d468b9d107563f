"""The endings of the names of source files."""

LANGUAGES = {".cu": "cuda", ".mu": "musa", ".py": "python"}
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".cuh", ".muh", ".inc", ".inl")
