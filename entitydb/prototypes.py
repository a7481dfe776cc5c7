"""The example rows that are the model's only supervision."""

from typing import NamedTuple


class Prototypes(NamedTuple):
    """Part-filled rows under named columns. An empty string is a cell that the user left open.

    With `lend_names` off, the rows show what the columns mean but are nobody in the corpus.
    """

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    lend_names: bool = True


BUILT_IN = Prototypes(
    columns=("given", "surname", "title", "middle", "suffix"),
    rows=(
        ("John", "McCain", "Sen.", "Sidney", "III"),
        ("George", "Bush", "Mr.", "W.", ""),
        ("Hillary", "Clinton", "Mrs.", "Rodham", ""),
        ("Martin", "King", "Dr.", "Luther", "Jr."),
        ("Sarah", "Palin", "", "", ""),
    ),
    lend_names=False,
)
