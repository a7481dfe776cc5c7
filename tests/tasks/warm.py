"""Imported once by the server that forks the commands under test, so that none of them loads the kernels again."""

from entitydb.fitting import fit

fit(["Orla Vennick", "Vennick"] * 4, sweeps=2, chains=1)
