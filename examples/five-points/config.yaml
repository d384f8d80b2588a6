# Data: A. W. L. Pubudu Thilan, Applied Statistics I, University of Ruhuna.
name: five-points
title: A least squares line through five points
template: handout
data: five-points.csv
response: y
predictors: x
predict: [7]
