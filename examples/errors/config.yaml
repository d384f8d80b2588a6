# Data: A. W. L. Pubudu Thilan, Applied Statistics I, University of Ruhuna.
name: errors
title: Errors of prediction
template: handout
sections: [data, fit, residuals]
data: errors.csv
response: y
predictors: x
