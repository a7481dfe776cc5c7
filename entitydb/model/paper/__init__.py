"""The model and sampler of Eisenstein et al. (2011), sections 3 to 5."""

from entitydb.model.paper.fit import fit_paper

__all__ = ["fit_paper"]
