"""What the charts of residuals against x say, and the header of the coefficients' longer forms."""

TERMS = """
Carried | With more digits | Avec plus de chiffres
"""
CAPTIONS = """
both_fits | Both fits of {y} against {x}. | Les deux ajustements de {y} en fonction de {x}.
against_x | Residuals against … An even band around zero is good
  | Résidus en fonction … Une bande régulière autour de zéro est bon signe
"""
