# Data: A. W. L. Pubudu Thilan, Applied Statistics I, University of Ruhuna.
name: worksheet
title: River yield and spring snow
intro: For ten years, the water content of the snow was measured on 1 May, and the river's yield three months later.
template: worksheet
data: ../river/river.csv
response: yield
predictors: water
labels:
  water: snow water content
  yield: river yield
predict: [35]
