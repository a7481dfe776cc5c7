"""Imported once by the server that forks the commands under test, so that none of them loads these again."""

from importlib import import_module

from entitydb.fitting import fit

for module in ("corpora.readers", "filelock", "luigi", "pipeline.extract.extraction", "pipeline.repeats", "tqdm"):
    import_module(module)
fit(["Orla Vennick", "Vennick"] * 4, sweeps=2, chains=1)
