# Data: Abbas Rammal, Linear Regression Analysis, 2023.
name: ten-people
title: Height and weight of ten people
template: handout
data: ten-people.csv
response: weight
predictors: height
labels:
  height: {unit: cm}
  weight: {unit: kg}
sd: population
formula: deviations
