# Data: Abbas Rammal, Linear Regression Analysis, 2023.
name: height-weight
title: Height and weight of seventy people
template: handout
data: height-weight.csv
response: weight
predictors: height
labels:
  height: {unit: cm}
  weight: {unit: kg}
formula: means
predict: [172]
