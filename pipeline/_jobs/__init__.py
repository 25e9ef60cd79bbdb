"""Running long work: in parallel, with progress shown, and stoppable."""
