"""All the wording that the tests rely on, in English and then in French.

In a sentence, {name} is a name or a number, {~name} a number that has "about" before it unless it is exact,
{=name} a sign and a number such as "≈ 0.5" or "< 0.0001", and … is any words.

Each `phrases_*.py` adds to these tables. An entry there replaces one of the same key here.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import pandas as pd
from babel.dates import format_date
from babel.lists import format_list

from tests.pages.cases import LABELS
from tests.pages.digits import NUMBER, equal, is_rounding_of, last_place, shows, shows_p, value_of
from tests.pages.oracle import Factor
from tests.pages.parts import parts
from tests.pages.reading import tidy

# Headers, axis titles, parts of symbols and parts of sentences.
TERMS = """
about | about | environ
percent | % | ␣%
squares | SS | SC
se | se | ET
adjusted | adj | aj
lack | lack | défaut
pure | pure | pure
mean | mean | moy
new | new | nouv
lower | lower | borne inf.
upper | upper | borne sup.
days_from | days from {date} | jours depuis le {date}
dated_row | {date} (source row {row}) | {date} (ligne {row} de la source)
observation | observation {index} | observation {index}
observation_in_source | observation {index} (source row {row}) | observation {index} (ligne {row} de la source)
carried | carried as {longer} | {longer} pour la suite
exact_value | the exact value | valeur exacte
unrounded | without stepwise rounding: {value} | sans arrondi intermédiaire : {value}
unrounded_carried | without stepwise rounding: {value}, carried as {longer}
  | sans arrondi intermédiaire : {value}, soit {longer} pour la suite
more | {count} more | {count} autres
stands_for | {symbol} for {name} | {symbol} désigne {name}
excluded | excluded by choice | exclusion volontaire
missing | a missing value | valeur manquante
not_shown | {count} rows not shown | {count} lignes non affichées
Table | Table {number}. | Tableau {number}.
Figure | Figure {number}. | Figure {number}.
page | Page {page} of {pages} | Page {page} sur {pages}
title | Regression of {y} on {x} | Régression de {y} sur {x}
key_title | {title}: answer key | {title} : corrigé
Total | Total | Total
Variable | Variable | Variable
Mean | Mean | Moyenne
SD | SD | Écart type
Lowest | Lowest | Minimum
Highest | Highest | Maximum
Rows | Rows | Effectif
Term | Term | Terme
Intercept | Intercept | Constante
Slope | Slope | Pente
Carried | Carried as | Pour la suite
Estimate | Estimate | Estimation
Error of estimate | Std. error | Erreur type
Lower | Lower | Borne inf.
Upper | Upper | Borne sup.
Source | Source | Source
Regression | Regression | Régression
Residual | Residual | Résidu
df | df | ddl
Sum of squares | Sum of squares | Somme des carrés
Mean square | Mean square | Carré moyen
Fitted value | Fitted value | Valeur ajustée
Weighted residual | Weighted residual | Résidu pondéré
Standardised | Standardised residual | Résidu standardisé
Root of standardised | √|standardised residual| | √|résidu standardisé|
Normal quantile | Normal quantile | Quantile normal
Difference | Difference in fitted {y} | Écart sur la valeur ajustée de {y}
explained | explained | expliqué
unexplained | unexplained | inexpliqué
Strong | Strong: r {=r} | Forte : r {=r}
Moderate | Moderate: r {=r} | Modérée : r {=r}
Weak | Weak: r {=r} | Faible : r {=r}
Group | Group | Groupe
Findings | Findings | Alertes
pooled | All groups pooled | Tous les groupes réunis
extremes_only | Only the lowest and highest groups are drawn. | Seuls les groupes les plus bas et les plus hauts
pooled_line | The dashed line marks the pooled fit. | La ligne en tirets marque l'ajustement global.
group_intervals | with its {level}% confidence interval | intervalle de confiance à {level} %
skipped | {group}. Skipped: It has only {count} usable rows | {group}. Groupe ignoré : Il n'a que {count} lignes
failed | {group}. Failed: | {group}. Échec :
points | {count} points | {count} points
point | 1 point | 1 point
total_points | Total: {count} points | Total : {count} points
name | Name: | Nom :
ask_plot | Plot the data | Placer les données
ask_line | Find the least squares | Déterminer l… des moindres carrés
ask_predict | Estimate the value of {y} when {point}. | Estimer {y} pour {point}.
ask_residuals | Find the fitted values | Calculer les valeurs ajustées
ask_r_squared | Find the coefficient of determination, R^2 | Calculer le coefficient de détermination R^2
ask_correlation | Find the correlation coefficient, r | Calculer le coefficient de corrélation r
ask_suitability | Discuss how well | Discuter l'adéquation
ask_test | Test at the {alpha}% level whether {parameter} differs | Tester au seuil de {alpha} % si {parameter} diffère
ask_interval | Find a {level}% confidence interval for {parameter}. | confiance à {level} % pour {parameter}.
ask_anova | the F test at the {alpha}% level | le test F au seuil de {alpha} %
Answer | Answer | Réponse
Value | Value | Valeur
From | Accept from | Accepter de
To | Accept to | Accepter jusqu'à
Wrong | Wrong value | Valeur fausse
Slip | Likely slip | Erreur probable
prediction_at | Prediction at {point} | Prévision pour {point}
swapped | x and y swapped | x et y intervertis
square_of_sum | (Σx)² used for Σx² | (Σx)² pris pour Σx²
sum_of_squares | Σx² used for (Σx)² | Σx² pris pour (Σx)²
r_for_r_squared | r given for R² | r donné pour R²
r_squared_for_r | R² given for r | R² donné pour r
"""

# A figure is known by its caption.
CAPTIONS = """
fitted_line | The data and the fitted line: {y} against {x}. | la droite ajustée : {y} en fonction de {x}.
fitted_model | The data and the fitted model: {y} against {x}. | le modèle ajusté : {y} en fonction de {x}.
by_level | Values of {y} for each {x}. A diamond | Valeurs de {y} selon {x}. Un losange
observed | Observed against fitted {y}. | Valeurs observées de {y} en fonction des valeurs ajustées.
scatter | Scatter plot of {y} against {x}. | Nuage de points de {y} en fonction de {x}.
scatters | Scatter plots of {y} against each | Nuages de points de {y} en fonction de chaque
strengths | Made-up data with strong, moderate and weak | Données fictives … forte, modérée et faible
means | The mean of {y} at each value of {x} (diamonds) | La moyenne de {y} pour chaque valeur de {x} (losanges)
through_means | line of {y} on {x} passes through the point of means | de {y} sur {x} passe par le point moyen
through_origin | line of {y} on {x}, which extends to the origin
  | de {y} sur {x}, dont le prolongement passe par l'origine
