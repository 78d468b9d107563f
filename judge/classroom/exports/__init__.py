"""The files that grading writes: tables, gradebooks, feedback and the class report."""
