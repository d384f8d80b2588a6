# Data: F. J. Anscombe, "Graphs in Statistical Analysis", The American Statistician 27 (1973).
name: anscombe
title: Anscombe's quartet
intro: Four data sets share one line and one R². Only the residuals tell them apart. The data are F. J. Anscombe's (1973).
data: quartet.csv
response: y
predictors: x
sections: [summary, diagnostics]
analyses:
  - {title: First set, where: {set: 1}}
  - {title: Second set, where: {set: 2}}
  - {title: Third set, where: {set: 3}}
  - {title: Fourth set, where: {set: 4}}
