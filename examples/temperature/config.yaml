# An exact relation, after Abbas Rammal, Linear Regression Analysis, 2023. The points are made up.
name: temperature
title: An exact relation
template: handout
data: temperature.csv
response: fahrenheit
predictors: celsius
labels:
  celsius: {label: Celsius temperature, unit: °C}
  fahrenheit: {label: Fahrenheit temperature, unit: °F}
