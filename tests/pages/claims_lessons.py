"""What the lesson on unusual rows adds to the section on checks."""

from tests.pages.claims import claim
from tests.pages.compared_tables import without_flagged


def diagnostics(m, words, doc):
    if m.is_robust and without_flagged(doc):
        yield claim("cluster_table", x=m.cluster) if m.cluster else claim("robust_table")


WRITERS = [diagnostics]
