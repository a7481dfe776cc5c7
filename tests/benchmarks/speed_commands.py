"""Every command and library call on small and large input, each in a new process, so that start-up counts.

Times are also given as multiples of what Python takes to import NumPy in the same run.
"""

import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora.document import save_documents
from corpora.named import named_corpus
from corpora.readers import read_documents
from tests.benchmarks.harness import entitydb, print_table, shared, timed

LIBRARY_CALLS = {
    "load": "entitydb.load(folder)",
    "load, save": "entitydb.save(entitydb.load(folder), folder + '.sqlite')",
    "to_frames": "entitydb.to_frames(folder)",
    "load, link": "entitydb.link(table := entitydb.load(folder), [table.entities[0].name])",
    "load, fit": "entitydb.fit([link.mention for link in entitydb.load(folder).links])",
    "run, unchanged": "entitydb.run(corpus, out=folder)",
    "spaCy component": "import spacy; nlp = spacy.load('en_core_web_sm');"
    " nlp.add_pipe('entitydb', config={'table': folder}); nlp('Orla Vennick spoke.')",
}


def first_documents(corpus, count, path):
    save_documents(islice(read_documents(corpus), count), path)
    return path


def measure(corpus, folder):
    """Each call's measure, in an order in which each finds what it needs."""
    folder.mkdir()
    out = folder / "run"
    run = entitydb("run", corpus, "--out", out)
    yield "`run`", timed(run)
    yield "`run`, unchanged", timed(run)
    yield "`run`, another seed", timed([*run, "--seed", 1])
    timed(run)
    yield "`fit` on that run's mentions", timed(entitydb("fit", out / "mentions.csv", "--out", folder / "fit"))
    top_name = (out / "entities.csv").read_text(encoding="utf-8").splitlines()[1].split(",")[1]
    (out / "decisions.csv").write_text(f"action,name,other\nrename,{top_name},Somebody\n", encoding="utf-8")
    yield "`run`, one correction", timed(run)
    (out / "decisions.csv").unlink()
    script = "import pathlib, sys, tasks.refresh as r; r.refresh(pathlib.Path(sys.argv[1]))"
    yield "a decision in the workbench, from a cold start", timed([sys.executable, "-c", script, out])
    timed(run)
    yield "`show`", timed(entitydb("show", out, top_name))
    yield "`draft-gold`", timed(entitydb("draft-gold", out, "--out", folder / "gold.csv"))
    yield "`link`, 10 documents", timed(entitydb("link", out, first_documents(corpus, 10, folder / "10.jsonl")))
    some = first_documents(corpus, 50, folder / "50.jsonl")
    yield "`track`, 50 documents", timed(entitydb("track", some, "--out", folder / "track"))
    for name, call in LIBRARY_CALLS.items():
        script = f"import sys, entitydb; corpus, folder = sys.argv[1:]; {call}"
        yield f"Python: {name}", timed([sys.executable, "-c", script, corpus, out])
    yield "`cache clean`", timed(entitydb("cache", "clean", out))
    yield "`--help`", timed(entitydb("--help"))


def main():
    small, large = named_corpus("sample").input, shared("corpora", "news2012", "posts.jsonl.gz")
    with TemporaryDirectory() as scratch:
        timed(entitydb("run", small, "--out", Path(scratch, "compiles the kernels")))
        baseline = min(timed([sys.executable, "-c", "import numpy"]).seconds for _ in range(3))
        columns = [dict(measure(small, Path(scratch, "small"))), dict(measure(large, Path(scratch, "large")))]
    print_table(
        f"Commands and library calls (`import numpy` takes {baseline:.2f} s)",
        ["Call", "sample, s", "× `import numpy`", "MB", "news2012, s", "× `import numpy`", "MB"],
        [
            [
                name,
                *(cell for at in columns for cell in (at[name].seconds, at[name].seconds / baseline, at[name].peak_mb)),
            ]
            for name in columns[0]
        ],
    )


if __name__ == "__main__":
    main()
