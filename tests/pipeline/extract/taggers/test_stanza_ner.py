"""Stanza's path, from download to mentions, on a tiny real model that a loopback server hands out."""

import hashlib
import json
import random
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from entitydb.errors import EntityDBError
from pipeline.extract.choice import model_name, reads, stanza_or_fallback
from pipeline.extract.taggers import load_tagger
from pipeline.extract.taggers.stanza_ner import StanzaTagger

TEMPLATES = ["NAME spoke today .", "We met NAME in Paris .", "The plan of NAME failed .", "Then NAME left Paris ."]
COMMON = "--shorthand en_tiny --save_name tiny.pt --batch_size 16 --cpu"
TOKENIZER = (
    "--txt_file text --label_file labels --dev_txt_file text --dev_label_file labels --mwt_json_file mwt.json"
    " --no_use_mwt --lang en --save_dir tokenize --steps 150 --eval_steps 150 --emb_dim 16 --hidden_dim 16 --lr0 0.02"
    " --dropout 0 --unit_dropout 0.05 --feat_unit_dropout 0"
)
RECOGNISER = (
    "--train_file ner.json --eval_file ner.json --no_pretrain --save_dir ner --max_steps 100 --eval_interval 100"
    " --optim adam --lr 0.01 --hidden_dim 32 --char_hidden_dim 16 --char_emb_dim 16 --word_emb_dim 16 --dropout 0.1"
    " --word_dropout 0.1"
)
TRAIN = """import sys
from stanza.models import ner_tagger, tokenizer
tokenizer.main(sys.argv[1].split())
ner_tagger.main(sys.argv[2].split())
"""


def labelled_sentences():
    rng = random.Random(0)

    def word():
        return "".join(rng.choice("bcdhklmnprstv") + rng.choice("aeiou") for _ in range(rng.randint(2, 4))).title()

    for _ in range(300):
        sentence = []
        for token in rng.choice(TEMPLATES).split():
            name = [(word(), "B-PERSON"), (word(), "E-PERSON")]
            sentence += name if token == "NAME" else [(token, "S-GPE" if token == "Paris" else "O")]
        yield sentence


def train(folder):
    sentences = list(labelled_sentences())
    texts = [" ".join(word for word, _ in sentence[:-1]) + "." for sentence in sentences]
    labels = ["0".join("0" * (len(word) - 1) + "1" for word, _ in sentence[:-1]) + "2" for sentence in sentences]
    (folder / "text").write_text("\n\n".join(texts))
    (folder / "labels").write_text("\n\n".join(labels))
    (folder / "mwt.json").write_text("[]")
    (folder / "ner.json").write_text(json.dumps([[{"text": w, "ner": tag} for w, tag in s] for s in sentences]))
    command = [sys.executable, "-c", TRAIN, f"{TOKENIZER} {COMMON}", f"{RECOGNISER} {COMMON}"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Stanza's folder, into which the production code has downloaded the model."""
    site, folder = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("stanza")
    train(site)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    english = {
        processor: {"tiny": {"md5": hashlib.md5((site / processor / "tiny.pt").read_bytes()).hexdigest()}}
        for processor in ("tokenize", "ner")
    }
    english |= {"lang_name": "English", "packages": {"default": {"tokenize": "tiny", "ner": "tiny"}}}
    languages = {"en": english, "english": {"alias": "en"}, "de": {"packages": {"default": {"tokenize": "tiny"}}}}
    (site / "resources_tiny.json").write_text(json.dumps({"url": address + "/{filename}", **languages}))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"DIR": str(folder), "URL": address, "VERSION": "tiny"}.items():
            patch.setenv(f"STANZA_RESOURCES_{name}", value)
        chosen = stanza_or_fallback(folder / "fallback")
        server.shutdown()  # with its model present, Stanza needs no server
        server.server_close()
        assert chosen == "stanza"
        yield folder
    load_tagger.cache_clear()


def test_tags_have_exact_offsets(models):
    texts = ["  We met Tavi Pelora in Paris.", " ", "Kori Halova spoke today.\n\nThen Luna Bodeki left Paris."]
    tagged = zip(texts, load_tagger("stanza").tag(texts), strict=True)
    assert [[(text[tag.start : tag.end], tag.label) for tag in tags] for text, tags in tagged] == [
        [("Tavi Pelora", "PERSON"), ("Paris", "GPE")],
        [],
        [("Kori Halova", "PERSON"), ("Luna Bodeki", "PERSON"), ("Paris", "GPE")],
    ]


def test_extraction_finds_the_people(models, names):
    text = "Kori Halova spoke today. We met Tavi Pelora in Paris."
    assert names(text, tagger="stanza") == ["Kori Halova", "Tavi Pelora"]


def test_it_reads_the_languages_that_have_a_recogniser(models):
    assert [reads("stanza", language) for language in ("en", "english", "de", "xx")] == [True, True, False, False]


def test_the_key_follows_the_models_digests(models):
    before, index = model_name("stanza"), (models / "resources.json").read_text()
    (models / "resources.json").write_text(index.replace('"md5": "', '"md5": "0'))
    assert model_name("stanza") != before
    (models / "resources.json").write_text(index)


def test_a_damaged_model_is_named(models):
    file = models / "en" / "ner" / "tiny.pt"
    whole = file.read_bytes()
    file.write_bytes(whole[:100])
    with pytest.raises(EntityDBError, match="download it again"):
        StanzaTagger()
    file.write_bytes(whole)
