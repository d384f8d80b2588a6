# Several analyses in one handout. The theory appears once, where it is first needed.
name: lectures
title: Simple linear regression
subtitle: Six worked examples
intro: |
  The data come from two lectures: A. W. L. Pubudu Thilan's *Applied Statistics I* (University of Ruhuna)
  and Abbas Rammal's *Linear Regression Analysis* (2023). The temperatures are made up.
template: handout
response: y
predictors: x
labels:
  height: {unit: cm}
  weight: {unit: kg}
analyses:
  - title: Five points
    data: ../five-points/five-points.csv
    predict: [7]
  - title: Errors of prediction
    data: ../errors/errors.csv
    sections: [data, fit, residuals]
  - title: River yield
    data: ../river/river.csv
    response: yield
    predictors: water
    labels: {water: snow water content, yield: river yield}
    rounding: stepwise
    sections: [data, fit, variation]
  - title: Ten people
    data: ../ten-people/ten-people.csv
    response: weight
    predictors: height
    sd: population
    sections: [data, relation, fit, correlation]
  - title: Seventy people
    data: ../height-weight/height-weight.csv
    response: weight
    predictors: height
    formula: means
    sections: [data, relation, means, fit]
  - title: Temperature scales
    data: ../temperature/temperature.csv
    response: fahrenheit
    predictors: celsius
    labels: {celsius: {unit: °C}, fahrenheit: {unit: °F}}
    sections: [data, relation, fit]
