"""The files of a data folder: packs, shards and the records that describe them."""