residual_bars | residual of {y}: positive above the line, negative below
  | résidu de {y} : positif au-dessus…négatif au-dessous
split | mean {y}, in two parts: explained (solid) and unexplained (dotted)
  | moyenne de {y}, en deux parts : expliquée (trait plein) et inexpliquée (pointillé)
bands | The fit of {y} on {x}, with its {level}% confidence band
  | de {y} sur {x}, avec sa bande de confiance à {level} %
coefficients | Each coefficient with its {level}% interval | Chaque coefficient avec son intervalle à {level} %
residual_checks | The pattern and the shape of the residuals. | Structure et forme des résidus.
against_fitted | Residuals against fitted values. | Résidus et valeurs ajustées.
quantiles | Normal Q–Q plot. | Diagramme Q–Q normal.
influence_checks | The spread of the residuals, and the influence | Dispersion des résidus et influence
scale_location | Scale and location. | Échelle et position.
leverage | Leverage. … Cook's distance of 1. | Levier. … distance de Cook de 1.
in_time | Residuals in time order. | Résidus dans l'ordre chronologique.
added_variables | Added-variable plots. | Graphiques de régression partielle.
overlay | The models of {y} against {x}, drawn together. | Les modèles de {y} en fonction de {x}, tracés ensemble.
predictions | of {y} (square…, on the fit against {x}. | de {y} (carré…, sur l'ajustement en fonction de {x}.
axes | Axes for plotting {y} against {x}. | Repère pour tracer {y} en fonction de {x}.
density | Darker areas hold more rows | Les zones sombres comptent plus de lignes
weights | Larger dots count for more, in proportion to trust. | Les plus gros points comptent davantage, en proportion
dotted_beyond | The dotted part lies beyond the data. | La partie en pointillé est hors des données.
dashed_new | The dashed lines bound the prediction interval | Les tirets délimitent l'intervalle de prévision
"""

# Each of these must stand wherever it is true, and nowhere else.
CLAIMS = """
intercept | The intercept, {~value}{unit}, is the fitted {y} where {conditions}.
  | La constante, {~value}{unit}, est la valeur ajustée de {y} lorsque {conditions}.
intercept_outside | That point lies outside the data | Ce point est hors des données
all_rows | All {n} rows are used. | Les {n} lignes sont toutes utilisées.
some_rows | Rows used: {n} of the {read} read. | Lignes utilisées : {n} sur {read} lues.
left_out | Left out ({reason}): source row… {rows}. | Écartée… ({reason}) : ligne… {rows} de la source.
roles | dependent variable, is {y}. The predictor…, or independent variable… {x}.
  | ou dépendante, est {y}. L… ou indépendante… {x}.
weighted_by | Each row is weighted by {name}. | Chaque ligne est pondérée par {name}.
levels | The levels of {x}, with their numbers of rows, are {names}.
  | modalités de {x}, avec leurs effectifs, sont {names}.
sample_sd | the sample standard deviation, with divisor n − 1. | celui de l'échantillon, de diviseur n − 1.
population_sd | the population standard deviation, with divisor n. | celui de la population, de diviseur n.
unknown_kind | the data cannot show its kind. | ne peuvent pas en montrer la nature.
deterministic | so the relation is deterministic. | : la relation est déterministe.
differ | the same predictor values differ in {y}. …is stochastic.
  | valeurs explicatives diffèrent par {y}. …stochastique.
stochastic | we treat the relation as stochastic. | on traite donc la relation comme stochastique.
no_trend | no linear trend at all (r = 0) | aucune tendance linéaire (r = 0)
positive | direction is positive: {y} tends to rise with {x}.
  | sens est positif : la valeur de {y} tend à croître avec {x}.
negative | direction is negative: {y} tends to fall as {x} rises.
  | négatif : la valeur de {y} tend à décroître quand celle de {x} croît.
perfect | association is perfect (r {=r}) | linéaire est parfaite (r {=r})
strong | association is strong (r {=r}) | linéaire est forte (r {=r})
moderate | association is moderate (r {=r}) | linéaire est modérée (r {=r})
weak | association is weak (r {=r}) | linéaire est faible (r {=r})
repeated | m = {count} rows have x = {value}. | m = {count} lignes ont x = {value}.
term_count | a sum of its k = {count} terms | la somme de ses k = {count} termes
parameters | The intercept {first} and the slope {last} are fixed | l'origine {first} et la pente {last} sont fixes
forced_origin | no intercept: it is forced through the origin. | il passe obligatoirement par l'origine.
equal_variance | same variance everywhere: "var"(ε_i) = σ^2. | la même variance : "var"(ε_i) = σ^2.
weighted_variance | more weight has less error: "var"(ε_i) = σ^2/w_i. | moins son erreur varie : "var"(ε_i) = σ^2/w_i.
five_totals | last five totals of the table are S_{11}, S_{22}, S_{12}, S_{1y} and S_{2y}.
  | derniers totaux du tableau sont S_{11}, S_{22}, S_{12}, S_{1y} et S_{2y}.
per_cent | one more unit of {x} changes the typical | une unité de plus de {x} modifie sa valeur médiane
mean_error | E…(ε_i) = 0. | E…(ε_i) = 0.
independent | "cov"(ε_i,ε_j) = 0 for i ≠ j. | "cov"(ε_i,ε_j) = 0 pour i ≠ j.
provenance | Settings: …; {settings} | Réglages : …; {settings}
smallest | gives a smaller {sum} {=value}. | ne donne moins que {sum} {=value}.
need_not_cancel | the residuals need not sum to zero. | la somme des résidus n'est pas forcément nulle.
three_totals | total variation {tot}, the explained variation {reg} and the unexplained variation {res}.
  | variation totale {tot}, la variation expliquée {reg} et la variation inexpliquée {res}.
"""

NOTES = """
cover_all | The totals cover all {n} rows. | Les totaux portent sur les {n} lignes.
may_not_add | The totals come from unrounded values | Les totaux viennent des valeurs non arrondies
uncentred | The sums of squares are uncentred. | Les sommes de carrés ne sont pas centrées.
no_value | At {point}, the model gives no possible value of {y}. | Pour {point}, le modèle ne donne aucune valeur
every_term_zero | every term is 0 | tous les termes sont nuls
letters | We write {names}. | Dans la suite, {names}.
"""

# In a pattern that is given no values, these stand for numbers and the rest for any words.
NUMERIC = {"n", "count", "low", "high", "level", "alpha", "df", "top", "value", "longer", "size"}
ANY_WORDS = {
    "unit": r"(?: [^\s\d]+|%)?",
    "names": "(?:(?!valeurs moyennes|the other predictors)[^:])*?",
    "link": r"(?:for|pour|where \w+ is|pour \w+ =)",
}
UNKNOWN_GENDER = "(?:la variable |les variables )?"


def _table(text):
    rows = (line.split(" | ") for line in text.strip().replace("\n  ", " ").splitlines())
    return {key: {"en": english, "fr": french.replace("␣", " ")} for key, english, french in rows}


def _with_parts(name):
    texts = [globals()[name], *(getattr(part, name, "") for part in parts("phrases"))]
    return {key: phrase for text in texts for key, phrase in _table(text).items()}


TERMS, CAPTIONS, CLAIMS, NOTES = map(_with_parts, ("TERMS", "CAPTIONS", "CLAIMS", "NOTES"))


@dataclass(frozen=True, order=True)
class Summarised:
    """A number that must stop at this power of ten."""

    value: object
    place: int

    def __abs__(self):
        return Summarised(abs(self.value), self.place)

    def is_shown_by(self, text):
        unit = Fraction(10) ** self.place
        if value_of(text) and abs(self.value) < unit / 2:  # one digit, where none would make it look like zero
            return is_rounding_of(text, self.value) and abs(value_of(text)) < 10 * last_place(text)
        steps = value_of(text) / unit
        has_no_more = last_place(text) >= unit or self.place > 0
        return has_no_more and steps.denominator == 1 and abs(steps - Fraction(self.value) / unit) <= 0.500001


class Words:
    """The wording of one language, and the names that it gives to one model's parts."""

    def __init__(self, language, model=None):
        self.language, self.model = language, model

    def __call__(self, key, **values):
        return (TERMS.get(key) or NOTES[key])[self.language].format(**values)

    def says(self, text, phrase, **values):
        """Whether the text has the phrase with these values. A value that is left out or None may be anything."""
        if "then" in values:  # the key of a phrase that must follow at once, and its values
            key, more = values.pop("then")
            longer = {language: f"{start} {TERMS[key][language]}" for language, start in phrase.items()}
            return self.says(text, longer, **values, **more)
        if _longest_words(phrase[self.language])[1:] not in text:  # a short cut, as most phrases are absent
            return False
        numbers = []

        def slot(kind, name):
            value = values.get(name)
            if isinstance(value, str):
                return UNKNOWN_GENDER * (self.language == "fr") + re.escape(value)
            if value is None and not kind and name not in NUMERIC:
                return ANY_WORDS.get(name, ".*?")
            numbers.append((kind, name, value))
            before = {"": "()", "~": f"({self('about')} |)", "=": "([=≈<>] )"}[kind]
            return rf"{before}(?<![\d−])({NUMBER})(?!\d)"

        pieces = re.split(r"\{([~=]?)([a-z]+)\}", phrase[self.language])
        pattern = ""
        for at in range(0, len(pieces), 3):
            literal = re.escape(pieces[at]).replace("…", ".*?")
            if not at and literal[:1].isupper():  # a sentence may go on from its condition
                literal = f"(?:{literal[0]}|(?<=, ){literal[0].lower()}){literal[1:]}"
            pattern += re.sub(r"\bde\\ $", "d(?:e |')", literal)  # French drops the e before a vowel
            pattern += slot(*pieces[at + 1 : at + 3]) if at + 1 < len(pieces) else ""
        return any(
            all(_is_right(*number, *match.groups()[2 * at : 2 * at + 2]) for at, number in enumerate(numbers))
            for match in re.finditer(pattern.removeprefix(".*?"), text)
        )

    def listing(self, items):
        return tidy(format_list([str(item) for item in items], locale=self.language))

    def day(self, moment):
        return tidy(format_date(pd.Timestamp(moment), "d MMM y", locale=self.language))

    def typed(self, value):
        text = f"{float(value):{',' * bool(abs(value) >= 10_000)}.12g}".replace("-", "−")
        text = text.replace(",", " ") if self.language == "fr" else text
        text = re.sub(r"e−0(\d)", lambda power: " × 10⁻" + "⁰¹²³⁴⁵⁶⁷⁸⁹"[int(power[1])], text)
        return text.replace(".", ",") if self.language == "fr" else text

    def column(self, name):
        return LABELS.get(name, {}).get("label", name)

    def in_sentence(self, name):
        """No label here gives its article, so French calls a column a variable."""
        column = name.partition(" (")[0]
        is_word = len(column) > 1 and column in (*map(self.column, LABELS), "day")
        return f"la variable {name}" if self.language == "fr" and is_word else name

    def unit(self, factor):
        """With the space before it."""
        unit = LABELS.get(factor.column, {}).get("unit")
        return f" {unit}" if unit and factor == Factor(factor.column) else ""

    def factor(self, factor):
        name = self.column(factor.column)
        if factor.level:
            return f"{name} = {factor.level}"
        forms = {None: "{}", "log": "ln({})", "log10": "log₁₀({})", "sqrt": "√{}", "inverse": "1/{}"}
        return forms[factor.transform].format(name) + {1: "", 2: "²", 3: "³"}[factor.power]

    def with_unit(self, factor):
        factor = Factor(factor) if isinstance(factor, str) else factor
        unit = self.days() if factor.column == "day" else self.unit(factor).strip()
        return f"{self.factor(factor)} ({unit})" if unit else self.factor(factor)

    def days(self):
        return self("days_from", date=self.day(self.model.frame.day.min()))

    def term(self, term):
        names = [f"({self.factor(f)})" if f.level and len(term) > 1 else self.factor(f) for f in term]
        return " × ".join(names) or self("Intercept")

    def term_in_equation(self, term):
        if term == (Factor("day"),):
            return f"({self.days()})"
        return f"({self.term(term)})" if len(term) == 1 and term[0].level else self.term(term)

    def cell(self, column, value):
        return value if column == "g" else self.day(value) if column == "day" else self.typed(value)

    def point(self, point):
        return self.listing(
            f"{self.column(name)} = {self.cell(name, point.at[name])}{self.unit(Factor(name))}"
            for name in self.model.columns
        )

    def rows(self, rows, is_brief=False):
        m = self.model
        if "id" in m.config:
            return self.listing(m.frame.tag.iloc[rows])
        if m.time == "day":
            days = [(self.day(m.frame.day.iloc[row]), m.source_rows[row]) for row in rows]
            return self.listing(date if is_brief else self("dated_row", date=date, row=row) for date, row in days)
        key = "observation" if m.source_rows[-1] == m.n else "observation_in_source"
        if is_brief and len(rows) > 1:
            return self("source_rows", rows=self.listing(m.source_rows[row] for row in rows))
        key = "source_row" if is_brief else key
        return self.listing(self(key, index=row + 1, row=m.source_rows[row]) for row in rows)

    def rival(self, shape, model):
        return self(shape) if shape else " + ".join(map(self.term, model.slopes))


@cache
def _longest_words(phrase):
    return max(re.split(r"(?:de )?\{[~=]?[a-z]+\}|…", phrase), key=len)


def _is_right(kind, name, value, before, text):
    if value is None:
        return True
    if isinstance(value, Summarised):
        return value.is_shown_by(text) and (kind != "~" or bool(before) != bool(equal(value_of(text), value.value)))
    if name == "p":
        if value >= 1:
            return before == "> " and value_of(text) == 0.5
        return shows_p(before.lstrip("=≈ ") + text, value)
    is_exact = bool(equal(value_of(text), value))
    return shows(text, value) and {"": True, "~": bool(before) != is_exact, "=": before == "≈= "[is_exact] + " "}[kind]
