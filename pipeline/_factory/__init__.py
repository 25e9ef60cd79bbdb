"""The work that puts deals into a data folder.

A seed's way through `build`: `builds` says which plans the command means, `run` has their deals
made by workers (`orders`), `packer` gives each deal its place, and `run` commits them.
"""
