# Each student gets data like the river table. For names in place of numbers, write roster: students.txt.
name: class-set
title: Regression test
template: worksheet
paper: letter
notation: a+bx
data: ../river/river.csv
response: yield
predictors: water
labels:
  water: snow water content
  yield: river yield
predict: [35]
worksheet:
  blanks: all
  questions:
    - {ask: line, points: 5}
    - {ask: predict}
    - {ask: r_squared}
    - {ask: test}
    - {text: Name one other variable that might bear on the yield., answer: "Any sound choice, such as summer rainfall."}
variants: {count: 4, seed: 1}
