"""Page templates, styles, fonts and translations, shipped as package data."""
