"""Index: all that the results need of the documents, stored once, so that a correction need not read them again."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from corpora.errors import some
from entitydb.database import opened
from entitydb.database.documents import Copy
from entitydb.database.saving import save_documents
from entitydb.database.texts import FILE_NAME as TEXTS
from entitydb.database.texts import Texts, save_texts
from pipeline.ingest import MENTIONS, load_mentions
from tasks.bucket import Bucket
from tasks.cache import TABLE, read_json
from tasks.cached_task import Summary
from tasks.describe import Describe
from tasks.ingest import Ingest
from tasks.prune import COPIES, Prune
from tasks.stage import Stage


class Index(Stage):
    """Writes `texts.sqlite`, and a database with the documents, snippets and evidence."""

    code = ("entitydb/database", "entitydb/table.py")

    def requires(self) -> list[Stage]:
        return [self.task(Ingest), self.task(Prune), self.task(Bucket), self.task(Describe)]

    def build(self, folder: Path) -> Summary:
        documents, epochs, path = self.task(Ingest).documents, self.settings.epochs, folder / TABLE
        copies = {doc_id: Copy(*copy) for doc_id, copy in read_json(self.task(Prune).folder / COPIES).items()}
        period = epochs if isinstance(epochs, str) else None
        mentions, evidence = load_mentions(self.task(Bucket).folder / MENTIONS), self.task(Describe).evidence()
        with ThreadPoolExecutor(1) as pool:  # SQLite indexes the words while Python cuts the snippets
            indexing = pool.map(save_texts, [] if self.settings.input_is_mentions else [documents()], [folder / TEXTS])
            save_documents(
                path, mentions, documents(), copies=copies, evidence=evidence, period=period, mapping=self.cached_map
            )
            list(indexing)
        with opened(path) as database:
            stray = dict(database.execute("SELECT doc_id, date FROM documents WHERE stray_date ORDER BY date"))
            (periods,) = database.execute("SELECT count(*) FROM periods").fetchone()
        if stray:
            self.note(
                f"Dated far from all the rest ({some(sorted({*stray.values()}), most=3)}), and so in no period and "
                f"nobody's first or last appearance: {some([*stray], most=3)}."
            )
        return {"periods": periods}

    @property
    def texts(self) -> Texts:
        return Texts(self.folder / TEXTS)
