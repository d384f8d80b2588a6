# Data: A. W. L. Pubudu Thilan, Applied Statistics I, University of Ruhuna.
name: river
title: River yield and spring snow
intro: The water content of the snow on 1 May, and the river's yield three months later, over ten years.
data: river.csv
response: yield
predictors: water
labels:
  water: snow water content
  yield: river yield
predict: [35]
compare: auto
