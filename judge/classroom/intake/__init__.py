"""Reading what a class handed in: who the students are, and which files are their answers."""
