"""The last stage: the speed, timed on a GPU or modelled on the simulator."""
