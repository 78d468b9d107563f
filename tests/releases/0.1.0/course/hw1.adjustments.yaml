format: 1
students:
  bob:
    files: {row_max: final.cu}
    submitted: 2027-03-03 09:00
    extension: 1 day
  cy: {scores: {row_max: 7.5}, note: One value is never compared.}
  di: {total: 0}
