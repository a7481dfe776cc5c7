"""What a user can tell us about a fitted table, and the ids that last from one table to the next."""

from entitydb.corrections.applying import Corrected, correct
from entitydb.corrections.lines import Correction, check_corrections

__all__ = ["Corrected", "Correction", "check_corrections", "correct"]
