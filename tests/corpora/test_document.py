from corpora.document import Document, Participant, Span, load_documents, save_documents


def test_every_field_survives_saving(tmp_path):
    full = Document(
        id="a",
        text="Orla Vennick wrote.",
        date="2011-03-14",
        source="Gazette",
        title="A letter",
        mentions=(Span(0, 12, "PER", "NAM", "orla"),),
        language="en",
        columns={"url": "https://example.org/a"},
        participants=(Participant("sender", "Orla Vennick", "orla@example.org"),),
        pages=(0, 5),
        quoted=((5, 12),),
        order=0,
    )
    documents = [full, Document("b", "Nothing more.")]
    save_documents(documents, tmp_path / "documents.jsonl")
    assert list(load_documents(tmp_path / "documents.jsonl")) == documents
