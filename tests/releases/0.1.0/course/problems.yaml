format: 1
problems:
  row_max: {difficulty: medium, points: 20, tags: [reduction]}
tracks:
  week_1: {title: Week 1, problems: [row_max]}
