"""Running a whole program, with its own main, on the simulator."""
