format: 1
title: Homework 1
device: sim
languages: [cuda]
timezone: America/Chicago
deadline: 2027-03-01 23:59
late: {penalty: 10%, per: day, grace: 15 minutes, cutoff: 3 days}
missing: hold
problems:
  row_max: {points: 20, speed: {pass: 4, coalesced: 8}, libraries: [cub, thrust]}
