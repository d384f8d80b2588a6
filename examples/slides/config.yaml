# Data: A. W. L. Pubudu Thilan, Applied Statistics I, University of Ruhuna.
name: slides
title: Simple linear regression
subtitle: River yield and spring snow
template: slides
data: ../river/river.csv
response: yield
predictors: water
labels:
  water: snow water content
  yield: river yield
predict: [35]
