format: 1
title: GPU programming
timezone: UTC            # of the times that pages show, such as America/Chicago
device: {device}              # for assignments that name none: sim, cuda or musa
staff:                   # instructor or assistant
  {instructor}: instructor
