"""The wording of verdicts, tests, comparisons and intervals, in the form of `phrases.py`."""

TERMS = """
Source row | Source row | Ligne source
Observed | Observed | Observé
Fitted | Fitted | Ajusté
Studentised | Studentised residual | Résidu studentisé
Leverage | Leverage | Levier
Cook | Cook's distance | Distance de Cook
Model | Model | Modèle
Coefficients | Coefficients | Coefficients
Error | Error | Erreur
numbered_main | ({count}) this model | ({count}) ce modèle
this_model | {name} (this model) | {name} (ce modèle)
line | straight line | affine
quadratic | quadratic | quadratique
logarithmic | logarithmic | logarithmique
exponential | exponential | exponentiel
power | power | puissance
Point | Point | Point
Predicted | Predicted | Prévision
Mean lower | Mean: lower | Moyenne : inf.
Mean upper | Mean: upper | Moyenne : sup.
New lower | New: lower | Nouvelle : inf.
New upper | New: upper | Nouvelle : sup.
Extrapolated | Extrapolated | Extrapolée
yes | yes | oui
curvature | Shape | Forme
unequal_variance | Spread | Dispersion
non_normal | Normality | Normalité
autocorrelation | Independence | Indépendance
outlier | Outliers | Valeurs aberrantes
influential | Influence | Influence
collinearity | Collinearity | Colinéarité
needs_intercept | Intercept | Constante
few_clusters | Clusters | Grappes
Response | Response | Réponse
Adjusted | Adjusted R^2 | R^2 ajusté
coefficient_of | The coefficient of {x} | Le coefficient de {x}
too_few_rows | There are {count} usable rows, fewer than {limit}.
  | Il y a {count} lignes utilisables, soit moins de {limit}.
low_r_squared | R^2 is {~value}, below {limit}. | R^2 vaut {~value}, moins que {limit}.
many_dropped | a missing value is {~value}, above {limit}. | incomplètes vaut {~value}, plus que {limit}.
low_coefficient | of {x} is {~value}, below {limit}. | de {x} vaut {~value}, moins que {limit}.
high_coefficient | of {x} is {~value}, above {limit}. | de {x} vaut {~value}, plus que {limit}.
stale | The newest row is dated {newest}, before {limit}. | la plus récente date du {newest}, avant le {limit}.
"""

