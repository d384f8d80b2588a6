"""The wording of page one and of what the coefficients mean, in the form of `phrases.py`."""

TERMS = """
centimetre | centimetre | centimètre
unit | unit | unité
units | {amount} units | tranche de {amount} unité{plural}
step | {amount} | tranche de {amount}
day | day | jour
week | week | semaine
year | year | an
interval | ({level}% interval: {low}{first} to {high}{unit}) | (intervalle à {level} % : de {low}{first} à {high}{unit})
interval_over_zero | ({level}% interval: from {low}{unit} lower to {high}{unit} higher)
  | (intervalle à {level} % : de {low}{unit} en moins à {high}{unit} en plus)
against | {level} against {reference} | {level} face à {reference}
from_to | from {low} to {high} | de {low} à {high}
to | to | à
no | no | non
is_clear | yes | oui
report_title | The relation of {y} to {x} | Variation de {y} selon {x}
chart_adjusted | {name}, adjusted | {name}, après correction
chart_fitted | fitted value of | valeur ajustée
chart_mean | average | moyenne
chart_typical | typical | valeur typique
report_title_of_time | The trend in {y} | Évolution de {y}
report_title_of_many | Which factors go with {y}? | Quels facteurs sont liés à {y} ?
source_row | source row {row} | ligne {row} de la source
source_rows | source rows {rows} | lignes {rows} de la source
title_of_many | Regression of {y} on {count} predictors | Régression de {y} sur {count} variables explicatives
"""

CAPTIONS = """
held_groups | Diamonds mark the {kind} {y} by {x}…Lines are {level}% intervals.
  | Les losanges marquent la {kind} de {y} selon {x}…intervalles à {level} %.
held_series | Lines show the {kind} {y} against {x}, by
  | Les lignes montrent la {kind} de {y} en fonction de {x}, selon
held_band | The line shows the {kind} {y} against {x}…The band is the {level}% interval.
  | montre la {kind} de {y} en fonction de {x}…La bande est l'intervalle à {level} %.
held_thin | The line shows the {kind} {y} against {x}…The {level}% interval is too narrow to see.
  | montre la {kind} de {y} en fonction de {x}…intervalle à {level} % est trop étroit
held_allowing | , allowing for | , compte tenu d
held_both | with the same allowance on both axes. | corrigées de même sur les deux axes.
held_peak | A diamond marks the peak. | Un losange marque le maximum.
held_trough | A diamond marks the low point. | Un losange marque le minimum.
"""

