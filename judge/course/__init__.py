"""The course server: the web app behind accounts and a queue, with grades. See docs/course.md."""
