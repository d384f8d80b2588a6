# Data: Abbas Rammal, Linear Regression Analysis, 2023.
name: branded
title: Height and weight
subtitle: A one-page brief
template: brief.html.j2
theme: {logo: logo.svg, accent: "#7a1f3d", footer: Department of Statistics}
data: ../height-weight/height-weight.csv
response: weight
predictors: height
labels:
  height: {unit: cm}
  weight: {unit: kg}
sections: [summary]