CLAIMS = """
more | Each extra {step} of {x} goes with {~size}{unit} more {y}
  | Chaque {step} de {x} en plus va de pair avec {~size}{unit} de {y} en plus
less | Each extra {step} of {x} goes with {~size}{unit} less {y}
  | Chaque {step} de {x} en plus va de pair avec {~size}{unit} de {y} en moins
increase | Each extra {step} of {x} goes with an increase of {~size}{unit} in {y}
  | Chaque {step} de {x} en plus va de pair avec une hausse de {y} de {~size}{unit}
decrease | Each extra {step} of {x} goes with a decrease of {~size}{unit} in {y}
  | Chaque {step} de {x} en plus va de pair avec une baisse de {y} de {~size}{unit}
flat | The fitted {y} does not change with {x} | La valeur ajustée de {y} ne change pas avec {x}
rise | The trend in {y} is a rise of {~size}{unit} per {step}
  | tendance de {y} est une hausse de {~size}{unit} par {step}
fall | The trend in {y} is a fall of {~size}{unit} per {step}
  | tendance de {y} est une baisse de {~size}{unit} par {step}
higher | {y} is {~size}{unit} higher where {x} is {end} than where it is {start}
  | la valeur de {y} est plus élevée de {~size}{unit} pour {x} = {end} que pour {start}
lower | {y} is {~size}{unit} lower where {x} is {end} than where it is {start}
  | la valeur de {y} est plus basse de {~size}{unit} pour {x} = {end} que pour {start}
rises_by | As {x} goes from {start} to {end}, …{y} rises by {~size}{unit}
  | valeur de {x} passe de {start} à {end}, …{y} augmente de {~size}{unit}
falls_by | As {x} goes from {start} to {end}, …{y} falls by {~size}{unit}
  | valeur de {x} passe de {start} à {end}, …{y} baisse de {~size}{unit}
then_rises_by | From {start} to {end}, there is a rise of {~size}{unit}
  | De {start} à {end}, la hausse est de {~size}{unit}
then_falls_by | From {start} to {end}, there is a fall of {~size}{unit}
  | De {start} à {end}, la baisse est de {~size}{unit}
guess | The best estimate is …{size}{unit} in {y} for each rise of {step} in {x}
  | Pour chaque hausse de {x} de {step}, la meilleure estimation pour {y} est …{size}{unit}
more_for_a_rise | Each rise of {step} in {x} goes with {~size}{unit} more {y}
  | Chaque hausse de {x} de {step} va de pair avec {~size}{unit} de {y} en plus
down_for_a_rise | Each rise of {step} in {x} goes with a decrease of {~size}{unit} in {y}
  | Chaque hausse de {x} de {step} va de pair avec une baisse de {y} de {~size}{unit}
by_group | For each extra {step} of {x}, the change in {y} is | Pour chaque {step} de {x} en plus, l'écart de {y} est
in_group | the change in …{size} kg {link} {group} | l'écart de …{size} kg {link} {group}
all_rise | Each extra {step} of {x} goes with an increase in {y} of
  | Chaque {step} de {x} en plus s'accompagne d'une hausse de {y}
rise_in_group | an increase in …{size} kg {link} {group} | une hausse de …{size} kg {link} {group}
up_in_group | with an increase of about {size} kg in mass where width is {group} and
  | à une hausse d'environ {size} kg sur …width = {group} et
down_in_group | and a decrease of about {size} kg where width is {group}.
  | et une baisse d'environ {size} kg pour width = {group}.
groups_differ | The link clearly varies with | Le lien varie nettement selon
extreme_levels | {y} differs clearly by {x}. At the widest gap, it is {~size}{unit} higher for “{end}” than for
  “{start}”
  | {y} diffère nettement selon {x}. Le plus grand écart est de {~size}{unit} de plus pour « {end} » que pour
  « {start} »
averaged | That is an average: in this model, the link with {x} varies with {names}.
  | C'est une moyenne : dans ce modèle, le lien avec {x} varie selon {names}.
unrelated | This model finds no clear link between {y} and {x}.
  | Ce modèle ne trouve pas de lien net entre {y} et {x}.
together | Taken together, {x} are clearly linked with {y}, but
  | Ensemble, {x} ont un lien net avec {y}, mais
curve | The fit is a curve in {x}, so it has no single slope. | en fonction de {x} : il n'a donc pas de pente unique.
no_bend | though the data shows no clear bend | mais les données ne montrent pas de courbure nette
peak | rises and then falls, and peaks where {x} is {~value}{unit}.
  | monte puis redescend, avec un maximum quand la valeur de {x} est de {~value}{unit}.
trough | falls and then rises, and is lowest where {x} is {~value}{unit}.
  | baisse puis remonte, avec un minimum quand la valeur de {x} est de {~value}{unit}.
bends_up | the fitted curve climbs ever more steeply. | la courbe ajustée monte de plus en plus vite.
bends_down | the fitted curve falls ever more steeply. | la courbe ajustée descend de plus en plus vite.
climbs_faster | The rise is steeper in the second half | La hausse est plus forte dans la seconde moitié
falls_faster | The fall is steeper in the second half | La baisse est plus forte dans la seconde moitié
climbs_slower | The rise is steeper in the first half | La hausse est plus forte dans la première moitié
for_scale | Overall, the average {y} is {~value}{unit}. | Dans l'ensemble, la moyenne de {y} vaut {~value}{unit}.
median_for_scale | Overall, the median {y} is {~value}{unit}.
  | Dans l'ensemble, la médiane de {y} vaut {~value}{unit}.
also_clear | also …with {names}. | avec {names} …aussi.
rests_on | This rests on {n} rows. | Ce résultat repose sur {n} lignes.
rests_on_span | This rests on {n} rows, from {start} to {end}. | Ce résultat repose sur {n} lignes ({start} – {end}).
in_clusters | the grouping by {x} ({count} groups). | du regroupement selon {x} ({count} groupes).
counts_by_weight | They are weighted by {x}. | Chaque cas est pondéré par {x}.
holds_the_rest | Allowing for the other factors, | Compte tenu des autres facteurs,
log_scale | , on a log scale | , en échelle logarithmique
as_weighted | , as weighted. | , avec la pondération.
negligible_share | less than 1% of the variation in {y} | moins de 1 % de la variation de {y}
holds_at_averages | With {names} held at average values, | En fixant {names} à des valeurs moyennes,
no_intercept | The fit has no intercept, so it is forced | n'a pas de constante : il est contraint
held_fixed | With the other predictors held fixed: | es autres variables explicatives étant fixées :
miss | A typical prediction of {y} comes within about {size}{unit}.
  | L'erreur d'une prévision de {y} reste le plus souvent sous {size}{unit} environ.
median_miss | About half the predictions of {y} are within {size}{unit},
  | Environ la moitié des prévisions de {y} sont justes à {size}{unit} près
predicted | At {point}, the predicted {y} is {~value}{unit}
  | Pour {point}, la valeur prévue de {y} est de {~value}{unit}
new_interval | ({level}% interval for a single case: {low}{unit} to {high}{unit}).
  | (intervalle à {level} % pour un cas isolé : de {low}{unit} à {high}{unit}).
more_predictions | {count} more follow in this report. | La suite du rapport en donne {count} autres.
lacking | Of {n} rows, {count} lack a value for {y}. | Sur {n} lignes, {count} n'ont pas de valeur pour {y}.
many_lost | the finding may not hold for them. | le résultat peut ne pas valoir pour eux.
"""

NOTES = """
sway | has much sway over the fit | pèse beaucoup sur l'ajustement
bend_leads | With the bend, | Avec le changement de pente,
breaks | , and then | , puis
stands | as rough: | approximatif
bends | its figure in the table is only an average. | son chiffre dans le tableau n'est qu'une moyenne.
brief_share | accounts for {~share}% of the variation in {y} | explique {~share} % de la variation de {y}
holds | Allowing for {names}, | Compte tenu …{names},
"""
