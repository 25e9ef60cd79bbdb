"""A file for each command, which holds its options and hands the work on.

The file and its function are named as the command is. It is imported only when it is needed.
"""

COMMANDS_BY_JOB = {
    "Make packs": ("build", "nightly", "import", "report"),
    "Ship them": ("export", "serve", "vectors"),
    "Look after a data folder": ("status", "withdraw", "verify", "deepen", "regrade"),
    "Design levels": ("find", "collect", "show", "audit", "compare", "rate"),
    "Work on single deals": ("deal", "solve", "play", "grade", "hint", "check"),
    "Tune the grader and the solver": ("calibrate", "train"),
}