CLAIMS = """
share | for {~share}% of the variation in {y} (R^2 {=value}) | explique {~share} % de la variation de {y} (R^2 {=value})
weighted_share | for {~share}% of the weighted variation in {y} (R^2 {=value})
  | explique {~share} % de la variation pondérée de {y} (R^2 {=value})
uncentred_share | for {~share}% of the sum of squares of {y} about zero (uncentred R^2 {=value})
  | carrés de {y} autour de zéro pour {~share} % (R^2 {=value}, non centré)
suits | it suits the data well. | il convient bien aux données.
suits_in_part | it suits the data only in part. | il ne convient aux données qu'en partie.
suits_poorly | it describes the data poorly. | il décrit mal les données.
forced | That is forced by the number of rows | C'est imposé par le nombre de lignes
uncentred_warning | An uncentred R^2 is often high | Un R^2 non centré est souvent élevé
through_all | The model passes through every point. | Le modèle passe par tous les points.
must_pass | the model must pass through every point. | le modèle passe forcément par tous les points.
with_care | Use the model with care. | Le modèle est à utiliser avec prudence.
may_mislead | p-values may therefore mislead. | p-valeurs peuvent donc tromper.
too_few | too few rows to judge the model | trop peu de lignes pour juger le modèle
nothing_in_few | nothing against the model, though so few rows | rien contre le modèle, mais si peu de lignes
nothing | The checks find nothing against the model. | ne relèvent rien contre le modèle.
independence_unchecked | assume that the {n} rows are independent, which was not checked
  | supposent l'indépendance des {n} lignes, qui n'a pas été vérifiée
no_doubt | nothing that puts the finding in doubt. | rien qui mette le résultat en doute.
bend_in | The relation with {x} bends | La relation avec {x} présente une courbure
curvature | The data follows a pattern | Les données suivent une structure
no_curvature | No marked bend shows | ne montrent aucune courbure marquée
curvature_test | for a missing curve gives p {=p} | tests de courbure donne p {=p}
try_square | Try adding the square of {x} | Essayer d'ajouter le carré de {x}
try_category | Try treating {x} as a category. | Essayer de traiter la variable {x} comme qualitative.
unequal_variance | The model misses by more | Le modèle se trompe davantage
no_unequal_variance | No marked change shows in the spread | La dispersion des résidus ne varie pas
unequal_variance_test | Glejser's test of the residuals' size gives p {=p} | l'amplitude des résidus donne p {=p}
try_robust | The intervals may mislead: …standard_errors: hc3 | Les intervalles peuvent tromper : …standard_errors: hc3
single_cases | The intervals for single cases do not allow for it. | pour un cas isolé n'en tiennent pas compte.
off_the_fit | The line fits some ranges of {x} better than others | La droite convient mieux à certaines valeurs
no_large_fault | The checks find no serious problem. | aucun problème sérieux.
unsteady | a hint that the trend is not steady. | la tendance n'est peut-être pas régulière.
out_of_line | out of line with the rest: {rows}. | des autres : {rows}.
imperfect | though the model may miss some fine detail. | peut manquer quelques détails.
long_spells | stays above or below the fit for long spells | restent longtemps au-dessus
robust_allows | The robust standard errors allow for this | Les erreurs types robustes en tiennent compte
non_normal | misses do not follow the normal bell curve | ne suivent pas la courbe en cloche
no_non_normal | no marked departure from a normal shape | ne s'écartent pas nettement d'une forme normale
non_normal_test | Shapiro–Wilk test gives p {=p}, with skewness {skewness} and excess kurtosis {kurtosis}.
  | Shapiro–Wilk donne p {=p}, avec une asymétrie de {skewness} et un excès d'aplatissement de {kurtosis}.
leaves_out | This check leaves out {rows}. | Cette vérification laisse de côté : {rows}.
with_intercept | This is judged with an intercept added. | Ce calcul ajoute une constante
needs_intercept | The model is forced through zero, but | Le modèle est forcé de passer par zéro, mais
no_needs_intercept | no clear need of an intercept | ne réclament pas nettement de constante
needs_intercept_test | an added intercept gives p {=p} | constante ajoutée donne p {=p}
few_clusters | gives only {count} groups, so | ne donne que {count} groupes
autocorrelation | each miss is correlated with the one before it | chaque écart est corrélé à celui qui le précède
no_autocorrelation | No marked correlation shows | Aucune corrélation marquée
autocorrelation_test | Durbin–Watson statistic is {value}, with p {=p} | Durbin–Watson vaut {value}, avec p {=p}
try_newey_west | or set standard_errors: hac | ou indiquer standard_errors: hac
try_changes | or fit the changes from one time | ou ajuster les variations d'une date
clustered_order | may be correlated within a cluster | d'une grappe peuvent être corrélées
newey_west_allows | Newey–West standard errors allow for this | Newey–West en tiennent compte
no_order | Not checked: the rows have no time order. | les lignes n'ont pas d'ordre chronologique.
unchecked | Not checked: there are too few | Pas de vérification : il y a trop peu
outlier | One row lies far from the fit: {rows}. | Une ligne s'écarte fortement de l'ajustement : {rows}.
outliers | Some rows lie far from the fit: {rows}. | Des lignes s'écartent fortement de l'ajustement : {rows}.
no_outlier | No row lies unexpectedly far | Aucune ligne ne s'écarte anormalement
outlier_test | studentised residual is {value}; …rows, p {=p} | le plus extrême vaut {value} ; …lignes, p {=p}
influential | leans heavily on one row: {rows}. | dépend fortement d'une seule ligne : {rows}.
no_influential | No row is found to control the fit | On ne trouve aucune ligne qui domine
influential_test | reaches {value}, in a row with leverage {leverage}.
  | atteint {value}, pour une ligne de levier {leverage}.
far_and_pulling | and pulls hard on it: {rows}. | et l'attire à elle : {rows}.
large_by_chance | That is large, but chance alone | C'est élevé, mais le hasard seul
collinearity | Other predictors carry nearly the same information as {names},
  | explicatives portent presque la même information que {names} :
overlap | There is much overlap between {names}, | Le recoupement est fort entre {names} :
lone_overlap | Other factors carry nearly the same information as {names},
  | facteurs portent presque la même information que {names} :
no_collinearity | The predictors do not overlap enough | ne se recoupent pas au point
collinearity_test | variance inflation factor is {value}. | d'inflation de la variance vaut {value}.
too_small | The pattern is real, but too small | La structure est réelle, mais trop faible
hint | That is a hint, but too weak | C'est un indice, mais trop faible
best | this one predicts left-out rows best. | celui-ci prévoit le mieux
slightly_beaten | Another model ({name}) predicts left-out rows slightly better
  | Un autre modèle ({name}) prévoit un peu mieux
beaten | Another model ({name}) predicts left-out rows best | un autre ({name}) prévoit le mieux
impossible | cannot be fitted to this data: {names}. | ajustées à ces données : {names}.
same_rows | fitted to the same {n} rows. …miss in {y} when | sur les mêmes {n} lignes. …écarts sur {y} quand
beyond_range | at {point} is an extrapolation: in the data, {x} runs only from {first} to {last}.
  | pour {point} est une extrapolation : dans les données, {x} ne va que de {first} à {last}.
beyond_rows | at {point} is an extrapolation: no row | pour {point} est une extrapolation : aucune ligne
several_beyond | {count} of the predictions are extrapolations | {count} des prévisions sont des extrapolations
mean_interval | With t* {=critical}, the {level}% confidence interval for the mean response at {point} is
  | Avec t* {=critical}, l'intervalle de confiance à {level} % de la réponse moyenne pour {point} est
new_weight | Its weight is w = {value}. | Son poids est w = {value}.
wider | so its prediction interval is wider. | son intervalle de prévision est donc plus large.
prediction_limits | Predictions of {y}, with {level}% limits | Prévisions de {y}, avec les bornes à {level} %
medians | they describe the median and not the mean. | elles décrivent la médiane et non la moyenne.
error_df | variance of the errors, with {df} degree | variance des erreurs, avec {df} degré
hc3 | are robust (HC3)… holds e_i^2/(1 − h_i)^2, | robustes (HC3)… contient e_i^2/(1 − h_i)^2,
hac | (Newey–West)… L = {lag} rows… e_ie_j(1 − |i − j|/(L + 1))
  | (Newey–West)… L = {lag} lignes… e_ie_j(1 − |i − j|/(L + 1))
cluster | G = {count} clusters… G − 1 degrees | G = {count} grappes… G − 1 degrés
cluster_table | The standard errors are clustered by {x}. | calculées par grappes, selon {x}.
concludes_rise | clear evidence that {y} tends to rise with {x}.
  | nettement que la variable {y} tend à croître avec {x}.
concludes_fall | clear evidence that {y} tends to fall as {x} rises.
  | nettement que la variable {y} tend à décroître quand la variable {x} croît.
concludes_no_slope | no clear evidence of a linear relation between {y} and {x}.
  | pas nettement de relation linéaire entre {y} et {x}.
concludes_difference | is clear evidence of a difference in {y} between {name} and {reference}.
  | montrent nettement que la variable {y} diffère entre les modalités {name} et {reference}.
concludes_no_difference | no clear evidence of a difference in {y} between {name} and {reference}.
  | pas nettement que la variable {y} diffère entre les modalités {name} et {reference}.
concludes_needed | is clear evidence that the model needs the term {x}. | le modèle a besoin du terme « {x} ».
concludes_not_needed | no clear evidence that the model needs the term {x}. | le modèle ait besoin du terme « {x} ».
concludes_explains | is clear evidence that the model explains some of the variation in {y}.
  | montrent nettement que le modèle explique une part de la variation de {y}.
concludes_explains_nothing | no clear evidence that the model explains any of the variation in {y}.
  | pas nettement que le modèle explique une part de la variation de {y}.
concludes_lack | There is evidence that the model misses the mean of {y} | s'écarte par endroits de la moyenne de {y}.
concludes_no_lack | no clear evidence that the model misses the mean of {y}
  | s'écarte quelque part de la moyenne de {y}.
lack_too_small | a little of the shape (lack of fit, p {=p}) | un peu la forme (défaut d'ajustement, p {=p})
lack_hint | may miss some of the shape (lack of fit, p {=p}) | une partie de la forme (défaut d'ajustement, p {=p})
robust_table | The standard errors are robust. | Les erreurs types sont robustes.
hypotheses | H_0:{parameter} = 0 against H_1:{parameter} ≠ 0 | H_0:{parameter} = 0 contre H_1:{parameter} ≠ 0
t_rejects | With {df} degree…two-sided critical value is t* {=critical}. The statistic lies beyond it, so we reject H_0
  at the {alpha}% level (p {=p}).
  | Avec {df} degré…bilatérale… t* {=critical}. La statistique la dépasse : on rejette donc H_0 au seuil de {alpha} %
  (p {=p}).
t_keeps
  | With {df} degree…two-sided critical value is t* {=critical}. The statistic does not lie beyond it, so we do not
  reject H_0 at the {alpha}% level (p {=p}).
  | Avec {df} degré…bilatérale… t* {=critical}. La statistique ne la dépasse pas : on ne rejette donc pas H_0 au seuil
  de {alpha} % (p {=p}).
f_rejects | With {top} and {df} degrees… F* {=critical}. The statistic lies beyond it, so we reject H_0 at the
  {alpha}% level (p {=p}).
  | Avec {top} et {df} degrés… F* {=critical}. La statistique la dépasse : on rejette donc H_0 au seuil de {alpha} %
  (p {=p}).
f_keeps | With {top} and {df} degrees… F* {=critical}. The statistic does not lie beyond it, so we do not reject H_0 at
  the {alpha}% level (p {=p}).
  | Avec {top} et {df} degrés… F* {=critical}. La statistique ne la dépasse pas : on ne rejette donc pas H_0 au seuil de
  {alpha} % (p {=p}).
limits | With t* {=critical}, the {level}% confidence interval has
  | t* {=critical}, l'intervalle de confiance à {level} % a
table_limits | their tests and {level}% confidence limits | leurs bornes de confiance à {level} %
slopes_are_zero | every coefficient but the intercept is zero. | tous les coefficients sont nuls, sauf la constante.
all_are_zero | every coefficient is zero. | tous les coefficients sont nuls.
wald | robust variances, gives F {=value}. | variances robustes, donne F {=value}.
criteria | lower is better: AIC is about {aic} and BIC about {bic}.
  | basses : AIC vaut environ {aic} et BIC environ {bic}.
settings | m = {count} distinct settings | m = {count} combinaisons distinctes
"""

NOTES = """
little_difference | makes little difference to the main finding. | change peu le résultat principal.
pinned | With a leverage of 1, a row draws the fit through itself | Avec un levier de 1, une ligne force
at | At {point}: | Pour {point} :
"""
