"""A data folder: a log of changes, the state that they lead to, and the packs derived from it.

docs/formats.md specifies the files. `folder.Folder` reads a folder, and `writer.Writer` changes it.
"""
