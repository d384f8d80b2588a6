# Data: Abbas Rammal, Linear Regression Analysis, 2023.
name: french
title: Taille et poids
subtitle: Régression linéaire simple
language: fr
template: handout
data: taille-poids.csv
response: Poids
predictors: Taille
labels:
  Taille: {unit: cm}
  Poids: {unit: kg}
formula: means
predict: [172]
