format: 1
title: Homework 1
# Students see an assignment from its release on. Write a time, or now.
release: now
# timezone: America/Chicago
# deadline: 2027-03-01 23:59
# late: {penalty: 10%, per: day, cutoff: 3 days}
missing: zero            # for a problem with no submission. hold keeps the grade open
problems:
  vector_add: 10
  reduction: {points: 20, speed: {pass: 4, add_on_load: 6, streaming: 8}}
